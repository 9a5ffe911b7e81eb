"""The rules for adaptation and for spoken form: the bundled ones, the user's, and those that reviewers accepted."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from pydantic import Field

from kspeech.agents.drafts import Draft, Filter, lines_of
from kspeech.agents.store import Store
from kspeech.agents.transfer.fields import ALIASED
from kspeech.agents.transfer.own_rules import Glossary, Level, OwnRules
from kspeech.records import Item
from kspeech.runtime.cache import content_key
from kspeech.settings import Settings, read_config

ADAPTATION = "adaptation"
SPOKEN_FORM = "spoken-form"
OWN = "own"
"""The user's rules: their name in the store's settings and among the versions."""

_ENDINGS: dict[Level, str] = {
    "하십시오체": "-입니까?, -입니다 and -해 주십시오",
    "해요체": "-나요?, -예요 and -해 주세요",
    "반말": "-야?, -어 and -해 줘",
}


class Rule(Settings):
    id: str
    text: str
    action: Literal["translate", "swap", "redesign", "drop"] | None = None
    """What citing the rule does to an item. None for a rule of style."""
    binding: bool = False
    tasks: list[str] = Field(default_factory=list)
    scorers: list[str] = Field(default_factory=list)
    constraints: list[str] = Field(default_factory=list)
    """How the id of one of the item's constraints starts."""
    when: list[str] = Field(default_factory=list)
    """Words or phrases, one of which is in the English item."""
    in_order: dict[str, list[str]] = Field(default_factory=dict)
    """English words that decide the answer, each with the Korean that may stand for it. A gate checks their order."""
    examples: list[str] = Field(default_factory=list)

    @property
    def general(self) -> bool:
        return not (self.tasks or self.scorers or self.constraints or self.when)

    def applies_to(self, item: Item) -> bool:
        return (
            (not self.tasks or item.task in self.tasks)
            and (not self.scorers or item.scorer in self.scorers)
            and (not self.constraints or any(held.id.startswith(tuple(self.constraints)) for held in item.constraints))
            and (not self.when or mentions(item.transcript or "", self.when))
        )

    @property
    def line(self) -> str:
        examples = f" For example: {'; '.join(self.examples)}" if self.examples else ""
        return f"- {self.id}: {self.text}{examples}"


def mentions(text: str, phrases: Sequence[str]) -> bool:
    lowered = text.lower()
    return any(phrase.lower() in lowered and _whole(phrase).search(text) for phrase in phrases)


@cache
def _whole(phrase: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![A-Za-z]){re.escape(phrase)}(?![A-Za-z])", re.IGNORECASE)


@dataclass(frozen=True)
class Rulebook:
    rules: Sequence[Rule]
    readings: dict[str, str]
    versions: dict[str, str]
    """By topic: the bundled version, then the number and a hash of the accepted rules, as in `1+2.9f3c01`."""
    own: OwnRules

    def terms_for(self, item: Item) -> Glossary:
        answer = item.answers[:1] if item.scorer in ALIASED else []
        return self.own.terms_in(" ¶ ".join([item.transcript or "", *answer])) if self.own.glossary else {}

    def rules_for(self, item: Item) -> list[Rule]:
        """With a binding rule among them, the other actions are not offered. Dropping comes before all."""
        rules = [rule for rule in self.rules if rule.applies_to(item)]
        if terms := self.terms_for(item):
            listed = "; ".join(f"{term} is {' or '.join(korean)}" for term, korean in terms.items())
            rules.append(Rule(id="glossary", text=f"Use these terms: {listed}.", when=list(terms)))
        binding = sorted((rule for rule in rules if rule.binding), key=lambda rule: rule.action != "drop")
        return [rule for rule in rules if not binding or not rule.action or rule is binding[0]]

    def as_document(self) -> dict[str, Any]:
        rules = [rule.model_dump(exclude_defaults=True) for rule in self.rules]
        glossary = {"glossary": self.own.glossary} if self.own.glossary else {}
        return {"versions": self.versions, "rules": rules, "readings": self.readings} | glossary


def open_rulebook(store: Store | None = None) -> Rulebook:
    rules, readings, versions = _bundled()
    accepted = sorted(store.drafts(Filter("approved", "rule")) if store else [], key=lambda draft: draft.version)
    new_rules = [proposed_rule(draft) for draft in accepted if draft.task == ADAPTATION]
    new_readings = {draft.fields["written"]: draft.fields["reading"] for draft in accepted if draft.task == SPOKEN_FORM}
    added: dict[str, Sequence[object]] = {
        ADAPTATION: [rule.model_dump() for rule in new_rules],
        SPOKEN_FORM: sorted(new_readings.items()),
    }
    versions = {topic: _version(versions[topic], entries) for topic, entries in added.items()}
    own = OwnRules.model_validate(store.setting(OWN, {}) if store else {})
    if own.stated:
        versions[OWN] = content_key(own.stated)[:6]
    return Rulebook([*_with_own(rules, own), *new_rules], readings | new_readings, versions, own)


def _with_own(bundled: list[Rule], own: OwnRules) -> list[Rule]:
    """An id comes from the rule's words, so that adding or moving one rule redrafts nothing for the others."""
    rules = [Rule(id=f"{OWN}:{content_key(rule.text)[:6]}", **rule.model_dump()) for rule in own.rules]
    if level := own.speech_level:
        text = f"End every sentence in {level}, as in {_ENDINGS[level]}, whatever endings other rules show."
        bundled = [Rule(id="speech-level", text=text) if rule.id == "polite" else rule for rule in bundled]
    return [*bundled, *rules]


def proposed_rule(draft: Draft) -> Rule:
    lists = {name: lines_of(draft.fields[name]) for name in ("when", "tasks", "examples")}
    return Rule.model_validate({"id": draft.id, "text": " ".join(draft.fields["rule"].split()), **lists})


def _version(bundled: str, added: Sequence[object]) -> str:
    return f"{bundled}+{len(added)}.{content_key(added)[:6]}" if added else bundled


@cache
def _bundled() -> tuple[list[Rule], dict[str, str], dict[str, str]]:
    adaptation, spoken = read_config("rulebooks", ADAPTATION), read_config("rulebooks", SPOKEN_FORM)
    versions = {ADAPTATION: adaptation["version"], SPOKEN_FORM: spoken["version"]}
    return [Rule.model_validate(rule) for rule in adaptation["rules"]], spoken["readings"], versions
