"""The agent that reads cases that went wrong, and proposes a rule or a reading."""

import re
from typing import Any

from pydantic import Field

from kspeech.agents.agent import Answer
from kspeech.agents.drafts import SHAPE, Draft, Filter, Gate, as_lines, gate, lines_of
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


def gates(draft: Draft) -> list[Gate]:
    fields, evidence = draft.fields, draft.source["evidence"]
    if draft.task == SPOKEN_FORM:
        if not (fields["written"] and fields["reading"]) or "\n" in fields["written"] + fields["reading"]:
            return [gate(SHAPE, "Give the written form and its reading, each on one line.")]
        spelled = lacks_hangul(fields["reading"]) or re.search(r"[^가-힣ㄱ-ㅣ ,]", fields["reading"])
        return [
            gate("korean", "Write the reading in Hangul alone." if spelled else None),
            gate("evidence", None if fields["written"] in evidence else "The written form is in none of the cases."),
        ]
    if not fields["rule"]:
        return [gate(SHAPE, "The rule is empty.")]
    when = lines_of(fields["when"])
    fits = not when or (mentions(evidence, when) and all(map(str.isascii, when)))
    return [
        gate("evidence", None if fits else "`when` must be words of the English in the cases."),
        gate("examples", None if fields["examples"] else "Give an example."),
    ]
