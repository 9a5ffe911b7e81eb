"""The gates for a user's glossary and speech level.

A draft's source fields hold those that it was written under, so reviewers see them and their edits are checked too.
"""

import re

from kspeech.agents.drafts import Draft, Fields, lines_of
from kspeech.agents.gates import Gate
from kspeech.agents.transfer.own_rules import Glossary, Level
from kspeech.scorers.reading.short import find_alias
from kspeech.text.korean.politeness import speech_levels
from kspeech.text.korean.words import inflected_forms

_LEVELS = {"하십시오체": {"hapsyo"}, "해요체": {"haeyo"}, "반말": {"hae", "plain"}}
# What follows a request and a colon is the text to work on, in a level of its own.
_MATERIAL = re.compile(r"(?<=[요오다까줘봐라해]):.*", re.DOTALL)
_STANDS_FOR, _OR = " → ", " | "


def own_fields(level: Level | None, glossary: Glossary) -> Fields:
    lines = "\n".join(f"{term}{_STANDS_FOR}{_OR.join(korean)}" for term, korean in glossary.items())
    return {name: text for name, text in (("speech_level", level), ("glossary", lines)) if text}


def has_level(draft: Draft) -> bool:
    return "speech_level" in draft.source


def _wrong_level(draft: Draft) -> str | None:
    level = draft.source["speech_level"]
    if set(speech_levels(_MATERIAL.sub(".", draft.fields["question"]))) - _LEVELS[level]:
        return f"End every sentence in {level}."
    return None


def _follows_a_glossary(draft: Draft) -> bool:
    return "glossary" in draft.source and not {"redesigned", "swapped"} & set(draft.marks)


def _missing_terms(draft: Draft) -> str | None:
    korean = "\n".join(draft.fields.get(name, "") for name in ("question", "choices", "answers"))
    missing = [
        line
        for line in lines_of(draft.source["glossary"])
        if not _has_one_of(korean, line.rpartition(_STANDS_FOR)[2].split(_OR))
    ]
    return f"Use the glossary's terms: {', '.join(missing)}." if missing else None


def _has_one_of(korean: str, terms: list[str]) -> bool:
    """As a word under any particles, as a verb in any form, or as the noun of a verb (번역 in 번역해)."""
    verbs = (term + ending for term in terms for ending in ("", "하다", "되다"))
    return bool(find_alias(korean, terms, "ko")) or any(inflected_forms(verb, korean) for verb in verbs)


OWN_GATES = [
    Gate("level", _wrong_level, has_level, needs_shape=False),
    Gate("glossary", _missing_terms, _follows_a_glossary, needs_shape=False),
]
