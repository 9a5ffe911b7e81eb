"""Measure how much harder a voice makes Korean to hear than English."""

from collections.abc import Sequence
from pathlib import Path

from kspeech.audio.voice_share import VoiceShare
from kspeech.errors import BadInput
from kspeech.files import is_folder
from kspeech.progress import say
from kspeech.settings import load_profile


def voice_share(
    korean: str | Path,
    english: str | Path,
    *,
    count: int = 50,
    profile: str | Path | None = None,
    out: str | Path | None = None,
    accept_licences: Sequence[str] = (),
) -> VoiceShare:
    """`kspeech voice-share`, on two corpora of people's recordings. Later reports quote the result."""
    from kspeech.audio.recognition import open_recognizer
    from kspeech.audio.render import Renderer
    from kspeech.builder.corpora import read_corpora
    from kspeech.builder.voice_share import LEAST_SENTENCES, measure_share

    if count < LEAST_SENTENCES:
        raise BadInput(f"--count must be at least {LEAST_SENTENCES}.")
    if out and is_folder(Path(out)):
        raise BadInput("this is a folder, and --out names a file.", out)
    corpora = [read_corpora([korean], "ko"), read_corpora([english], "en")]
    chosen = load_profile(profile)
    say(f"Profile: {chosen.name}")
    renderer = Renderer(chosen, accept_licences=accept_licences, check=False)
    share = measure_share(corpora, count, renderer, open_recognizer(chosen.recognizer, chosen.device))
    say(f"Reports will quote this measurement. To stop that, delete {share.keep()}")
    if out:
        share.write(Path(out))
    return share
