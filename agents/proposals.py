"""From what reviewers mended and what keeps failing to a proposed rule, which only a person can accept."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from kspeech.agents.agent import as_data
from kspeech.agents.drafting import Drafter
from kspeech.agents.drafts import Draft, Filter, as_lines
from kspeech.agents.store import Store
from kspeech.agents.transfer.fields import asked_aloud
from kspeech.agents.transfer.readings import PROPOSED, proposals_of, with_proposals
from kspeech.agents.transfer.rulebook import ADAPTATION, SPOKEN_FORM, Rulebook
from kspeech.errors import KspeechError
from kspeech.progress import say
from kspeech.runtime.cache import content_key

_RECURRING = 3
"""Drafts that must fail in one way before that counts as evidence."""
_CASES_AT_ONCE = 6
_COMMONEST_FAILURES = 20
_CASE_CHARACTERS = 400


@dataclass(frozen=True)
class Case:
    key: str
    """Names the evidence, which is read once."""
    task: str
    text: str


def propose_rules(drafter: Drafter) -> None:
    """Proposals are advice, so the build goes on without them, and the next one asks again."""
    try:
        problems = _propose(drafter)
    except KspeechError as error:
        problems = [str(error)]
    if problems:
        say(f"The agent could not propose a rule this time: {problems[0]}", style="yellow")


def _propose(drafter: Drafter) -> list[str]:
    """Read the evidence that is new. The earlier proposals are drafted again only if the model has changed."""
    store = drafter.store
    read, newest = set(store.setting("evidence read", [])), store.newest()
    wanted = {
        rule.id: _blank(rule.id, rule.task, rule.source)
        for rule in store.drafts(Filter(state=None, kind="rule"))
        if rule.state != "failed"
    }
    new = {}
    for topic, cases in _evidence(store, read) if store.setting("evidence up to") != newest else []:
        name = f"rule:{content_key(topic, [case.key for case in cases])[:8]}"
        evidence, tasks = "\n".join(case.text for case in cases), as_lines(sorted({case.task for case in cases}))
        new[name], wanted[name] = cases, _blank(name, topic, {"evidence": evidence, "tasks": tasks})
    failures = drafter.draft(wanted.values(), "Proposing rules")
    read |= {case.key for name, cases in new.items() if store.get(name).state != "failed" for case in cases}
    with store.transaction():
        store.archive_all_but(["rule"], wanted)
        store.remember("evidence read", sorted(read))
        store.remember("evidence up to", None if failures else newest)
    return failures


def _blank(name: str, topic: str, source: dict[str, str]) -> Draft:
    return Draft(id=name, kind="rule", task=topic, source=source, source_key=name)


def apply_readings(store: Store, rulebook: Rulebook) -> None:
    """Read again the waiting drafts that a reading, accepted or since withdrawn, may change. No model is asked."""
    rules = store.drafts(Filter(state=None, kind="rule", task=SPOKEN_FORM))
    for written in {rule.fields.get("written", "") for rule in rules} - {""}:
        for entry in store.matching(Filter(kind="transfer", text=written)).values():
            draft = store.version(entry.version)
            again = with_proposals(draft, rulebook.readings, proposals_of(draft))
            if (again.fields != draft.fields or proposals_of(again) != proposals_of(draft)) and not entry.touched:
                store.submit(again.having(revision=entry.revision))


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
    for decision in store.in_force("edit", "send-back", "reject"):
        draft = store.version(decision.version)
        if draft.kind != "transfer" or draft.stopped:
            continue
        before, after = dict(decision.details.get("before", {})), dict(decision.details.get("after", {}))
        key = f"decision {decision.id}"
        if mended := after.pop("spoken", None):
            case = _case(text=asked_aloud(draft.fields | after), read_as=before["spoken"], mended=mended)
            yield SPOKEN_FORM, Case(f"{key} spoken", draft.task, case)
        after.pop("gold", None)
        if after or decision.comment:
            korean = " / ".join(before[name] for name in after) or draft.fields["question"]
            english, mended = draft.source["question"], " / ".join(after.values())
            case = _case(english=english, korean=korean, mended=mended, comment=decision.comment)
            yield ADAPTATION, Case(key, draft.task, case)


def _failures(store: Store) -> dict[tuple[str, str], list[Case]]:
    """By topic and way of failing: drafts that a gate stopped, and spoken forms that were flagged."""
    failures: dict[tuple[str, str], list[Case]] = defaultdict(list)
    for draft in store.drafts(Filter(state=None, kind="transfer", passed=False)):
        for failure in [] if draft.stopped or draft.source_item.scorer == "refusal" else draft.failures[:1]:
            key = f"gate {failure.name} in {draft.task}"
            case = _case(english=draft.source["question"], korean=draft.fields["question"], problem=failure.reason)
            failures[ADAPTATION, key].append(Case(key, draft.task, case))
    for draft in store.drafts(Filter(state=None, kind="transfer", passed=True, mark="flagged")):
        for flag in {flag for flag in draft.spoken_flags if not flag.startswith(("English", PROPOSED))}:
            case = _case(text=asked_aloud(draft.fields), problem=flag)
            failures[SPOKEN_FORM, flag].append(Case(f"flag {flag}", draft.task, case))
    return failures


def _case(**parts: str) -> str:
    shortened = {name: text[:_CASE_CHARACTERS] + "…" * (len(text) > _CASE_CHARACTERS) for name, text in parts.items()}
    return as_data(**shortened)
