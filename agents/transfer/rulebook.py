"""The rules for adaptation and for spoken form: the bundled ones, and those that reviewers have accepted."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from pydantic import Field

from kspeech.agents.drafts import Draft, Filter, lines_of
from kspeech.agents.store import Store
from kspeech.records import Item
from kspeech.runtime.cache import content_key
from kspeech.settings import Settings, read_config

ADAPTATION = "adaptation"
SPOKEN_FORM = "spoken-form"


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

    def rules_for(self, item: Item) -> list[Rule]:
        """With a binding rule among them, the other actions are not offered. Dropping comes before all."""
        rules = [rule for rule in self.rules if rule.applies_to(item)]
        binding = sorted((rule for rule in rules if rule.binding), key=lambda rule: rule.action != "drop")
        return [rule for rule in rules if not binding or not rule.action or rule is binding[0]]

    def as_document(self) -> dict[str, Any]:
        rules = [rule.model_dump(exclude_defaults=True) for rule in self.rules]
        return {"versions": self.versions, "rules": rules, "readings": self.readings}


def open_rulebook(store: Store | None = None) -> Rulebook:
    rules, readings, versions = _bundled()
    accepted = sorted(store.drafts(Filter("approved", "rule")) if store else [], key=lambda draft: draft.version)
    new_rules = [proposed_rule(draft) for draft in accepted if draft.task == ADAPTATION]
    new_readings = {draft.fields["written"]: draft.fields["reading"] for draft in accepted if draft.task == SPOKEN_FORM}
    added: dict[str, Sequence[object]] = {
        ADAPTATION: [rule.model_dump() for rule in new_rules],
        SPOKEN_FORM: sorted(new_readings.items()),
    }
    return Rulebook(
        [*rules, *new_rules],
        readings | new_readings,
        {topic: _version(versions[topic], entries) for topic, entries in added.items()},
    )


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
