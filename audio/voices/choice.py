"""Which of a profile's voices speaks: the one that a folder already has, or else the first that can be had."""

from pathlib import Path
from typing import Any

from kspeech.audio.voices import ENGINES
from kspeech.bench import Licence
from kspeech.errors import BadInput, ModelUnavailable
from kspeech.files import is_file, write_text
from kspeech.files.tables import read_json
from kspeech.progress import say
from kspeech.records import Record
from kspeech.settings import Engine, Profile, look_up, validated

VOICE_FILE = "voice.json"


class KeptVoice(Record):
    """`voice.json`, which is written before there is any clip."""

    model: str
    notes: list[str]


def with_available_voice(profile: Profile) -> tuple[Profile, list[str]]:
    """The profile with its first voice whose weights can be had, and a note if that is a fallback."""
    *preferred, chosen = voices = profile.voice.with_fallbacks
    for engine in preferred:
        try:
            for weights in _hook(engine, "weights", lambda engine: ())(engine):
                weights.probe()
                _ = weights.folder
        except ModelUnavailable as problem:
            say(str(problem).splitlines()[0])
        else:
            chosen = engine
            break
    notes = []
    if chosen is not voices[0]:
        notes.append(f"The voice is {chosen.model}, because {voices[0].model} could not be downloaded.")
        say(notes[0], style="yellow")
    return _speaking(profile, chosen), notes


def with_voice_of(
    folder: Path, profile: Profile, spoken_by: str | None, presumed: str | None = None
) -> tuple[Profile, list[str]]:
    """The profile with the voice that this folder keeps, and the notes on it. One with no fallback is the user's own.

    `spoken_by` is the model of the folder's clips, and `presumed` that of a folder from before voices were kept.
    """
    if not profile.voice.fallback:
        return profile, []
    path = folder / VOICE_FILE
    kept = validated(KeptVoice, read_json(path), path) if is_file(path) else None
    if not (model := spoken_by or (kept.model if kept else presumed)):
        return with_available_voice(profile)
    return _speaking(profile, _voice_named(model, profile, folder)), kept.notes if kept and kept.model == model else []


def keep_voice(folder: Path, profile: Profile, notes: list[str], *, record: bool) -> Profile:
    """Save in the folder what later commands need to speak in the same voice, and give the profile that uses it."""
    if record:
        kept = KeptVoice(model=profile.voice.model, notes=notes)
        write_text(folder / VOICE_FILE, kept.model_dump_json(indent=2) + "\n")
    return _speaking(profile, _hook(profile.voice, "kept_in", lambda engine, folder: engine)(profile.voice, folder))


def restrictions_of(engine: Engine) -> str:
    """What its licence forbids doing with the clips. It asks no server and loads no model."""
    licence: Licence | None = _hook(engine, "licence", None)
    if not (licence and licence.restrictions):
        return ""
    return f"{licence.source} is under {licence.name}. {licence.restrictions}"


def _voice_named(model: str, profile: Profile, folder: Path) -> Engine:
    for engine in profile.voice.with_fallbacks:
        if engine.model == model:
            return engine
    raise BadInput(
        f"its voice is {model}, which the profile '{profile.name}' lacks. Give the --profile that it was made with. "
        "To speak everything again in another voice, give a profile that names one, such as cpu-supertonic.",
        folder,
    )


def _speaking(profile: Profile, engine: Engine) -> Profile:
    return profile.model_copy(update={"voice": engine.model_copy(update={"fallback": None})})


def _hook(engine: Engine, name: str, default: Any) -> Any:
    """What only some engines' classes have; see `Synthesizer`."""
    return getattr(look_up(ENGINES, engine.engine, "voice engine"), name, default)
