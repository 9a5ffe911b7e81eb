"""The agent that proposes the Korean-specific tag, and putting approved tags on a bench's items."""

from collections.abc import Sequence
from pathlib import Path

from kspeech.agents.agent import Answer, as_data
from kspeech.agents.drafts import Draft, DraftClip, as_lines
from kspeech.agents.nodes import Context, feedback
from kspeech.agents.store import Store, has_store
from kspeech.records import KOREAN_SPECIFIC, Item, labelled_options
from kspeech.runtime.cache import content_key

INSTRUCTION = (
    "Does answering this test item need knowledge that is particular to Korea: its history, places, law, "
    "institutions, customs or popular culture, or Korean grammar and idiom? Being written in Korean is not enough. "
    'Do not answer the item. Reply with JSON: {"reason": "one short sentence", "korean_specific": true or false}'
)


class Tagging(Answer):
    reason: str = ""
    korean_specific: bool


def tag(draft: Draft, context: Context) -> Draft:
    user = as_data(**draft.source) + feedback(draft)
    fields = {"reason": {"maxLength": 240}, "korean_specific": {}}
    reply = context.agent.ask(Tagging, INSTRUCTION, user, max_tokens=200, fields=fields)
    draft = context.written(draft, {}, reply.reason)
    if reply.korean_specific:
        return draft
    # A reviewer who sends it back has the last word, so they get a draft to approve.
    return draft.marked("doubted") if draft.comments else draft.dropped("tag", "not particular to Korea")


def is_taggable(item: Item) -> bool:
    return bool(item.transcript or item.prompt)


def tag_draft(item: Item) -> Draft:
    source = _shown(item)
    clips = [DraftClip(path=item.audio, language="ko", role="source", text=item.transcript or "")] if item.audio else []
    return Draft(
        id=draft_id(item),
        kind="tag",
        task=item.task,
        source=source,
        clips=clips,
        # The review page takes a draft's images from its item.
        item=item if item.images else None,
        source_key=content_key(source),
    )


def with_approved_tags(folder: Path, items: Sequence[Item]) -> list[Item]:
    """The items, tagged where a reviewer approved it for the item as it now reads. A twin shares the tag."""
    if not has_store(folder):
        return list(items)
    with Store(folder) as store:
        entries = store.entries()
    verdicts: dict[tuple[str, str], bool] = {}
    for item in items:
        if entry := entries.get(draft_id(item)):
            verdicts[_unit(item)] = entry.status.state == "approved" and entry.source_key == content_key(_shown(item))
    return [_tagged(item, verdicts[_unit(item)]) if _unit(item) in verdicts else item for item in items]


def _tagged(item: Item, wanted: bool) -> Item:
    if (KOREAN_SPECIFIC in item.tags) == wanted:
        return item
    others = [tag for tag in item.tags if tag != KOREAN_SPECIFIC]
    return item.model_copy(update={"tags": [*others, KOREAN_SPECIFIC] if wanted else others})


def _unit(item: Item) -> tuple[str, str]:
    return item.task, f"pair {item.pair}" if item.pair else f"id {item.id}"


def draft_id(item: Item) -> str:
    return f"tag:{item.id}"


def _shown(item: Item) -> dict[str, str]:
    read_aloud = labelled_options(item.choices) in (item.transcript or "")
    shown = {
        "transcript": item.transcript or "",
        "question": item.prompt or "",
        "choices": "" if read_aloud else labelled_options(item.choices),
        "answers": as_lines(item.answers),
    }
    return {name: text for name, text in shown.items() if text}
