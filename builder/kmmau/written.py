"""KMMAU's four tasks that take an agent or a person: passages of a corpus, each with a drafted question."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice, zip_longest
from pathlib import Path

import numpy as np

from kspeech.agents.drafting import Drafter, agent_models, open_drafter
from kspeech.agents.drafts import Draft, DraftClip
from kspeech.agents.nodes.questions import TASKS, question_item
from kspeech.agents.store import REVIEW_FOLDER
from kspeech.audio.sound import Seconds, Sound, read_sound
from kspeech.bench import TaskSummary
from kspeech.builder.corpora import Corpus, Utterance
from kspeech.builder.corpora.utterance import recording_keys
from kspeech.builder.kmmau.clips import Clips
from kspeech.builder.kmmau.question import item_id, origin_of
from kspeech.builder.kmmau.sampling import likely_seconds, voice_of
from kspeech.builder.steps.drafting import start_drafting
from kspeech.builder.work import Work
from kspeech.files import is_file, write_bytes
from kspeech.records import LANGUAGE_NAMES, Item, Language
from kspeech.runtime.cache import content_key
from kspeech.sources.benchmark import Task

type Passage = Sequence[Utterance]

_PASSAGE_SECONDS: Seconds = 24.0
"""With its pauses, a passage then fits the 30 s that many models hear."""
_SHORTEST_SECONDS: Seconds = 3.0
_PASSAGES_PER_ITEM = 4
"""How many passages may be tried for each item that is wanted, as the agent's questions are dropped."""


def add_written_items(work: Work, corpora: Mapping[Language, Corpus], tasks: Sequence[Task], limit: int) -> None:
    source, every_id = work.source, []
    with open_drafter(work.request.out, start_drafting(work)) as drafter:
        for language, corpus in corpora.items():
            clips = Clips(language)
            for task in tasks:
                blanks = _blank_drafts(task, corpus, clips, work.request.seed, drafter.store.folder)
                what = f"Drafting {task.name} in {LANGUAGE_NAMES[language]}"
                every_id += (ids := _draft_enough(drafter, blanks, limit, what, source.failed))
                _add(work, drafter, ids, TaskSummary(task=str(task.name), language=language, items=0, wanted=limit))
            listed = {entry.id for entry in source.left_out if entry.language == language}
            source.left_out += (entry for entry in clips.broken.values() if entry.id not in listed)
        drafter.store.archive_all_but(["question", "written"], every_id)
    work.models |= agent_models(work.items)
    source.stated["profile"] = work.request.profile.name


def _draft_enough(drafter: Drafter, blanks: Iterator[Draft], limit: int, what: str, failed: list[str]) -> list[str]:
    """A passage whose question was dropped is replaced by the next. One that a reviewer rejected is not."""
    blanks = islice(blanks, limit * _PASSAGES_PER_ITEM)
    ids: list[str] = []
    missing = limit
    while batch := list(islice(blanks, missing)):
        failed += drafter.draft(batch, what)
        ids += (draft.id for draft in batch)
        entries = drafter.store.entries()
        missing = sum(entries[draft.id].status.state == "dropped" for draft in batch)
    return ids


def _add(work: Work, drafter: Drafter, ids: list[str], summary: TaskSummary) -> None:
    drafts = drafter.reviewed(ids)
    for draft in map(drafter.store.as_of, drafts.accepted.values()):
        item = question_item(draft)
        name = item_id(item.task, item.language, item.prompt, item.choices, [draft.source_key])
        work.items.append(item.model_copy(update={"id": name, "provenance": draft.provenance}))
    accepted, waiting = len(drafts.accepted), len(drafts.waiting)
    work.waiting += waiting
    work.source.left_out += (entry.model_copy(update={"language": summary.language}) for entry in drafts.left_out)
    counts = {"waiting for review": waiting, "left out": len(ids) - accepted - waiting}
    fates = "".join(f", {count} {fate}" for fate, count in counts.items() if count)
    why = f"{len(ids)} passages were tried{fates}" if ids else "the corpus has no passage that is long enough"
    shortfall = None if accepted == summary.wanted else why
    work.summaries.append(summary.model_copy(update={"items": accepted, "shortfall": shortfall}))


