"""From what reviewers mended and what keeps failing to a proposed rule, which only a person can accept."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import Any

from pydantic import Field

from kspeech.agents.agent import Agent, Answer, as_data
from kspeech.agents.authors import Author, feedback
from kspeech.agents.drafting import Drafting, Job
from kspeech.agents.drafts import SHAPE, Content, Filter, Gate, as_lines, gate, lines_of
from kspeech.agents.gates.wording import lacks_hangul
from kspeech.agents.rulebook import ADAPTATION, SPOKEN_FORM, Rulebook, mentions
from kspeech.agents.standing import in_force
from kspeech.agents.store import Store
from kspeech.agents.transfer.fields import asked_aloud
from kspeech.agents.transfer.gates import with_spoken_form
from kspeech.cache import content_key

_RECURRING = 3
"""Drafts that must fail in one way before that counts as evidence."""
_CASES_AT_ONCE = 6
_COMMONEST_FAILURES = 20
_CASE_CHARACTERS = 400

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


@dataclass(frozen=True)
class Case:
    key: str
    """Names the evidence, which is read once."""
    task: str
    text: str


class RuleAuthor(Author):
    stage = "rule"

    def __init__(self, agent: Agent, store: Store) -> None:
        super().__init__(agent)
        self._store = store

    def write(self, content: Content) -> Content:
        system, user = _INSTRUCTIONS[content.task], content.source["evidence"] + feedback(content, *content.fields)
        if content.task == SPOKEN_FORM:
            reading = self.agent.ask(Reading, system, user, max_tokens=160, fields={"written": {}, "reading": {}})
            fields = reading.model_dump()
        else:
            asked: dict[str, Any] = {"rule": {"maxLength": 300}, "when": {"maxItems": 6}, "examples": {"maxItems": 3}}
            rule = self.agent.ask(Proposal, system, user, max_tokens=800, fields=asked)
            # A rule with no words to look for stays within the tasks that it was learned from.
            tasks = "" if lines_of(as_lines(rule.when)) else content.source["tasks"]
            fields = {
                "rule": rule.rule,
                "when": as_lines(rule.when),
                "tasks": tasks,
                "examples": as_lines(rule.examples),
            }
        content = self.written(content, fields, "")
        if not next(iter(fields.values())):
            return content.dropped("rule", "the agent saw no rule in the cases")
        earlier = self._store.each(Filter(state=None, kind="rule"))
        repeated = any(other.fields == fields and other.id != content.id for other in earlier)
        return content.dropped("rule", "this rule was proposed before") if repeated else content


def gates(content: Content) -> list[Gate]:
    fields, evidence = content.fields, content.source["evidence"]
    if content.task == SPOKEN_FORM:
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


def propose_rules(drafting: Drafting, agent: Agent) -> list[str]:
    """Read the evidence that is new. Returns a line for each proposal that the model failed on."""
    store = drafting.store
    author, earlier = RuleAuthor(agent, store), store.drafts(Filter(state=None, kind="rule"))
    # These are due only when the model has changed.
    jobs = [
        Job(rule.id, rule.id, partial(Content, id=rule.id, kind="rule", task=rule.task, source=rule.source))
        for rule in earlier
        if rule.state != "failed"
    ]
    failed_again = drafting.draft(author, jobs, "Proposing rules")
    read, newest = set(store.setting("evidence read", [])), store.newest()
    if store.setting("evidence up to") == newest:
        return failed_again
    groups = {
        f"rule:{content_key(topic, [case.key for case in cases])[:8]}": (topic, cases)
        for topic, cases in _evidence(store, read)
    }
    jobs = [Job(name, name, partial(_start, name, *group)) for name, group in groups.items()]
    failures = drafting.draft(author, jobs, "Proposing rules")
    proposed = [name for name in groups if store.get(name).state != "failed"]
    standing = [rule.id for rule in store.each(Filter(state=None, kind="rule")) if rule.state != "failed"]
    with store.db.transaction():
        store.shelve_all_but(["rule"], [*standing, *groups])
        store.remember("evidence read", sorted(read | {case.key for name in proposed for case in groups[name][1]}))
        store.remember("evidence up to", None if failures else newest)
    return failed_again + failures


def apply_readings(store: Store, rulebook: Rulebook) -> None:
    """Read again the waiting drafts that a reading, accepted or since withdrawn, may change. No model is asked."""
    rules = store.drafts(Filter(state=None, kind="rule", task=SPOKEN_FORM))
    for written in {rule.fields.get("written", "") for rule in rules} - {""}:
        for draft in store.each(Filter(kind="transfer", text=written)):
            content = store.content(draft.version)
            again = with_spoken_form(content, rulebook.readings)
            if again.fields != content.fields and "edited" not in content.marks:
                store.put_unless_judged(again, over=draft.revision)


def _start(name: str, topic: str, cases: Sequence[Case]) -> Content:
    source = {"evidence": "\n".join(case.text for case in cases), "tasks": as_lines(sorted({c.task for c in cases}))}
    return Content(id=name, kind="rule", task=topic, source=source)


def _evidence(store: Store, read: set[str]) -> Iterator[tuple[str, list[Case]]]:
    """One reviewer's change of wording may be chance, so it waits for a second. One misreading is enough."""
    mended = sorted((pair for pair in _mended(store) if pair[1].key not in read), key=lambda pair: pair[0])
    for topic, pairs in groupby(mended, key=lambda pair: pair[0]):
        cases = sorted((case for _, case in pairs), key=lambda case: case.task)
        size, least = (_CASES_AT_ONCE, 2) if topic == ADAPTATION else (1, 1)
        batches = (cases[first : first + size] for first in range(0, len(cases), size))
        yield from ((topic, batch) for batch in batches if len(batch) >= least)
    failures = sorted(_failures(store).items(), key=lambda entry: (-len(entry[1]), entry[0]))
    for (topic, _), cases in failures[:_COMMONEST_FAILURES]:
        if len(cases) >= _RECURRING and cases[0].key not in read:
            yield topic, cases[:_RECURRING]


