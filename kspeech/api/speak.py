"""Speaking each line of a text file into a corpus folder."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import Field

from kspeech.audio.render import Clip, Rendered, Renderer, Script, render_all
from kspeech.audio.voices.choice import keep_voice, restrictions_of, with_voice_of
from kspeech.bench import Licence
from kspeech.errors import BadInput, unknown_name
from kspeech.files import is_file, is_folder, read_text, working_in, write_records, write_text
from kspeech.files.spreadsheets import inert
from kspeech.files.tables import read_json
from kspeech.progress import say
from kspeech.records import LANGUAGES, Language, Record, composed
from kspeech.settings import Profile, load_profile, validated
from kspeech.text.language import language_of
from kspeech.workers import using_workers

MAX_LINES = 100_000
METADATA_FILE, FAILED_FILE, RECORD_FILE = "metadata.csv", "failed.jsonl", "speak.json"

_OWN_CLIP = re.compile(r"line-\d+\.wav")
_NOT_PLAIN_TEXT = (".csv", ".tsv", ".json", ".jsonl", ".xlsx", ".docx", ".hwp", ".hwpx", ".pdf", ".rtf")


class SpokenLine(Record):
    """A row of `metadata.csv`."""

    file_name: str
    text: str
    speaker: str
    gender: str | None
    language: Language
    line: int
    spoken: str
    heard: str
    cer: float | None
    takes: int
    engine: str
    licence: str
    accented: bool
    flags: str
    """What the spoken form was unsure of."""


class FailedLine(Record):
    """A row of `failed.jsonl`."""

    line: int
    text: str
    language: Language
    reasons: list[str]
    spoken: str | None = None
    heard: str | None = None
    best_take: Path | None = None
    """In the cache, for a person to listen to."""


class SpeakRecord(Record):
    """`speak.json`: how the folder was made."""

    profile: str
    seed: int
    models: dict[str, str]
    licences: list[Licence]
    retries: dict[Language, int] = Field(default_factory=dict)
    rejections: dict[Language, int] = Field(default_factory=dict)
    notes: list[str] = Field(default_factory=list)


@dataclass(frozen=True)
class Spoken:
    folder: Path
    clips: Sequence[SpokenLine]
    failed: Sequence[FailedLine]
    record: SpeakRecord


def speak(
    file: str | Path,
    *,
    out: str | Path,
    language: Language | None = None,
    voice: str | None = None,
    seed: int = 0,
    profile: str | Path | None = None,
    workers: int | None = None,
    ray: str | None = None,
    accept_licences: Sequence[str] = (),
) -> Spoken:
    """Render and check each line. Without `language`, each line's own words decide."""
    if language not in (None, *LANGUAGES):
        raise unknown_name("language", str(language), LANGUAGES)
    folder, scripts = Path(out).expanduser(), _scripts(Path(file).expanduser(), language, voice)
    if (folder / METADATA_FILE).exists() and not (folder / RECORD_FILE).exists():
        raise BadInput(f"this folder has a {METADATA_FILE} that `kspeech speak` did not write. Name another.", folder)
    with using_workers(workers, ray) as pool:
        return _speak(scripts, folder, load_profile(profile, pool), voice, seed, accept_licences)


def _speak(
    scripts: dict[int, Script],
    folder: Path,
    chosen: Profile,
    voice: str | None,
    seed: int,
    accept_licences: Sequence[str],
) -> Spoken:
    def open_renderer(profile: Profile) -> Renderer:
        renderer = Renderer(profile, seed=seed, accept_licences=accept_licences)
        if voice:
            renderer.voice_named(voice)
        return renderer

    path, is_default = folder / RECORD_FILE, bool(chosen.voice.fallback)
    earlier = validated(SpeakRecord, read_json(path), path).models.get("voice") if is_file(path) else None
    chosen, notes = with_voice_of(folder, chosen, earlier)
    if not is_folder(folder):
        open_renderer(chosen)  # A mistaken option leaves no folder behind.
    with working_in(folder):
        renderer = open_renderer(keep_voice(folder, chosen, notes, record=is_default))
        say("Profile: {}. Speaking with {voice}, listening with {recognizer}.".format(chosen.name, **renderer.models))
        rendered = render_all(renderer, scripts, "Speaking")
        record = SpeakRecord(
            profile=chosen.name,
            seed=seed,
            models=renderer.models,
            licences=[renderer.licence],
            retries=renderer.tally.retries,
            rejections=renderer.tally.rejections,
            notes=[*notes, *renderer.notes, *filter(None, [restrictions_of(chosen.voice)])],
        )
        write_text(path, record.model_dump_json(indent=2) + "\n")
        return Spoken(folder, *_write_corpus(folder, scripts, rendered), record)


def _scripts(file: Path, language: Language | None, voice: str | None) -> dict[int, Script]:
    """By line number."""
    if file.suffix.lower() in _NOT_PLAIN_TEXT:
        raise BadInput("expected plain text, with what one clip says on each line. Save the sentences as .txt.", file)
    text = composed(read_text(file))
    numbered = enumerate((re.sub("[\ufeff\u200b]", "", line).strip() for line in text.split("\n")), 1)
    lines = {number: line for number, line in numbered if line}
    if not 0 < len(lines) <= MAX_LINES:
        raise BadInput(f"expected 1 to {MAX_LINES:,} lines of text, and found {len(lines):,}.", file)
    of_file = language_of(text) or "ko"
    return {
        number: Script(line, language or language_of(line) or of_file, voice=voice) for number, line in lines.items()
    }


def _write_corpus(
    folder: Path, scripts: dict[int, Script], rendered: Rendered[int]
) -> tuple[list[SpokenLine], list[FailedLine]]:
    rows = [_row(number, scripts[number], clip) for number, clip in rendered.passed.items()]
    failed = [_failure(number, scripts[number], rendered) for number in scripts if number not in rendered.passed]
    for row in rows:
        rendered.passed[row.line].copy_to(folder / row.file_name)
    table = io.StringIO()
    writer = csv.writer(table, lineterminator="\n")
    writer.writerow(SpokenLine.model_fields)
    # A space, unlike an apostrophe, is gone again when the corpus is read.
    writer.writerows([inert(cell, " ") if isinstance(cell, str) else cell for _, cell in row] for row in rows)
    write_text(folder / METADATA_FILE, table.getvalue())
    write_records(folder / FAILED_FILE, failed)
    listed = {folder / row.file_name for row in rows}
    for path in set(folder.glob("audio/*.wav")) - listed:
        if _OWN_CLIP.fullmatch(path.name):
            path.unlink()
    return rows, failed


def _row(number: int, script: Script, clip: Clip) -> SpokenLine:
    return SpokenLine(
        file_name=f"audio/line-{number:05}.wav",
        text=script.text,
        speaker=clip.rendering.voice,
        gender=clip.attributes.gender,
        language=script.language,
        line=number,
        spoken=clip.spoken,
        flags="; ".join(clip.flags),
        **clip.check.model_dump(include={"heard", "cer"}),
        **clip.rendering.model_dump(include={"takes", "engine", "licence", "accented"}),
    )


def _failure(number: int, script: Script, rendered: Rendered[int]) -> FailedLine:
    failure = FailedLine(line=number, text=script.text, language=script.language, reasons=rendered.reasons(number))
    if not (best := rendered.rejected.get(number)):
        return failure
    return failure.model_copy(update={"spoken": best.spoken, "heard": best.check.heard, "best_take": best.path})
