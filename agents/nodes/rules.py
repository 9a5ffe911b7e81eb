"""The agent that reads cases that went wrong, and proposes a rule or a reading."""

import re
from typing import Any

from pydantic import Field

from kspeech.agents.agent import Answer
from kspeech.agents.drafts import SHAPE, Draft, Filter, as_lines, lines_of
from kspeech.agents.gates import Gate
from kspeech.agents.gates.wording import lacks_hangul
from kspeech.agents.nodes import Context, feedback
from kspeech.agents.transfer.rulebook import ADAPTATION, SPOKEN_FORM, mentions

_INSTRUCTIONS = {
    ADAPTATION: (
        "English test items were adapted to Korean. These cases went wrong or were mended by reviewers. Propose one "
        "short rule that would prevent most of them, or an empty rule if they share nothing. Reply with JSON: "
        '{"rule": "...", "when": ["English words that mark the items it is for; none if it is for all"], '
        '"examples": ["English → Korean"]}'
    ),
    SPOKEN_FORM: (
        "Korean text was turned into the Hangul that a voice reads. These cases were misread or could not be read. "
        "Propose one reading that would mend most of them, or empty strings if there is none. Reply with JSON: "
        '{"written": "the word or symbol, exactly as in the text", "reading": "how it is said, in Hangul"}'
    ),
}


class Proposal(Answer):
    rule: str
    when: list[str] = Field(default_factory=list)
    examples: list[str] = Field(default_factory=list)


class Reading(Answer):
    written: str
    reading: str


def propose_rule(draft: Draft, context: Context) -> Draft:
    system, user = _INSTRUCTIONS[draft.task], draft.source["evidence"] + feedback(draft, *draft.fields)
    if draft.task == SPOKEN_FORM:
        reading = context.agent.ask(Reading, system, user, max_tokens=160, fields={"written": {}, "reading": {}})
        fields = reading.model_dump()
    else:
        asked: dict[str, Any] = {"rule": {"maxLength": 300}, "when": {"maxItems": 6}, "examples": {"maxItems": 3}}
        rule = context.agent.ask(Proposal, system, user, max_tokens=800, fields=asked)
        # A rule with no words to look for stays within the tasks that it was learned from.
        tasks = "" if lines_of(as_lines(rule.when)) else draft.source["tasks"]
        fields = {
            "rule": rule.rule,
            "when": as_lines(rule.when),
            "tasks": tasks,
            "examples": as_lines(rule.examples),
        }
    draft = context.written(draft, fields)
    if not next(iter(fields.values())):
        return draft.dropped("rule", "the agent saw no rule in the cases")
    earlier = context.store.drafts(Filter(state=None, kind="rule"))
    repeated = any(other.fields == fields and other.id != draft.id for other in earlier)
    return draft.dropped("rule", "this rule was proposed before") if repeated else draft


def _is_reading(draft: Draft) -> bool:
    return draft.task == SPOKEN_FORM


def _incomplete(draft: Draft) -> str | None:
    if not _is_reading(draft):
        return None if draft.fields["rule"] else "The rule is empty."
    whole = all(text and "\n" not in text for text in (draft.fields["written"], draft.fields["reading"]))
    return None if whole else "Give the written form and its reading, each on one line."


def _not_hangul(draft: Draft) -> str | None:
    reading = draft.fields["reading"]
    return (
        "Write the reading in Hangul alone." if lacks_hangul(reading) or re.search("[^가-힣ㄱ-ㅣ ,]", reading) else None
    )


def _unfounded(draft: Draft) -> str | None:
    evidence = draft.source["evidence"]
    if _is_reading(draft):
        return None if draft.fields["written"] in evidence else "The written form is in none of the cases."
    when = lines_of(draft.fields["when"])
    fits = not when or (mentions(evidence, when) and all(map(str.isascii, when)))
    return None if fits else "`when` must be words of the English in the cases."


def _no_example(draft: Draft) -> str | None:
    return None if draft.fields["examples"] else "Give an example."


GATES = [
    Gate(SHAPE, _incomplete),
    Gate("korean", _not_hangul, _is_reading),
    Gate("evidence", _unfounded),
    Gate("examples", _no_example, lambda draft: not _is_reading(draft)),
]
