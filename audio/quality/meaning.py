"""Differences too small to show in an error rate that still change the question: numbers, negations, options."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from rapidfuzz import fuzz

from kspeech.audio.quality.comparison import Change, Comparison, Side
from kspeech.error_rates import words_of
from kspeech.numbers import numbers_in
from kspeech.numbers.english import CARDINALS, ORDINALS
from kspeech.numbers.korean_words import NUMERAL
from kspeech.records import OPTION_LABELS, Language

_PART_OF_A_NUMBER: dict[Language, re.Pattern[str]] = {
    "ko": re.compile(f"{NUMERAL}|점|마이너스|영하"),
    "en": re.compile(rf"\b(?:{'|'.join([*CARDINALS, *ORDINALS])}|point|minus|negative|half|quarter|oh)s?\b"),
}
_NEGATION: dict[Language, re.Pattern[str]] = {
    "ko": re.compile(
        r"(?<![가-힣])안(?=[ 되돼된될됩됐하해했한합좋가갔갑먹왔와오옵맞]|보[이여였입]|나[와왔오])"
        r"|않|(?<![잘연])못|없"
        r"|아(?=[니닌닙닐님냐녜뇨])|(?<=지)[말마]|(?<=지 )(?:말|마(?=세|십|라|시오|요| |$))"
    ),
    "en": re.compile(
        r"\b(?:not?|never|none|nothing|nobody|nowhere|neither|nor|cannot|without|except"
        r"|(?:is|are|was|were|do|does|did|has|have|had|ca|could|wo|would|should|must|need|ai)nt)\b"
    ),
}
_NEGATIVE_PREFIXES: dict[Language, tuple[str, ...]] = {
    "ko": ("불", "부", "비", "무", "미"),
    "en": ("un", "in", "im", "il", "ir", "dis", "non"),
}
_MOST_BETWEEN_READINGS = 0.3
_LEAST_OF_AN_OPTION = 40
"""Per cent of its sounds."""


def changes_of_meaning(comparison: Comparison, options: Sequence[str]) -> list[str]:
    return [*_changed_numbers(comparison), *_changed_negations(comparison), *_missing_options(comparison, options)]


def is_a_reading_of(text: str, spoken: str, language: Language) -> bool:
    """Whether a spoken form differs from a text only as one reader's might from another's."""
    comparison = Comparison(text, spoken, language)
    return comparison.error_rate < _MOST_BETWEEN_READINGS and not changes_of_meaning(comparison, ())


def _changed_numbers(comparison: Comparison) -> Iterator[str]:
    """Both the values and the sounds must differ: 이 분 written as `2분` is only Whisper's spelling."""
    sides = (comparison.expected, comparison.heard)
    expected, heard = (numbers_in(side.written, comparison.language) for side in sides)
    if [number.value for number in expected] == [number.value for number in heard]:
        return
    in_expected, in_heard = (side.places(_PART_OF_A_NUMBER[comparison.language]) for side in sides)
    if not any(in_expected.intersection(c.expected) or in_heard.intersection(c.heard) for c in comparison.changes):
        return
    quoted = []
    for side, own, other in ((sides[0], expected, heard), (sides[1], heard, expected)):
        surplus = Counter(number.value for number in own) - Counter(number.value for number in other)
        quoted.append(", ".join([side.written[n.start : n.end] for n in own if n.value in surplus][:5]))
    detail = f"expected {quoted[0] or 'none'}, heard {quoted[1] or 'none'}" if any(quoted) else "the order differs"
    yield f"changed number: {detail}"


def _changed_negations(comparison: Comparison) -> Iterator[str]:
    expected, heard = comparison.expected, comparison.heard
    in_expected, in_heard = (side.places(_NEGATION[comparison.language]) for side in (expected, heard))
    for change in comparison.changes:
        lost, added = _count_near(in_expected, change.expected), _count_near(in_heard, change.heard)
        swapped = Change(change.heard, change.expected)
        if (lost > added and in_expected.intersection(change.expected)) or _lost_prefix(change, expected, heard):
            yield f"lost negation: in '{expected.quoted(change.expected.start - 2, change.expected.stop + 2)}'"
        elif (added > lost and in_heard.intersection(change.heard)) or _lost_prefix(swapped, heard, expected):
            yield f"added negation: in '{heard.quoted(change.heard.start - 2, change.heard.stop + 2)}'"


def _count_near(places: set[int], tokens: range) -> int:
    return len(places.intersection(range(tokens.start - 1, tokens.stop + 1)))


def _lost_prefix(change: Change, side: Side, other: Side) -> bool:
    """불가능 heard as 가능, or `impossible` as `possible`."""
    said = side.quoted(change.expected.start, change.expected.stop).replace(" ", "")
    instead = other.quoted(change.heard.start, change.heard.stop).replace(" ", "")
    prefixes = _NEGATIVE_PREFIXES[side.language]
    if side.language == "en":
        return len(instead) > 3 and len(change.expected) == 1 and any(said == prefix + instead for prefix in prefixes)
    starts_word = side.places(re.compile(f"(?<![가-힣])[{''.join(prefixes)}](?=[가-힣]{{2}})"))
    at = next((token for token in change.expected if token in starts_word), None)
    return at is not None and said[: at - change.expected.start] + said[at - change.expected.start + 1 :] == instead


def _missing_options(comparison: Comparison, options: Sequence[str]) -> Iterator[str]:
    """An option is missing if the transcript fits the text better without it, or has nothing that sounds like it."""
    heard = "".join(comparison.heard.sounds)
    labelled = list(zip(OPTION_LABELS, options, _places_of(options, comparison.expected), strict=False))
    gains = [_gain_without(comparison, label, tokens) for label, _, tokens in labelled]
    # Leaving out the neighbour of a missing option helps a little too.
    least_gain = min(max(gains, default=0), 0.9)
    for (label, option, tokens), gain in zip(labelled, gains, strict=True):
        sounds = "".join(comparison.expected.sounds[tokens.start : tokens.stop])
        if 0 < gain >= least_gain or (sounds and fuzz.partial_ratio(sounds, heard) < _LEAST_OF_AN_OPTION):
            yield f"missing option: {label} ({option:.40})"


def _gain_without(comparison: Comparison, label: str, tokens: range) -> float:
    """The errors that go away with an option, or with it and its label, for each of its sounds."""
    if not tokens:
        return 0
    label_tokens = len(Side(label, words_of(label, comparison.language), comparison.language).tokens)
    return max(
        (comparison.errors - comparison.errors_without(start, tokens.stop))
        / sum(map(len, comparison.expected.sounds[start : tokens.stop]))
        for start in (tokens.start, max(tokens.start - label_tokens, 0))
    )


def _places_of(options: Sequence[str], text: Side) -> list[range]:
    """Where each option stands in the text, sought from the end, since the question may use the same words."""
    places, end = [], len(text.tokens)
    for option in reversed(options):
        wanted = Side(option, words_of(option, text.language), text.language).tokens
        starts = range(end - len(wanted), -1, -1)
        # In its sentence an option may be read a little differently, as with another counter.
        start = max(starts, key=lambda at: fuzz.ratio(wanted, text.tokens[at : at + len(wanted)]), default=None)
        places.append(range(0) if start is None else range(start, start + len(wanted)))
        end = end if start is None else start
    return places[::-1]
