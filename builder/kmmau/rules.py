"""Running the generators, and turning their questions into items and audio files."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from kspeech.audio.sound import SPEECH_RATE
from kspeech.bench import TaskSummary, seeded
from kspeech.builder.corpora import Corpus
from kspeech.builder.corpora.utterance import recording_keys
from kspeech.builder.kmmau import age, gender, speaker_count, word_count, word_order
from kspeech.builder.kmmau.clips import Clips, Speech, joined
from kspeech.builder.kmmau.question import Exhausted, Generator, Question, Round, TaskInput, item_id, origin_of
from kspeech.builder.kmmau.wording import Wording
from kspeech.builder.work import Work
from kspeech.cache import content_key
from kspeech.calls import in_order
from kspeech.files import write_bytes
from kspeech.progress import tracked
from kspeech.records import LANGUAGE_NAMES, Item, Language
from kspeech.sources.benchmark import Task

GENERATORS: dict[str, Generator] = {
    "gender": gender.generate,
    "age": age.generate,
    "number_of_speakers": speaker_count.generate,
    "word_order": word_order.generate,
    "word_frequency_counting": word_count.generate,
}

_LONG_ITEM_SECONDS = 30


def add_rule_items(work: Work, corpora: Mapping[Language, Corpus], tasks: Sequence[Task], limit: int) -> None:
    """Make the items of these tasks, and write their audio into the bench folder."""
    clips = {language: Clips(language) for language in corpora}
    for task in tasks:
        inputs = {}
        for language, corpus in corpora.items():
            wording = Wording.model_validate(work.benchmark.settings[language][task.name])
            rng = seeded(work.request.seed, task.name, language)
            inputs[language] = TaskInput(language, corpus.utterances, clips[language], wording, rng, limit)
        for language, rounds in GENERATORS[str(task.name)](inputs).items():
            _TaskWriter(work, task, inputs[language]).write(rounds)
    work.source.left_out += (each.broken[name] for each in clips.values() for name in sorted(each.broken))


class _TaskWriter:
    """Of one task in one language."""

    def __init__(self, work: Work, task: Task, given: TaskInput) -> None:
        self._work, self._task, self._family, self._given = work, str(task.name), task.fields["family"], given
        self._seed, self._out = work.request.seed, work.request.out
        self._shortfall: str | None = None
        self._long_items = 0

    def write(self, rounds: Iterator[Round]) -> None:
        work, notes = self._work, self._work.source.notes
        where = f"{self._task}, {LANGUAGE_NAMES[self._given.language]}"
        # Clips are joined and written on a second thread, while the next are decoded.
        saved = in_order(lambda job: self._save(*job), self._within_limit(rounds), threads=1, ahead=8)
        written = list(tracked(saved, where, min(self._given.limit, len(self._given.utterances))))
        keys = iter(recording_keys([each for question, _ in written for each in question.utterances]))
        items = [self._item(question, audio, keys) for question, audio in written]
        # Ids are hashes, so neither they nor this order follow the classes.
        work.items += sorted(items, key=lambda item: item.id)
        work.summaries.append(self._summary([question for question, _ in written]))
        notes += self._given.notes
        if self._long_items:
            notes.append(
                f"{where}: {self._long_items} items last over {_LONG_ITEM_SECONDS} s, too long for some models."
            )
        if unknown := sum(not item.speakers for item in items):
            notes.append(f"{where}: the corpus names no speaker for {unknown} items, so one may dominate them.")

    def _within_limit(self, rounds: Iterator[Round]) -> Iterator[tuple[Question, list[Speech], int]]:
        """The questions of whole rounds, each with its speech and the length in samples that its round shares."""
        clips, limit, count = self._given.clips, self._given.limit, 0
        try:
            for classes in rounds:
                length = max(clips.length(question.utterances) for question in classes)
                # A limit below the number of classes gets the same classes in both languages.
                questions = seeded(self._seed, self._task).sample(classes, min(len(classes), limit))
                count += len(questions)
                self._long_items += len(questions) * (length > _LONG_ITEM_SECONDS * SPEECH_RATE)
                for question in self._given.rng.sample(questions, len(questions)):
                    yield question, clips.pieces(question.utterances), length
                if count + len(classes) > limit:
                    self._shortfall = f"its {len(classes)} classes are kept equal" if count < limit else None
                    return
        except Exhausted as reason:
            self._shortfall = str(reason)

    def _save(self, question: Question, pieces: Sequence[Speech], length: int) -> tuple[Question, str]:
        heard = [each.id for each in question.utterances]
        key = content_key(self._seed, self._task, self._given.language, question.prompt, heard, length)
        write_bytes(self._out / (name := f"audio/clip-{key[:20]}.wav"), joined(pieces, length).encoded())
        return question, name

    def _item(self, question: Question, audio: str, keys: Iterator[str]) -> Item:
        heard, language = question.utterances, self._given.language
        return Item(
            id=item_id(self._task, language, question.prompt, question.choices, [next(keys) for _ in heard]),
            language=language,
            task=self._task,
            family=self._family,
            scorer="choice",
            audio=audio,
            transcript=" ".join(each.text for each in heard),
            prompt=question.prompt,
            choices=list(question.choices),
            answers=[question.answer],
            attributes=heard[0].attributes if len(heard) == 1 else None,
            **origin_of(heard),
        )

    def _summary(self, questions: Sequence[Question]) -> TaskSummary:
        speakers: dict[str, set[str]] = defaultdict(set)
        for question in questions:
            speakers[question.label] |= {each.speaker for each in question.utterances if each.speaker}
        return TaskSummary(
            task=self._task,
            language=self._given.language,
            items=len(questions),
            wanted=self._given.limit,
            shortfall=self._shortfall and f"{self._shortfall}." if questions else f"left out: {self._shortfall}.",
            speakers_per_class={label: len(found) for label, found in sorted(speakers.items()) if found},
        )
