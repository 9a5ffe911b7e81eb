"""A user's rules, glossary and speech level, from the one file that `--rules` names."""

import re
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import AfterValidator, BeforeValidator, Field, ValidationError

from kspeech.files import read_text
from kspeech.files.tables import explain
from kspeech.settings import Settings, read_yaml
from kspeech.sources.benchmark import did_you_mean, error_at

Level = Literal["하십시오체", "해요체", "반말"]
type Glossary = dict[str, list[str]]
"""Each English term, with the Korean ones that may stand for it."""

_TOKEN = re.compile(r"\w+|[^\w\s-]")


def _words(text: str) -> str:
    if not text.strip():
        raise ValueError("it is empty")
    return " ".join(text.split())


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


Words = Annotated[str, Field(max_length=2000), AfterValidator(_words)]
OneOrMore = Annotated[list[Words], BeforeValidator(_as_list)]


class OwnRule(Settings):
    text: Words
    when: OneOrMore = Field(default_factory=list)
    tasks: OneOrMore = Field(default_factory=list)
    examples: OneOrMore = Field(default_factory=list)


class OwnRules(Settings):
    speech_level: Level | None = None
    glossary: dict[Words, Annotated[OneOrMore, Field(min_length=1)]] = Field(default_factory=dict)
    rules: list[OwnRule] = Field(default_factory=list, max_length=200)

    @property
    def stated(self) -> dict[str, Any]:
        """As the store and the manifest hold it. Empty when there are none."""
        return self.model_dump(exclude_defaults=True)

    def terms_in(self, english: str) -> Glossary:
        """Also in the plural. Of terms that overlap, the longest counts; an acronym counts only in capitals."""
        tokens, found, start = _tokens(english), {}, 0
        while start < len(tokens):
            phrases = (tokens[start : start + size] for size in range(self._most_tokens, 0, -1))
            phrase = next((phrase for phrase in phrases if phrase in self._terms), ())
            if phrase and (not (term := self._terms[phrase]).isupper() or term in english):
                found[term] = self.glossary[term]
            start += len(phrase) or 1
        return found

    @cached_property
    def _terms(self) -> dict[tuple[str, ...], str]:
        plurals = {_tokens(_plural(term)): term for term in self.glossary}
        return plurals | {_tokens(term): term for term in self.glossary}

    @cached_property
    def _most_tokens(self) -> int:
        return max(map(len, self._terms), default=0)


def _tokens(english: str) -> tuple[str, ...]:
    return tuple(_TOKEN.findall(english.lower()))


def _plural(term: str) -> str:
    if re.search("[^aeiou]y$", term):
        return f"{term[:-1]}ies"
    return f"{term}es" if term.endswith(("s", "x", "z", "ch", "sh")) else f"{term}s"


def read_own_rules(path: Path) -> OwnRules:
    """An empty file, or an empty section, means none."""
    values = read_yaml(path)
    if not isinstance(values, dict | None):
        raise error_at(path, f"expected lines of `key: value`, with the keys {', '.join(OwnRules.model_fields)}.", [])
    values = {key: value for key, value in (values or {}).items() if value is not None}
    if isinstance(rules := values.get("rules"), list):
        values["rules"] = [{"text": rule} if isinstance(rule, str) else rule for rule in rules]
    try:
        own = OwnRules.model_validate(values)
    except ValidationError as error:
        # A mistyped key also leaves the right one missing, and is the better thing to report.
        finding = min(error.errors(), key=lambda finding: finding["type"] != "extra_forbidden")
        keys, problem = finding["loc"], explain(error)
        if finding["type"] == "extra_forbidden":
            known = (OwnRule if len(keys) > 1 else OwnRules).model_fields
            hint = did_you_mean(str(keys[-1]), known) or f" The keys are: {', '.join(known)}."
            quoting = " Put a rule that has a colon in quotation marks." * (" " in str(keys[-1]) and len(keys) > 1)
            problem = f"there is no key `{keys[-1]}`.{hint}{quoting}"
        raise error_at(path, problem, keys) from error
    _require_plain_keys(path, yaml.compose(read_text(path), yaml.SafeLoader))
    return own


def _require_plain_keys(path: Path, node: yaml.Node | None, *above: str) -> None:
    """YAML keeps only the last of a repeated key, and reads a term such as `off` as false."""
    seen = set()
    for key, value in node.value if isinstance(node, yaml.MappingNode) else []:
        if key.tag.endswith((":bool", ":null")):
            raise error_at(path, f"put `{key.value}` in quotation marks.", [*above, key.value])
        if _tokens(key.value) in seen:
            raise error_at(path, f"`{key.value}` is there twice. Join the two into one list.", [*above, key.value])
        seen.add(_tokens(key.value))
        _require_plain_keys(path, value, *above, key.value)
