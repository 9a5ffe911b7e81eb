"""KMMAU's four tasks that take an agent or a person: passages of a corpus, each with a drafted question."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, zip_longest
from pathlib import Path

import numpy as np

from kspeech.agents.drafting import Drafter, agent_models, open_drafter
from kspeech.agents.drafts import Draft, DraftClip
from kspeech.agents.nodes.questions import TASKS, question_item
from kspeech.agents.store import REVIEW_FOLDER
from kspeech.audio.sound import Seconds, Sound, read_sound
from kspeech.bench import LeftOut, TaskSummary
from kspeech.builder.corpora import Corpus, Utterance
from kspeech.builder.corpora.utterance import recording_keys
from kspeech.builder.kmmau.clips import Clips, joined
from kspeech.builder.kmmau.question import item_id, origin_of
from kspeech.builder.kmmau.sampling import likely_seconds, voice_of
from kspeech.builder.recipes.drafted import draft_options
from kspeech.builder.recipes.request import BuildRequest
from kspeech.cache import content_key
from kspeech.files import is_file, write_bytes
from kspeech.records import LANGUAGE_NAMES, Item, Language

type Passage = Sequence[Utterance]

_PASSAGE_SECONDS: Seconds = 24.0
"""With its pauses, a passage then fits the 30 s that many models hear."""
_SHORTEST_SECONDS: Seconds = 3.0
_PASSAGES_PER_ITEM = 4
"""How many passages may be tried for each item that is wanted, as the agent's questions are dropped."""


@dataclass
class Written:
    items: list[Item] = field(default_factory=list)
    waiting: int = 0
    failed: list[str] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    summaries: list[TaskSummary] = field(default_factory=list)
    models: dict[str, str] = field(default_factory=dict)


def written_items(request: BuildRequest, corpora: Mapping[Language, Corpus], tasks: Sequence[str]) -> Written:
    written, every_id = Written(), []
    with open_drafter(request.out, draft_options(request)) as drafter:
        store = drafter.store
        for language, corpus in corpora.items():
            clips = Clips(language)
            for task in tasks:
                jobs = _jobs(task, corpus, clips, request.seed, store.folder)
                what = f"Drafting {task} in {LANGUAGE_NAMES[language]}"
                ids = _draft_enough(drafter, jobs, request.limit, what, written.failed)
                every_id += ids
                _add(written, drafter, request, ids, TaskSummary(task=task, language=language, items=0))
            written.left_out += clips.broken.values()
        store.archive_all_but(["question", "written"], every_id)
        store.release_audio([item.audio for item in written.items if item.audio])
    written.models = agent_models(written.items)
    return written


def _draft_enough(
    drafter: Drafter, jobs: Iterator[Draft], limit: int | None, what: str, failed: list[str]
) -> list[str]:
    """A passage whose question was dropped is replaced by the next. One that a reviewer rejected is not."""
    jobs = islice(jobs, limit and limit * _PASSAGES_PER_ITEM)
    ids: list[str] = []
    missing = limit
    while batch := list(islice(jobs, missing)):
        failed += drafter.draft(batch, what)
        ids += (job.id for job in batch)
        entries = drafter.store.entries()
        missing = sum(entries[job.id].status.state == "dropped" for job in batch)
    return ids


def _add(written: Written, drafter: Drafter, request: BuildRequest, ids: list[str], summary: TaskSummary) -> None:
    drafts = drafter.reviewed(ids)
    for entry in drafts.accepted.values():
        draft = drafter.store.as_of(entry)
        item = question_item(draft)
        name = item_id(item.task, item.language, item.prompt, item.choices, [draft.source_key])
        written.items.append(item.model_copy(update={"id": name, "provenance": draft.provenance}))
    written.waiting += len(drafts.waiting)
    written.left_out += (entry.model_copy(update={"language": summary.language}) for entry in drafts.left_out)
    shortfall = None
    if len(drafts.accepted) < (request.limit or 1):
        counts = {
            "waiting for review": len(drafts.waiting),
            "left out": len(ids) - len(drafts.accepted) - len(drafts.waiting),
        }
        fates = "".join(f", {count} {fate}" for fate, count in counts.items() if count)
        shortfall = f"{len(ids)} passages were tried{fates}" if ids else "the corpus has no passage that is long enough"
    counted = {"items": len(drafts.accepted), "wanted": request.limit, "shortfall": shortfall}
    written.summaries.append(summary.model_copy(update=counted))


def _jobs(task: str, corpus: Corpus, clips: Clips, seed: int, folder: Path) -> Iterator[Draft]:
    """Only the passages that are drawn are decoded."""
    roles = sorted({each.role for each in corpus.utterances if each.role})
    for passage in _in_turn(_passages(corpus.utterances, one_speaker=task == "role_profession"), task, seed):
        if not all(map(clips.usable, passage)):
            continue
        sound = joined(clips.pieces(passage))
        key = _key_by_size(passage, sound, folder) or content_key(
            [(each.text, each.role) for each in passage], recording_keys(passage)
        )
        audio = f"audio/{key}.wav"
        if not is_file(folder / REVIEW_FOLDER / audio):
            write_bytes(folder / REVIEW_FOLDER / audio, sound.encoded())
        name = f"{task}-{corpus.language}-{content_key([each.id for each in passage])[:10]}"
        yield _start(name, task, corpus.language, passage, audio).having(source_key=key, notes={"roles": roles})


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


def _start(name: str, task: str, language: Language, passage: Passage, audio: str) -> Draft:
    transcript, first = "\n".join(each.text for each in passage), passage[0]
    item = Item(
        id=name,
        language=language,
        task=task,
        family="content",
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
