"""Options, gold answers and lists, in the many ways that data sets write them."""

import ast
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import pairwise
from typing import Literal

import orjson

from kspeech.errors import BadInput
from kspeech.files.tables import Row
from kspeech.records import OPTION_LABELS, Item, composed, labelled_options

MAX_QUESTION_CHARACTERS = 200_000

AnswerForm = Literal["text", "letter", "index0", "index1", "number"]
"""How a multiple-choice answer is written. A `number` counts from 1, or from 0 if the data's answers show that."""
ANSWER_FORMS: tuple[AnswerForm, ...] = ("text", "letter", "index0", "index1")
USUAL_FORMS: tuple[AnswerForm, ...] = ("text", "letter", "number")

_FORM_NAMES = {"index0": "number from 0", "index1": "number from 1"}
_LETTERS = tuple("ABCDEFGHIJ")
_DIGITS = tuple(map(str, range(1, 11)))
_CIRCLED = tuple("①②③④⑤⑥⑦⑧⑨⑩")
_SYLLABLES = tuple("가나다라마")
_LETTER_NAMES = ("에이", "비", "[씨시]", "디", "이")
_NUMBER_NAMES = ("일", "이", "삼", "사", "오")
_ORDINALS = ("첫", "(?:두|둘)", "(?:세|셋)", "(?:네|넷)", "다섯")

# Each style is its labels, and the marks around one.
_STYLES = (
    (_LETTERS, r"(?:\(#\)|\[#\]|#\)|#[.:](?!\S)|#[.:](?=[가-힣]))"),
    (_CIRCLED, "#"),
    (_DIGITS, r"(?:\(#\)|#\)|#[.:](?!\d)|# ?번[.,:]?(?!\S))"),
    (tuple("abcdefghij"), r"(?:\(#\)|#\)|#\.(?!\S))"),
    (_SYLLABLES, r"(?:\(#\)|#[.):])"),
    (_LETTER_NAMES, r"(?:\(#\)|# ?번[.,:]?|#[.,:)])"),
    (_NUMBER_NAMES, r"# ?번[.,:]?(?!\S)"),
    (_ORDINALS, r"# ?번?째[.,:]"),
    (_LETTERS, r"#(?:,| ?번[.,:]?)"),
)
_STARTS_TRIED = 6
_LIST_HEADING = re.compile(r"\b(?:options|choices|선택지|보기)\s?:", re.IGNORECASE)
_OPTIONS_HEADING = re.compile(rf"{_LIST_HEADING.pattern}\Z", re.IGNORECASE)
_REQUEST = re.compile(
    r"(?<=\s)(?:What is the answer to the above|(?:Please )?(?:[Ss]elect|[Cc]hoose) (?:one|the) "
    r"|위의? (?:객관식|문제|질문|보기)|정답[은을] |다음 중 |(?:A|에이), (?:B|비), )"
)


@dataclass(frozen=True)
class Options:
    """A question taken apart."""

    stem: str
    choices: list[str]
    after: str = ""
    """What follows the last option, such as a request for a letter."""


def split_options(text: str, count: int | None = None) -> Options | None:
    """The labelled options inside a question, on lines of their own or run together; `count` of them if given."""
    for own_lines in (True, False):
        runs = [run for style in _STYLES for run in _runs(text, _label_patterns(style, own_lines))]
        # Statements inside the question may be labelled too, but the options come last.
        for run in sorted(runs, key=lambda run: (-run[-1].start(), -len(run))):
            if count in (None, len(run)) and (options := _options(text, run, own_lines)):
                return options
    return _listed_options(text)


def _listed_options(text: str) -> Options | None:
    """Options without labels, below a heading."""
    headings = list(_LIST_HEADING.finditer(text))
    listed = text[headings[-1].end() :].strip() if headings else ""
    choices = list_of(listed, next((mark for mark in "\n|/," if mark in listed), None))
    stem = text[: headings[-1].start()].strip() if headings else ""
    return Options(stem, [choice.lstrip("-•* ") for choice in choices]) if len(choices) > 1 else None


