"""Running the generators, and turning their questions into items and audio files."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from kspeech.audio.sound import SPEECH_RATE
from kspeech.bench import LeftOut, TaskSummary, seeded
from kspeech.builder.corpora import Corpus
from kspeech.builder.corpora.utterance import recording_keys
from kspeech.builder.kmmau import age, gender, nouns, speaker_count, word_count, word_order
from kspeech.builder.kmmau.clips import Clips, Speech, joined
from kspeech.builder.kmmau.question import Exhausted, Generator, Material, Question, Round, item_id, origin_of
from kspeech.builder.kmmau.wording import wording_of
from kspeech.cache import content_key, digest_of
from kspeech.files import write_bytes
from kspeech.progress import progress
from kspeech.records import LANGUAGE_NAMES, Item, Language

RULE_TASKS: dict[str, tuple[str, Generator]] = {
    "gender": ("speaker", gender.generate),
    "age": ("speaker", age.generate),
    "number_of_speakers": ("speaker", speaker_count.generate),
    "word_order": ("content", word_order.generate),
    "word_frequency_counting": ("content", word_count.generate),
}

_AUDIO_FOLDER = "audio"
_OWN_FILE = re.compile(r"(?:\.\d+-\d+-)?clip-[0-9a-f]{20}\.wav")
_LONG_ITEM_SECONDS = 30
_MOST_PENDING_SAMPLES = 3600 * SPEECH_RATE
"""Enough to keep the writer busy while words are analysed."""

type Save = Callable[[str, Sequence[Speech], int], None]
"""Takes a file's name, its pieces and its length."""


@dataclass
class RuleItems:
    """Everything that the generators made."""

    items: list[Item] = field(default_factory=list)
    summaries: list[TaskSummary] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    recordings: set[str] = field(default_factory=set)
    """The files that were decoded."""
    digests: dict[str, str] = field(default_factory=dict)
    """Of the files that were written, by name."""


def rule_items(corpora: Mapping[Language, Corpus], tasks: Sequence[str], limit: int, seed: int, out: Path) -> RuleItems:
    """Make the items of these tasks, and write their audio into `out`."""
    if "ko" in corpora and any(RULE_TASKS[task][0] == "content" for task in tasks):
        nouns.analyser()
    made, clips = RuleItems(), {language: Clips(language) for language in corpora}
    with _saving_into(out, made.digests) as save:
        for task in tasks:
            materials = {
                language: _material(task, corpus, clips[language], limit, seed) for language, corpus in corpora.items()
            }
            for language, rounds in RULE_TASKS[task][1](materials).items():
                most = min(limit, len(corpora[language].utterances))
                with progress(f"{task}, {LANGUAGE_NAMES[language]}", most) as advance:
                    _TaskWriter(task, materials[language], seed, save, advance).write(rounds, made)
    for each in clips.values():
        made.left_out.extend(each.broken[name] for name in sorted(each.broken))
        made.recordings |= each.files
    return made


def remove_unused_audio(out: Path, items: Sequence[Item]) -> None:
    """Delete the clips that earlier builds by rule wrote, and nothing else."""
    used = {item.audio for item in items}
    for path in (out / _AUDIO_FOLDER).glob("*clip-*.wav"):
        if _OWN_FILE.fullmatch(path.name) and f"{_AUDIO_FOLDER}/{path.name}" not in used:
            path.unlink()


def _material(task: str, corpus: Corpus, clips: Clips, limit: int, seed: int) -> Material:
    language = corpus.language
    return Material(language, corpus.utterances, clips, wording_of(task, language), seeded(seed, task, language), limit)


@contextmanager
def _saving_into(out: Path, digests: dict[str, str]) -> Iterator[Save]:
    """Files are joined, encoded, hashed and written on a second thread, while the next clips are decoded."""
    pending, samples = deque[tuple[Future[None], int]](), 0

    def write(name: str, pieces: Sequence[Speech], length: int) -> None:
        write_bytes(out / name, wav := joined(pieces, length).encoded())
        digests[name] = digest_of(wav)

    def save(name: str, pieces: Sequence[Speech], length: int) -> None:
        nonlocal samples
        pending.append((writer.submit(write, name, pieces, length), length))
        samples += length
        while pending and (samples > _MOST_PENDING_SAMPLES or pending[0][0].done()):
            written, its_length = pending.popleft()
            written.result()
            samples -= its_length

    with ThreadPoolExecutor(1) as writer:
        yield save
        for written, _ in pending:
            written.result()


