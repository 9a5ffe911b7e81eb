"""Checking every clip of a corpus or a bench against its text."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from kspeech.audio.quality import Checker, Expected
from kspeech.audio.quality.meaning import is_a_reading_of
from kspeech.audio.recognition import open_recognizer
from kspeech.audio.sound import BrokenAudio, Sound
from kspeech.bench import Bench, is_bench, open_bench
from kspeech.builder.corpora import metadata, read_corpora
from kspeech.builder.corpora.folder import Folder
from kspeech.errors import BadInput
from kspeech.files import is_file, status_of, write_records
from kspeech.files.tables import Row
from kspeech.progress import say, tracked
from kspeech.records import Check, Item, Language, Record
from kspeech.scorers import scorer_named
from kspeech.settings import load_profile
from kspeech.sources.options import split_options
from kspeech.text.language import language_of
from kspeech.workers import using_workers

_LANGUAGE_COLUMNS = ("language", "lang", "locale", "언어")
_LANGUAGES: dict[str, Language] = {
    **dict.fromkeys(("ko", "kor", "kr", "korean", "한국어"), "ko"),
    **dict.fromkeys(("en", "eng", "english", "영어"), "en"),
}
_LONGEST_ROW_BYTES = 2**26


class CheckedClip(Record):
    """A row of the output."""

    file_name: str
    id: str | None = None
    """The item's, in a bench."""
    language: Language
    text: str
    heard: str
    cer: float | None
    """None when the clip was not listened to."""
    passed: bool
    reasons: list[str]


@dataclass(frozen=True)
class Checked:
    clips: Sequence[CheckedClip]
    recognizer: str

    @property
    def failed(self) -> list[CheckedClip]:
        return [clip for clip in self.clips if not clip.passed]

    @property
    def faults(self) -> Counter[str]:
        """How many clips have each kind of fault."""
        kinds = (dict.fromkeys(reason.partition(":")[0] for reason in clip.reasons) for clip in self.clips)
        return Counter(kind for of_one_clip in kinds for kind in of_one_clip)


class _Listed(NamedTuple):
    file_name: str
    expected: Expected
    id: str | None = None


def check(
    folder: str | Path,
    *,
    out: str | Path | None = None,
    profile: str | Path | None = None,
    workers: int | None = None,
    ray: str | None = None,
) -> Checked:
    """Check a corpus folder or a bench, and write a row for each clip to `out` as JSON Lines."""
    folder = Path(folder).expanduser()
    out = None if out is None else Path(out).expanduser()
    listed = list(_in_bench(open_bench(folder)) if is_bench(folder) else _in_corpus(folder))
    if not listed:
        raise BadInput("there is no clip to check.", folder)
    if out:
        _require_free(out)
    with using_workers(workers, ray) as pool:
        chosen = load_profile(profile, pool)
        recognizer = open_recognizer(chosen.recognizer, chosen.device, pool)
        say(f"Profile: {chosen.name}. Listening with {recognizer.name}.")
        checks = list(tracked(Checker(recognizer).check([clip.expected for clip in listed]), "Checking", len(listed)))
    clips = [
        CheckedClip(
            file_name=clip.file_name,
            id=clip.id,
            language=clip.expected.language,
            text=clip.expected.text,
            **result.model_dump(exclude={"recognizer"}),
        )
        for result, clip in zip(checks, listed, strict=True)
    ]
    if out:
        write_records(out, clips)
    return Checked(clips, recognizer.name)


def _require_free(out: Path) -> None:
    """Before the long work, and so that a slip cannot overwrite the user's own file."""
    if status_of(out) and not _holds_only_checks(out):
        raise BadInput(
            "kspeech check did not write this. --out must name a file of its own, such as checks.jsonl.", out
        )
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"cannot be written: {error.strerror}.", out) from error


def _holds_only_checks(path: Path) -> bool:
    """A field that someone added to a row makes the file theirs."""
    if not is_file(path):
        return False
    written = CheckedClip.model_fields.keys() | Check.model_fields.keys()
    try:
        with path.open("rb") as file:
            lines = iter(partial(file.readline, _LONGEST_ROW_BYTES), b"")
            return all(CheckedClip.model_validate_json(line).model_fields_set <= written for line in lines)
    except OSError, ValidationError:
        return False


def _in_bench(bench: Bench) -> Iterator[_Listed]:
    for item in bench.items:
        if item.audio:
            # Where there is a prompt, the options follow it and are not in the clip.
            options = () if item.prompt else _options_in(item.transcript or "", item.choices)
            yield _Listed(item.audio, Expected(bench.file(item.audio), _said(item), item.language, options), item.id)


def _said(item: Item) -> str:
    """The spoken form holds a reviewer's readings, but may be left over from before the transcript was edited."""
    transcripts = item.answers if scorer_named(item.scorer).answers == "transcript" else []
    written = item.transcript or next(iter(transcripts), "")
    use_spoken = item.spoken and (not written or is_a_reading_of(written, item.spoken, item.language))
    return item.spoken if item.spoken and use_spoken else written


def _options_in(text: str, choices: Sequence[str] = ()) -> Sequence[str]:
    if choices and all(choice in text for choice in choices):
        return choices
    found = split_options(text)
    return found.choices if found else ()


def _in_corpus(path: Path) -> Iterator[_Listed]:
    folder = Folder((path.parent if is_file(path) else path).resolve()) if status_of(path) else None
    tables = _tables_in(folder, path) if folder else []
    if not (folder and tables):
        yield from _in_published_corpus(path)
        return
    for table in tables:
        for row, name, file, text in metadata.listed(folder, table):
            audio = file or partial(_unusable, "the file is missing")
            expected = Expected(audio, text, _stated_language(row) or language_of(text) or "ko", _options_in(text))
            yield _Listed(posixpath.join(posixpath.dirname(table), name), expected)


def _tables_in(folder: Folder, named: Path) -> list[str]:
    """The metadata tables that are checked row by row. Without one, the corpus readers choose a single language."""
    tables = folder.documents(metadata.MARKER)
    if is_file(named):
        return [name for name in tables if name == named.name]
    if at_the_top := [name for name in tables if "/" not in name]:
        return at_the_top[:1]
    first_rows = (row for table in tables for row, *_ in islice(metadata.listed(folder, table), 1))
    return list(tables) if any(row.values.keys() & _LANGUAGE_COLUMNS for row in first_rows) else []


def _stated_language(row: Row) -> Language | None:
    stated = next((str(row.values[name]).strip() for name in _LANGUAGE_COLUMNS if row.values.get(name)), "")
    # A region may follow, as in ko-KR or English (US).
    language = _LANGUAGES.get(re.split(r"[-_ (]", stated.lower())[0])
    if stated and not language:
        raise row.error(f"the language is {stated!r:.40}, but only `ko` and `en` can be checked.")
    return language


def _in_published_corpus(path: Path) -> Iterator[_Listed]:
    try:
        corpus = read_corpora([path], "ko")
    except BadInput:
        corpus = read_corpora([path], "en")
    root = (path if path.is_dir() else path.parent).resolve()
    for each in corpus.utterances:
        file = each.audio if isinstance(each.audio, Path) and not each.is_part else None
        name = file.relative_to(root).as_posix() if file and file.is_relative_to(root) else each.id
        yield _Listed(name, Expected(each.sound, each.text, corpus.language))
    for entry in corpus.left_out:
        yield _Listed(entry.id, Expected(partial(_unusable, entry.reason), "", corpus.language))


def _unusable(why: str) -> Sound:
    raise BrokenAudio(why)