@cache
def _label_patterns(style: tuple[tuple[str, ...], str], own_lines: bool) -> list[re.Pattern[str]]:
    labels, marks = style
    before = r"^[ \t]{0,8}(?:- )?" if own_lines else "" if labels is _CIRCLED else r"(?<![^\s,?:])"
    return [re.compile(before + marks.replace("#", label), re.MULTILINE) for label in labels]


def _runs(text: str, labels: list[re.Pattern[str]]) -> Iterator[list[re.Match[str]]]:
    for first in reversed(list(labels[0].finditer(text))[-_STARTS_TRIED:]):
        run = [first]
        for label in labels[1:]:
            if not (match := label.search(text, run[-1].end())):
                break
            run.append(match)
        if len(run) > 1:
            yield run


def _options(text: str, run: list[re.Match[str]], own_lines: bool) -> Options | None:
    choices = [text[label.end() : following.start()].strip() for label, following in pairwise(run)]
    tail = text[run[-1].end() :].strip()
    last = tail.partition("\n")[0]
    if request := _REQUEST.search(last):
        last = last[: request.start()]
    choices = [choice.strip() if own_lines else choice.strip(" ,;/") for choice in (*choices, last)]
    stem = _OPTIONS_HEADING.sub("", text[: run[0].start()].strip()).strip()
    return Options(stem, choices, tail[len(last) :].strip()) if all(choices) else None


def options_in_cell(cell: object, separator: str | None) -> list[str]:
    """From a list, a mapping of labels, either of them as text, or labelled options. Only the last may be empty."""
    if isinstance(cell, str):
        cell = parsed_literal(text := text_of(cell)) or text
    if isinstance(cell, dict):
        cell = cell.get("text") or list(cell.values())
    if not isinstance(cell, list):
        options = split_options(text := text_of(cell))
        separator = separator or ("|" if "|" in text else "\n")
        return options.choices if options and not options.stem else list_of(text, separator)
    listed = [text_of(entry.get("text") if isinstance(entry, dict) else entry) for entry in cell]
    while listed and not listed[-1]:
        listed.pop()
    return listed


def without_labels(choices: Sequence[str], *, only_letters: bool = False) -> list[str]:
    """The options without the `(A)` or `①` that every one of them starts with."""
    for style in _STYLES[: 1 if only_letters else 5]:
        labels = [label.match(choice) for label, choice in zip(_label_patterns(style, True), choices, strict=False)]
        bare = [choice[label.end() :].strip() for label, choice in zip(labels, choices, strict=False) if label]
        if len(bare) == len(choices) and all(bare):
            return bare
    return list(choices)


def with_options(question: str, choices: Sequence[str]) -> str:
    """A question as it is read aloud."""
    return f"{question}\n{labelled_options(choices)}" if choices else question


def question_of(item: Item) -> str:
    """A source item's question, without the options that follow it in its transcript."""
    return (item.transcript or "").removesuffix(with_options("", item.choices))


def text_of(cell: object) -> str:
    """A cell as text, whatever type its file gave it."""
    if isinstance(cell, dict):
        cell = orjson.dumps(cell, default=str, option=orjson.OPT_NON_STR_KEYS).decode()
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return "" if cell is None else composed(str(cell)).replace("\xa0", " ").strip()


def parsed_literal(text: str) -> object:
    """A JSON or Python literal that a cell holds as text, or None. Nothing in it is run."""
    if not text.startswith(("[", "{")) or len(text) > MAX_QUESTION_CHARACTERS:
        return None
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        pass
    # NumPy prints a list without commas, which Python would read as one joined string.
    if not re.search(r"""['"],""", text):
        text = re.sub(r"""(['"])\s+(['"])""", r"\1, \2", text)
    try:
        return ast.literal_eval(text)
    except ValueError, SyntaxError, TypeError, MemoryError, RecursionError:
        return None


def list_of(cell: object, separator: str | None = None) -> list[str]:
    """The entries of a list, of a list literal, or of text with `separator` between them."""
    if not isinstance(cell, list | tuple):
        text = text_of(cell)
        literal = parsed_literal(text)
        # A comma between digits belongs to a number.
        pattern = r"(?<!\d),|,(?!\d{3}(?!\d))" if separator == "," else re.escape(separator or "")
        cell = literal if isinstance(literal, list) else re.split(pattern, text) if separator else [text]
    return [text for text in map(text_of, cell) if text]