def _mended(store: Store) -> Iterator[tuple[str, Case]]:
    for decision in in_force(store.decisions(actions=["edit", "send-back", "reject"])):
        content = store.content(decision.version)
        if content.kind != "transfer" or content.stopped:
            continue
        before, after = dict(decision.details.get("before", {})), dict(decision.details.get("after", {}))
        key = f"decision {decision.id}"
        if mended := after.pop("spoken", None):
            case = _case(text=asked_aloud(content.fields | after), read_as=before["spoken"], mended=mended)
            yield SPOKEN_FORM, Case(f"{key} spoken", content.task, case)
        after.pop("gold", None)
        if after or decision.comment:
            korean = " / ".join(before[name] for name in after) or content.fields["question"]
            english, mended = content.source["question"], " / ".join(after.values())
            case = _case(english=english, korean=korean, mended=mended, comment=decision.comment)
            yield ADAPTATION, Case(key, content.task, case)


def _failures(store: Store) -> dict[tuple[str, str], list[Case]]:
    """By topic and way of failing: drafts that a gate stopped, and spoken forms that were flagged."""
    failures: dict[tuple[str, str], list[Case]] = defaultdict(list)
    for draft in store.each(Filter(state=None, kind="transfer", passed=False)):
        for failure in [] if draft.stopped or draft.source_item.scorer == "refusal" else draft.failures[:1]:
            key = f"gate {failure.name} in {draft.task}"
            case = _case(english=draft.source["question"], korean=draft.fields["question"], problem=failure.reason)
            failures[ADAPTATION, key].append(Case(key, draft.task, case))
    for draft in store.each(Filter(state=None, kind="transfer", passed=True, mark="flagged")):
        for flag in {flag for flag in draft.spoken_flags if not flag.startswith("English")}:
            case = _case(text=asked_aloud(draft.fields), problem=flag)
            failures[SPOKEN_FORM, flag].append(Case(f"flag {flag}", draft.task, case))
    return failures


def _case(**parts: str) -> str:
    shortened = {name: text[:_CASE_CHARACTERS] + "…" * (len(text) > _CASE_CHARACTERS) for name, text in parts.items()}
    return as_data(**shortened)
