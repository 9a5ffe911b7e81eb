"""One way of writing each thing, so that the rules need not know `㎞`, `３` and `\\times` as well."""

import re
import unicodedata

from kspeech.text.readings import pairs

_SAME_AS = {
    **dict.fromkeys("〜∼～", "~"),
    **dict.fromkeys("−‐‑－", "-"),
    **dict.fromkeys("ㆍ・･∙‧⋅", "·"),
    **dict.fromkeys("≦⩽", "≤"),
    **dict.fromkeys("≧⩾", "≥"),
    **dict.fromkeys("✕⨯", "×"),
    **dict.fromkeys("⁄∕", "/"),
    **dict.fromkeys("、､", ", "),
    **dict.fromkeys("。｡", ". "),
    "∶": ":",
    "⋯": "…",
    "µ": "μ",
    "º": "°",
    "˚": "°",
    "ℓ": "l",
    "㈜": "(주)",
    "￦": "₩",
}
_UNUSUAL = re.compile(
    f"[{''.join(_SAME_AS)}"
    r"\x00-\x09\x0b-\x1f\x7f-\xa0\xad¼-¾\u2000-\u200f\u2028-\u202f\u205f-\u2064℃℉⅐-⅞\u3000\u3164㍱-㍺㎀-㏟"
    r"\ufe00-\ufe0f\ufeff！-～｢｣￠-￥\U0001d400-\U0001d7ff]|[₀-₉ₐ-ₜ]+"
)
# Elsewhere this letter stands in for a middle dot.
_OLD_VOWEL = re.compile(r"(?<=[‘'])ㆍ[’']|(?<!\S)ㆍ[와는를가의] ")
# Between dollar signs, with a mark that a price would not have.
_LATEX = re.compile(
    r"\$\$?(?=[^$\n]{0,200}[\\^=_])(?!\d[\d,.]*[ 가-힣]{1,2}[가-힣a-z]{2})([^$\n가-힣]{1,200})\$\$?(?!\d)"
)
_LATEX_SYMBOLS = pairs(
    "times ×, cdot ×, div ÷, pm ±, le ≤, leq ≤, ge ≥, geq ≥, ne ≠, neq ≠, pi π, theta θ, alpha α, beta β, infty ∞, "
    "angle ∠, sin sin, cos cos, tan tan, log log, ln ln"
) | {"left": "", "right": ""}


def plain_notation(text: str) -> str:
    if "$" in text:
        text = _LATEX.sub(_without_latex, text)
    return _UNUSUAL.sub(_usual, text)


def _usual(match: re.Match[str]) -> str:
    written = match[0]
    if written == "ㆍ" and _OLD_VOWEL.match(match.string, match.start()):
        return "아래아"
    if written in _SAME_AS:
        return _SAME_AS[written]
    plain = unicodedata.normalize("NFKC", written).replace("⁄", "/").replace("∕", "/")
    if written.isspace() or written == "\u3164":
        return " "
    if unicodedata.category(written[0]) in ("Cc", "Cf", "Mn"):
        return ""
    if "㍱" <= written <= "㏟":
        return plain.replace("2", "²").replace("3", "³")
    # The spaces keep 1½ from becoming 11/2, and log₂8 from becoming log28.
    digit_follows = match.string[match.end() : match.end() + 1].isdigit()
    if "/" in plain[1:]:
        return f" {plain}{' ' * digit_follows}"
    if "₀" <= written <= "ₜ₉":
        return " " * plain[0].isalpha() + plain + " " * digit_follows
    return plain


def _without_latex(match: re.Match[str]) -> str:
    """School-level LaTeX. Any other command keeps its backslash, and so is flagged."""
    formula = re.sub(r"\\([a-z]+)", lambda command: _LATEX_SYMBOLS.get(command[1], command[0]), match[1])
    formula = re.sub(r"\^\{([^{}]*)\}", lambda power: f"^{_grouped(power[1])}", formula)
    formula = re.sub(r"\\sqrt\{([^{}]*)\}", lambda root: f"√{_grouped(root[1])}", formula)
    return re.sub(
        r"\\d?frac\{([^{}]*)\}\{([^{}]*)\}", lambda parts: f" {_grouped(parts[1])}/{_grouped(parts[2])}", formula
    )


def _grouped(term: str) -> str:
    return term if re.fullmatch(r"√?(?:\d+|\d*[a-zπ])", term) else f"({term})"