class _TaskWriter:
    """Of one task in one language."""

    def __init__(self, task: str, material: Material, seed: int, save: Save, advance: Callable[[], None]) -> None:
        self._task, self._material, self._seed, self._save, self._advance = task, material, seed, save, advance
        self._written: list[tuple[Question, str]] = []
        self._long_items = 0

    def write(self, rounds: Iterator[Round], made: RuleItems) -> None:
        task, language = self._task, self._material.language
        shortfall = self._write_rounds(rounds)
        keys = iter(recording_keys([each for question, _ in self._written for each in question.utterances]))
        items = [self._item(question, audio, keys) for question, audio in self._written]
        # Ids are hashes, so neither they nor this order follow the classes.
        items.sort(key=lambda item: item.id)
        made.items.extend(items)
        made.summaries.append(self._summary(shortfall))
        made.notes.extend(self._material.notes)
        where = f"{task}, {LANGUAGE_NAMES[language]}"
        if self._long_items:
            made.notes.append(
                f"{where}: {self._long_items} items last over {_LONG_ITEM_SECONDS} s, too long for some models."
            )
        if unknown := sum(not item.speakers for item in items):
            made.notes.append(f"{where}: the corpus names no speaker for {unknown} items, so one may dominate them.")

    def _write_rounds(self, rounds: Iterator[Round]) -> str | None:
        """Whole rounds up to the limit. Returns why there are fewer items than that."""
        limit = self._material.limit
        try:
            for questions in rounds:
                self._write_round(questions)
                if len(self._written) + len(questions) > limit:
                    return f"its {len(questions)} classes are kept equal" if len(self._written) < limit else None
        except Exhausted as reason:
            return str(reason)
        raise AssertionError("a generator ends by raising Exhausted")

    def _write_round(self, questions: Round) -> None:
        clips = self._material.clips
        length = max(clips.length(question.utterances) for question in questions)
        # A limit below the number of classes gets the same classes in both languages.
        questions = seeded(self._seed, self._task).sample(questions, min(len(questions), self._material.limit))
        self._long_items += len(questions) * (length > _LONG_ITEM_SECONDS * SPEECH_RATE)
        for question in self._material.rng.sample(questions, len(questions)):
            heard = [each.id for each in question.utterances]
            key = content_key(self._seed, self._task, self._material.language, question.prompt, heard, length)
            name = f"{_AUDIO_FOLDER}/clip-{key[:20]}.wav"
            self._save(name, clips.pieces(question.utterances), length)
            self._written.append((question, name))
            self._advance()

    def _item(self, question: Question, audio: str, keys: Iterator[str]) -> Item:
        heard, language = question.utterances, self._material.language
        return Item(
            id=item_id(self._task, language, question.prompt, question.choices, [next(keys) for _ in heard]),
            language=language,
            task=self._task,
            family=RULE_TASKS[self._task][0],
            scorer="choice",
            audio=audio,
            transcript=" ".join(each.text for each in heard),
            prompt=question.prompt,
            choices=list(question.choices),
            answers=[question.answer],
            attributes=heard[0].attributes if len(heard) == 1 else None,
            **origin_of(heard),
        )

    def _summary(self, shortfall: str | None) -> TaskSummary:
        speakers: dict[str, set[str]] = defaultdict(set)
        for question, _ in self._written:
            speakers[question.label] |= {each.speaker for each in question.utterances if each.speaker}
        return TaskSummary(
            task=self._task,
            language=self._material.language,
            items=len(self._written),
            wanted=self._material.limit,
            shortfall=shortfall and f"{shortfall}." if self._written else f"left out: {shortfall}.",
            speakers_per_class={label: len(found) for label, found in sorted(speakers.items()) if found},
        )
