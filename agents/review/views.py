"""A Draft as the page shows it."""

import re
from collections.abc import Iterable
from typing import Any

from rapidfuzz.distance import Levenshtein

from kspeech.agents.drafts import Decision, Draft, DraftClip
from kspeech.agents.review.findings import finding_in
from kspeech.records import Language
from kspeech.spoken import spoken_form

type Marked = list[tuple[str, bool]]
"""Text in pieces, each with whether it differs."""

_UNITS: dict[Language, re.Pattern[str]] = {"ko": re.compile(r"\w"), "en": re.compile(r"[\w'’]+")}
_FOR_THE_BUILD = {"item", "source_key", "rules_key", "model_version", "approved_by", "rejected_by", "comment", "clips"}


def draft_view(draft: Draft, history: Iterable[Decision]) -> dict[str, Any]:
    return draft.model_dump(mode="json", exclude=_FOR_THE_BUILD) | {
        "risk": draft.risk,
        "clips": [_clip_view(clip) for clip in draft.clips],
        "korean": in_korean(_findings(draft)),
        "images": len(images_of(draft)),
        "history": [
            decision.model_dump(include={"reviewer", "action", "comment", "bulk", "at"}) for decision in history
        ],
    }


def in_korean(findings: Iterable[str]) -> dict[str, str]:
    """Sent beside the English, so that the page changes language without asking again."""
    return {text: korean for text in findings if text and (korean := finding_in("ko", text)) != text}


def _findings(draft: Draft) -> list[str]:
    heard = (reason for clip in draft.clips if clip.check for reason in clip.check.reasons)
    failed = (gate.reason for gate in (*draft.failures, *draft.caught))
    return [draft.problem, *failed, *draft.spoken_flags, *draft.reasons.values(), *heard]


def queue_view(draft: Draft) -> dict[str, Any]:
    text = next(filter(None, (*draft.fields.values(), *draft.source.values())), "")
    return {"id": draft.id, "text": text[:80], "risk": draft.risk, "passed": draft.passed}


def images_of(draft: Draft) -> list[str]:
    return draft.item.images if draft.item else []


def _clip_view(clip: DraftClip) -> dict[str, Any]:
    view = clip.model_dump(mode="json")
    if clip.check:
        view["expected"], view["heard"] = differences(clip.text, clip.check.heard, clip.language)
    return view


def differences(expected: str, heard: str, language: Language) -> tuple[Marked, Marked]:
    """Both texts as they are read aloud, so that `3개` and `세 개` do not differ, nor do spacing and punctuation."""
    texts = [spoken_form(text, language).text for text in (expected, heard)]
    left, right = (list(_UNITS[language].finditer(text)) for text in texts)
    edits = Levenshtein.editops(*([unit[0].casefold() for unit in units] for units in (left, right)))
    missed = [left[edit.src_pos].span() for edit in edits if edit.tag != "insert"]
    added = [right[edit.dest_pos].span() for edit in edits if edit.tag != "delete"]
    return _marked(texts[0], missed), _marked(texts[1], added)


def _marked(text: str, spans: list[tuple[int, int]]) -> Marked:
    pieces, done = [], 0
    for start, end in spans:
        pieces += [(text[done:start], False), (text[start:end], True)]
        done = end
    return [piece for piece in (*pieces, (text[done:], False)) if piece[0]]