def _blank_drafts(listed: Task, corpus: Corpus, clips: Clips, seed: int, folder: Path) -> Iterator[Draft]:
    """Only the passages that are drawn are decoded."""
    task, roles = str(listed.name), sorted({each.role for each in corpus.utterances if each.role})
    for passage in _in_turn(_passages(corpus.utterances, one_speaker=task == "role_profession"), task, seed):
        if not all(map(clips.usable, passage)):
            continue
        sound = clips.joined(passage)
        said = [(each.text, each.role) for each in passage]
        key = _key_by_size(passage, sound, folder) or content_key(said, recording_keys(passage))
        audio = f"audio/{key}.wav"
        if not is_file(folder / REVIEW_FOLDER / audio):
            write_bytes(folder / REVIEW_FOLDER / audio, sound.encoded())
        name = f"{task}-{corpus.language}-{content_key([each.id for each in passage])[:10]}"
        yield _start(name, listed, corpus.language, passage, audio).having(source_key=key, notes={"roles": roles})


def _key_by_size(passage: Passage, sound: Sound, folder: Path) -> str | None:
    """kspeech 0.2.0 keyed a draft by its files' sizes. That key, and its decisions, hold while the clip is the same."""
    sizes = [each.audio.stat().st_size if isinstance(each.audio, Path) else None for each in passage]
    key = content_key([(each.id, each.text, each.role, size) for each, size in zip(passage, sizes, strict=True)])
    if not is_file(path := folder / REVIEW_FOLDER / "audio" / f"{key}.wav"):
        return None
    reviewed = read_sound(path).samples
    return key if len(reviewed) == len(sound.samples) and np.allclose(reviewed, sound.samples, atol=1e-3) else None


def _passages(utterances: Sequence[Utterance], *, one_speaker: bool) -> list[Passage]:
    """Stretches of a conversation or talk. Where the corpus has unrelated sentences, each stands alone."""
    passages: list[list[Utterance]] = []
    open_passages: dict[tuple[str, str | None], list[Utterance]] = {}
    for each in utterances:
        stretch = (each.session, each.speaker if one_speaker else None) if each.session else None
        passage = open_passages.pop(stretch, []) if stretch else []
        if not each.exact:
            continue
        if not passage or _seconds([*passage, each]) > _PASSAGE_SECONDS:
            passages.append(passage := [])
        passage.append(each)
        if stretch:
            open_passages[stretch] = passage
    return [passage for passage in passages if _seconds(passage) >= _SHORTEST_SECONDS]


def _in_turn(passages: Sequence[Passage], task: str, seed: int) -> Iterator[Passage]:
    """Speakers take turns. Passages with enough to ask about, and with a role where one is asked for, come first."""

    def order(passage: Passage) -> tuple[bool, bool, str]:
        unlabelled = task == "role_profession" and not passage[0].role
        return unlabelled, _seconds(passage) < 2 * _SHORTEST_SECONDS, content_key(seed, task, passage[0].id)

    by_voice: dict[str, list[Passage]] = defaultdict(list)
    for passage in sorted(passages, key=order):
        by_voice[voice_of(passage[0])].append(passage)
    return filter(None, chain.from_iterable(zip_longest(*by_voice.values())))


def _seconds(passage: Passage) -> Seconds:
    return sum(each.seconds or likely_seconds(each) for each in passage)


def _start(name: str, listed: Task, language: Language, passage: Passage, audio: str) -> Draft:
    task, transcript, first = str(listed.name), "\n".join(each.text for each in passage), passage[0]
    item = Item(
        id=name,
        language=language,
        task=task,
        family=listed.fields["family"],
        scorer="transcript",
        audio=audio,
        transcript=transcript,
        attributes=first.attributes if len(set(map(voice_of, passage))) == 1 else None,
        **origin_of(passage),
    )
    role = {"role": first.role} if task == "role_profession" and first.role else {}
    return Draft(
        id=name,
        kind=TASKS[task].kind,
        task=task,
        source={"transcript": transcript, **role},
        clips=[DraftClip(path=f"{REVIEW_FOLDER}/{audio}", language=language, role="source", text=transcript)],
        item=item,
    )
