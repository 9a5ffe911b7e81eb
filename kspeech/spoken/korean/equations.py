"""Whether a match stands in an equation, where `-`, `x` and brackets mean something else than in prose."""

import re

from kspeech.spoken.scan import Match, after, before

_LEFT = re.compile(r"[^가-힣,:;]*$")
_RIGHT = re.compile(r"[^가-힣,:;]*")
_OPERATOR = re.compile(r"[=+×÷^²³√*≤≥≠]|[\w)] ?[<>] ?[-\w(]")
_ASKS_FOR_A_RESULT = re.compile(
    r"[을를] 계산|의 (?:값|결과|답)|[은는] (?:얼마|몇|\?)|[은는]\?|[을를] (?:전개|인수분해|간단히)"
)
_VARIABLE = re.compile(r"(?<![A-Za-z\d])(?<!\d )[a-z](?![A-Za-z])|\d[abnxyz](?![A-Za-z])")


def _formula_around(match: Match) -> tuple[str, str]:
    """The stretch without Hangul in which the match stands, and the text after that."""
    left, right = _LEFT.search(before(match)), _RIGHT.match(after(match))
    assert left and right
    return left[0] + match[0][:100] + right[0], right.string[right.end() :]


def in_equation(match: Match) -> bool:
    formula, rest = _formula_around(match)
    return bool(_OPERATOR.search(formula) or _ASKS_FOR_A_RESULT.match(rest))


def has_variables(match: Match) -> bool:
    formula = _formula_around(match)[0]
    return bool(_OPERATOR.search(formula) and _VARIABLE.search(formula.replace(" x ", " ")))
