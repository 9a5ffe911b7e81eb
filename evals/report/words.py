"""The report's wording in one language, and how it writes numbers."""

from functools import cache
from pathlib import Path
from typing import Any

import yaml

from kspeech.evals.analysis.caveats import Caveat
from kspeech.evals.analysis.findings import Report
from kspeech.progress import printable
from kspeech.records import Language

NOTHING = "–"
MINUS = "−"

_NAMED_FACTS = ("language", "family")


class Words:
    def __init__(self, language: Language) -> None:
        self.language = language
        text = (Path(__file__).parent / "wording" / f"{language}.yaml").read_text("utf-8")
        self.sections: dict[str, dict[str, Any]] = yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))

    def __call__(self, key: str, **facts: object) -> str:
        """The phrase `section.name`, with its blanks filled."""
        section, name = key.split(".")
        values = {blank: f"{fact:,}" if isinstance(fact, int) else fact for blank, fact in facts.items()}
        return str(self.sections[section][name]).format(**values)

    def name(self, kind: str, value: str | None) -> str:
        """What readers call a family, a language or the like. A bench's own names stay as they are."""
        return NOTHING if value is None else str(self.sections[kind].get(value, value))

    def headline(self, report: Report) -> str:
        return self("section.title" if any(gap.basis for gap in report.gaps) else "section.title_scores")

    def caveat(self, caveat: Caveat) -> str:
        named = {fact: self.name(fact, str(caveat.facts[fact])) for fact in _NAMED_FACTS if fact in caveat.facts}
        unit = self("phrase.people" if caveat.kind == "few_speakers" else "phrase.things")
        sides = [side for side in ("en", "ko") if caveat.facts.get(side)]
        counts = [self(f"phrase.count_{side}", count=caveat.facts[side], unit=unit) for side in sides]
        return self(f"caveat.{caveat.kind}", **{**caveat.facts, **named, "counts": self("phrase.and").join(counts)})


@cache
def words_in(language: Language) -> Words:
    return Words(language)


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def number(value: float | None, digits: int = 1) -> str:
    return NOTHING if value is None else f"{value:z,.{digits}f}".replace("-", MINUS)


def signed(value: float | None) -> str:
    return ("+" if value is not None and round(value, 1) > 0 else "") + number(value)


def interval(low: float | None, high: float | None) -> str:
    return "" if low is None else f"[{number(low)}, {number(high)}]"


def both(english: str, korean: str) -> str:
    """One figure per language; one alone where the other language has none."""
    return " / ".join(figure for figure in (english, korean) if figure != NOTHING) or NOTHING


def once(english: str, korean: str) -> str:
    return english if english == korean else both(english, korean)


def coverage(share: float | None) -> str:
    """Rounded down, so that 99.6% does not read as complete."""
    return NOTHING if share is None else f"{int(share + 1e-9)}%"