def yes_or_no(answer: str) -> str | None:
    word = answer.strip(" .!()").lower()
    if word in ("yes", "true", "예", "네", "참", "맞다", "맞습니다", "그렇다", "그렇습니다"):
        return "yes"
    return "no" if word in ("no", "false", "아니요", "아니오", "아뇨", "아니다", "아닙니다", "거짓") else None


@dataclass(frozen=True)
class Gold:
    """A multiple-choice row's answer as written, beside its options."""

    row: Row
    answer: str
    choices: Sequence[str]


def gold_readings(golds: Sequence[Gold], forms: Sequence[AnswerForm] = USUAL_FORMS) -> list[int | BadInput]:
    """Which option each answer means, or why that is not clear.

    The form that fits nine rows in ten decides. Failing that, each row must leave no doubt by itself.
    """
    readers = {"text": _by_text, "letter": _by_label} | {f"index{n}": partial(_by_number, n) for n in (0, 1)}
    every = {form: [read(gold.answer, gold.choices) for gold in golds] for form, read in readers.items()}
    every["number"] = every["index0" if every["index0"].count(None) < every["index1"].count(None) else "index1"]
    misses = {form: every[form].count(None) for form in forms}
    usual = [form for form in forms if misses[form] == min(misses.values()) <= len(golds) / 10]
    # Where the rest count from 1, a 0 is a mistake and not another way of counting.
    others = [form for form in forms if form in ("text", "letter")] if {"index0", "index1"} & {*usual} else forms
    positions: list[int | BadInput] = []
    for number, gold in enumerate(golds):
        by_usual, by_any = (
            {at: form for form in some if (at := every[form][number]) is not None} for some in (usual, others)
        )
        if len(meant := by_usual or by_any) == 1:
            positions.append(min(meant))
            continue
        if meant:
            either = " or ".join(f"{OPTION_LABELS[at % 26]} ({gold.choices[at]!r:.40})" for at in sorted(meant))
            named = " or ".join(meant.values())
            cure = "Write it as (A), (B), ..." if "number" in forms else f"Set `answer_format` to {named}."
            problem = f"could mean option {either}. {cure}"
        else:
            names = (_FORM_NAMES.get(form, form) for form in forms)
            kinds = "text, letter or number" if len(forms) > 2 else " or ".join(names)
            problem = f"is not the {kinds} of one of the options {list(gold.choices)!r:.300}."
        positions.append(gold.row.error(f"the answer {gold.answer!r:.100} {problem}"))
    return positions


def _plain(text: str) -> str:
    return "".join(text.casefold().split()).rstrip(".")


def _by_text(answer: str, choices: Sequence[str]) -> int | None:
    forms: tuple[Callable[[str], str], ...] = (str, _plain)
    found = (position for form in forms for position, choice in enumerate(choices) if form(choice) == form(answer))
    return next(found, None)


def _by_label(answer: str, choices: Sequence[str]) -> int | None:
    """A letter or circled number, alone or before the option's text; or a number that is marked as a label."""
    bare = answer.strip("()[].: ").upper().removesuffix("번").strip()
    marked = _DIGITS if bare != answer else ()
    for labels in (OPTION_LABELS, _CIRCLED, _SYLLABLES, _LETTER_NAMES, marked):
        for position, label in enumerate(labels[: len(choices)]):
            if re.fullmatch(label, bare):
                return position
    for style in _STYLES:
        for position, (pattern, choice) in enumerate(zip(_label_patterns(style, True), choices, strict=False)):
            if (match := pattern.match(answer)) and _plain(answer[match.end() :]) == _plain(choice):
                return position
    return None


def _by_number(first: int, answer: str, choices: Sequence[str]) -> int | None:
    position = int(answer) - first if re.fullmatch(r"[0-9]{1,2}", answer) else -1
    return position if 0 <= position < len(choices) else None
