"""Running the generators, and turning their questions into items and audio files."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from kspeech.audio.sound import SPEECH_RATE
from kspeech.bench import TaskSummary, seeded
from kspeech.builder.corpora import Corpus
from kspeech.builder.corpora.utterance import recording_keys
from kspeech.builder.kmmau import age, gender, speaker_count, word_count, word_order
from kspeech.builder.kmmau.clips import Clips
from kspeech.builder.kmmau.question import Exhausted, Generator, Question, Round, TaskInput, item_id, origin_of
from kspeech.builder.kmmau.wording import Wording
from kspeech.builder.work import Work
from kspeech.files import write_bytes
from kspeech.progress import tracked
from kspeech.records import LANGUAGE_NAMES, Item, Language
from kspeech.runtime.cache import content_key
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
            _add_task(work, task, inputs[language], rounds)
    work.source.left_out += (each.broken[name] for each in clips.values() for name in sorted(each.broken))


def _add_task(work: Work, task: Task, given: TaskInput, rounds: Iterator[Round]) -> None:
    name, notes, where = str(task.name), work.source.notes, f"{task.name}, {LANGUAGE_NAMES[given.language]}"
    items, long, speakers = list[Item](), 0, defaultdict[str, set[str]](set)
    asked, shortfall = _within_limit(rounds, given, work.request.seed, name), None
    try:
        for question, length in tracked(asked, where, min(given.limit, len(given.utterances))):
            items.append(item := _written(question, length, work, task, given))
            speakers[question.label].update(item.speakers)
            long += length > _LONG_ITEM_SECONDS * SPEECH_RATE
    except Exhausted as reason:
        shortfall = f"{reason}."
    # Ids are hashes, so neither they nor this order follow the classes.
    work.items += sorted(items, key=lambda item: item.id)
    summary = TaskSummary(
        task=name,
        language=given.language,
        items=len(items),
        wanted=given.limit,
        shortfall=shortfall if items else f"left out: {shortfall}",
        speakers_per_class={label: len(found) for label, found in sorted(speakers.items()) if found},
    )
    work.summaries.append(summary)
    notes += given.notes
    if long:
        notes.append(f"{where}: {long} items last over {_LONG_ITEM_SECONDS} s, too long for some models.")
    if unknown := sum(not item.speakers for item in items):
        notes.append(f"{where}: the corpus names no speaker for {unknown} items, so one may dominate them.")


def _within_limit(rounds: Iterator[Round], given: TaskInput, seed: int, task: str) -> Iterator[tuple[Question, int]]:
    """The questions of whole rounds, each with the length in samples that its round shares."""
    count = 0
    for classes in rounds:
        length = max(given.clips.length(question.utterances) for question in classes)
        # A limit below the number of classes gets the same classes in both languages.
        questions = seeded(seed, task).sample(classes, min(len(classes), given.limit))
        yield from ((question, length) for question in given.rng.sample(questions, len(questions)))
        if (count := count + len(questions)) == given.limit:
            return
        if count + len(classes) > given.limit:
            raise Exhausted(f"its {len(classes)} classes are kept equal")


def _written(question: Question, length: int, work: Work, task: Task, given: TaskInput) -> Item:
    heard, name, language = question.utterances, str(task.name), given.language
    key = content_key(work.request.seed, name, language, question.prompt, [each.id for each in heard], length)
    write_bytes(work.request.out / (audio := f"audio/clip-{key[:20]}.wav"), given.clips.joined(heard, length).encoded())
    return Item(
        id=item_id(name, language, question.prompt, question.choices, recording_keys(heard)),
        language=language,
        task=name,
        family=task.fields["family"],
        scorer="choice",
        audio=audio,
        transcript=" ".join(each.text for each in heard),
        prompt=question.prompt,
        choices=list(question.choices),
        answers=[question.answer],
        attributes=heard[0].attributes if len(heard) == 1 else None,
        **origin_of(heard),
    )
