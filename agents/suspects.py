"""Suspect twins in the review queue, and what a reviewer's rejection of a pair does."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from kspeech.agents.drafts import Draft, DraftClip, Filter, State
from kspeech.agents.store import REVIEW_FOLDER, Store, has_store
from kspeech.bench import Bench, LeftOut, is_bench
from kspeech.errors import BadInput
from kspeech.files import is_file, is_folder, write_bytes
from kspeech.progress import say
from kspeech.records import ASKED_FIELDS, LANGUAGE_NAMES, Item, Language, labelled_options
from kspeech.runtime.cache import cache_folder, content_key, file_digest

REVIEWS_FOLDER = Path("reviews")
_MEDIA_FOLDER = f"{REVIEW_FOLDER}/suspects"
_ROLES: dict[Language, Literal["twin", "draft"]] = {"en": "twin", "ko": "draft"}
_REASON = "{} of {} models were right in {} and wrong in {}."


@dataclass(frozen=True)
class SuspectPair:
    english: tuple[Bench, Item]
    korean: tuple[Bench, Item]
    reasons: dict[str, str]
    """By input."""


def reason_for(agreeing: int, models: int, *, wrong_in_korean: bool) -> str:
    return _REASON.format(agreeing, models, *(("English", "Korean") if wrong_in_korean else ("Korean", "English")))


def review_folder_of(bench: Bench) -> Path:
    """A set that is read where it is published has no folder in which decisions would be safe, and gets one."""
    if is_bench(bench.folder) and not bench.folder.is_relative_to(cache_folder().resolve()):
        return bench.folder
    return REVIEWS_FOLDER / (re.sub(r"[^\w.-]+", "-", bench.name).strip(".") or "bench")


def queue_suspects(folder: Path, pairs: Iterable[SuspectPair]) -> list[State]:
    """Gives the state of each. A pair that someone has decided on stays as it is, until its text changes."""
    (folder / _MEDIA_FOLDER).mkdir(parents=True, exist_ok=True)
    states = []
    with Store(folder, building=True) as store:
        for draft in (_draft(folder, pair) for pair in pairs):
            known = store.find(draft.id)
            shown = ("source_key", "reasons", "clips")
            if not known or any(getattr(known, name) != getattr(draft, name) for name in shown):
                store.submit(draft.having(revision=known.revision if known else 0))
            states.append(store.get(draft.id).state)
    return states


def rejected_twins(benches: Sequence[Bench]) -> set[tuple[str, str]]:
    """The items of rejected pairs, by bench name and id."""
    drafts = [draft for folder in set(map(review_folder_of, benches)) for draft in _rejections_in(folder)]
    items = [(bench, item) for bench in benches for item in bench.items] if drafts else []
    rejected = _rejected([item for _, item in items], drafts)
    return {(items[place][0].name, items[place][1].id) for place in rejected}


def without_rejected(store: Store, items: Sequence[Item]) -> tuple[list[Item], list[LeftOut]]:
    """For a build."""
    rejected = _rejected(items, list(store.drafts(Filter("rejected", "suspect"))))
    left_out = [
        LeftOut(id=items[at].id, stage="review", reason=why or "a suspect twin, rejected", language=items[at].language)
        for at, why in rejected.items()
    ]
    return [item for place, item in enumerate(items) if place not in rejected], left_out


def _rejections_in(folder: Path) -> list[Draft]:
    try:
        if has_store(folder):
            with Store(folder) as store:
                return list(store.drafts(Filter("rejected", "suspect")))
    except BadInput:
        # A read-only bench's store cannot be opened, which matters only once suspects were sent to it.
        if is_folder(folder / _MEDIA_FOLDER):
            raise
    return []


def _rejected(items: Sequence[Item], drafts: Sequence[Draft]) -> dict[int, str]:
    """The reviewers' comment, by place. A rejection lapses when the text of either twin changes."""
    keys = list(map(_key, items)) if drafts else []
    present, comments = set(keys), dict[str, str]()
    for draft in drafts:
        if present.issuperset(pair := draft.source_key.split()):
            comments |= dict.fromkeys(pair, draft.comment)
    return {place: comments[key] for place, key in enumerate(keys) if key in comments}


def _key(item: Item) -> str:
    return content_key([getattr(item, name) for name in ("id", "task", *ASKED_FIELDS, "answers")])


def _draft(folder: Path, pair: SuspectPair) -> Draft:
    twins, (bench, korean) = (pair.english, pair.korean), pair.korean
    clips = [
        DraftClip(
            path=path, language=item.language, role=_ROLES[item.language], text=item.transcript or "", check=item.check
        )
        for own, item in twins
        if item.audio and (path := _copied(own, item.audio, folder))
    ]
    images = [path for name in korean.images if (path := _copied(bench, name, folder))]
    return Draft(
        id=f"suspect-{korean.id}",
        kind="suspect",
        task=korean.task,
        source={LANGUAGE_NAMES[item.language].lower(): _as_text(item) for _, item in twins},
        reasons=pair.reasons,
        clips=clips,
        model_written=False,
        item=korean.model_copy(update={"images": images}),
        source_key=" ".join(_key(item) for _, item in twins),
    )


def _as_text(item: Item) -> str:
    # Without a prompt, the options are among what is said.
    options = labelled_options(item.choices) if item.prompt or not item.transcript else ""
    answers = item.answers and f"→ {' / '.join(item.answers)}"
    return "\n".join(part for part in (item.transcript, item.prompt, options, answers) if part)


def _copied(bench: Bench, name: str, folder: Path) -> str | None:
    """The copy outlasts the cache, and a build that leaves the pair out."""
    if not is_file(path := bench.file(name)):
        say(f"{path} is missing, so reviewers get this twin without it.", style="yellow")
        return None
    if not is_file(folder / (copy := f"{_MEDIA_FOLDER}/{file_digest(path)}{path.suffix}")):
        write_bytes(folder / copy, path.read_bytes())
    return copy
