"""Checking every clip of a corpus or a bench against its text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from kspeech.audio.quality import Checker, Expected
from kspeech.audio.quality.meaning import is_a_reading_of
from kspeech.audio.recognition import open_recognizer
from kspeech.audio.sound import BrokenAudio, Sound
from kspeech.bench import ITEMS_FILE, Bench, is_bench, open_bench
from kspeech.builder.corpora import metadata, read_corpora
from kspeech.builder.corpora.folder import AUDIO_SUFFIXES, Folder
from kspeech.errors import BadInput
from kspeech.files import write_records
from kspeech.korean.hangul import hangul_share
from kspeech.progress import say, tracked
from kspeech.published.options import split_options
from kspeech.records import Item, Language, Record
from kspeech.settings import load_profile
from kspeech.workers import using_workers

_LEAST_SHARE_OF_KOREAN_WORDS = 0.2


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
    with using_workers(workers, ray) as spread:
        chosen = load_profile(profile, spread)
        recognizer = open_recognizer(chosen.recognizer, chosen.device, spread)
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
    """Before the long work, and so that a slip cannot overwrite what is being checked."""
    is_input = out.name.lower() == ITEMS_FILE or out.stem.lower() in ("metadata", "manifest", "validated")
    if out.is_dir() or (out.exists() and (is_input or out.suffix.lower() in AUDIO_SUFFIXES)):
        raise BadInput("--out must name a file of its own, such as checks.jsonl.", out)
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"cannot be written: {error.strerror}.", out) from error


def _in_bench(bench: Bench) -> Iterator[_Listed]:
    for item in bench.items:
        if item.audio:
            # Where there is a prompt, the options follow it and are not in the clip.
            options = () if item.prompt else _options_in(item.transcript or "", item.choices)
            yield _Listed(item.audio, Expected(bench.file(item.audio), _said(item), item.language, options), item.id)


def _said(item: Item) -> str:
    """The spoken form holds a reviewer's readings, but may be left over from before the transcript was edited."""
    written = item.transcript or (item.answers[0] if item.scorer == "transcript" and item.answers else "")
    use_spoken = item.spoken and (not written or is_a_reading_of(written, item.spoken, item.language))
    return item.spoken if item.spoken and use_spoken else written


def _options_in(text: str, choices: Sequence[str] = ()) -> Sequence[str]:
    if choices and all(choice in text for choice in choices):
        return choices
    found = split_options(text)
    return found.choices if found else ()


def _in_corpus(path: Path) -> Iterator[_Listed]:
    folder = Folder(path.resolve()) if path.is_dir() else None
    tables = [name for name in folder.documents(metadata.MARKER) if "/" not in name] if folder else []
    if not (folder and tables):
        yield from _in_published_corpus(path)
        return
    for _, name, file, text in metadata.listed(folder, tables[0]):
        audio = file or partial(_unusable, "the file is missing")
        yield _Listed(name, Expected(audio, text, _language_of(text), _options_in(text)))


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


def _language_of(text: str) -> Language:
    """A text without letters is taken to be Korean."""
    words = [hangul_share(word) > 0 for word in text.split() if any(map(str.isalpha, word))]
    return "ko" if sum(words) >= _LEAST_SHARE_OF_KOREAN_WORDS * len(words) else "en"
