"""Which option a reply chooses."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise, zip_longest
from typing import NamedTuple

from kspeech.records import OPTION_LABELS
from kspeech.scorers.reading.conclusion import Conclusion, Mention, conclusion
from kspeech.scorers.reading.cues import SEEKS_THE_FALSE
from kspeech.scorers.reading.labels import Label, find_labels
from kspeech.scorers.reading.options import Options, options_of, quantities_in
from kspeech.scorers.reading.yes_no import polarity, read_yes_no
from kspeech.text.korean.hangul import is_syllable
from kspeech.text.replies import MARKED, plain, without_thinking

_BARE_LETTER = re.compile(
    r"(?:[Tt]he (?:correct )?answer is |Answer: |정답은 |정답: )?[ *(\n]*([A-Z])[*).]*(?: (.+?))?[*]*(?:입니다)?[.\s]*"
)
_BESIDE = re.compile(
    rf"""[ .:,=\-–—→"'()\[\]「」{MARKED}]*(?:(?:which is|that is|i\.e\.|namely|즉|인)[ ,]*)?(?:an? |the )?["'(「]*""",
    re.I,
)
_ASKS_FOR_THE_FALSE = re.compile(
    r"\b(?:NOT|EXCEPT|(?i:incorrect|false|not (?:true|correct)))\b|(?:않은|않는|아닌|틀린|잘못된|다른|먼) ?것"
)
_ASKS_HOW_OFTEN = re.compile(r"몇 ?(?:번|회|차례)|횟수|how (?:many times|often)", re.IGNORECASE)
_ANSWERS_BY_LETTER = re.compile(r"(?:(?i:answer(?: is)?)|답은?)[:\s(]{1,4}[A-E](?![A-Za-z]| [a-z])")
_BOLD = re.compile(r"\*\*([^*\n]{1,300})\*\*")
_LIST_INDENT = re.compile(r"\n[ #>•*-]*\Z")
_ENDS_A_CLAUSE = re.compile(r" ?(?:[^\w\s]|입니다|이다|이?요|\n|\Z)")
_REMARK = re.compile(r"(?:[.:)]|(?<=[)①])| [-–—(]) ?\w")
_LONGEST_MARK = len(" (incorrect)")
_SMALLEST_VALUE_UNLIKE_A_LABEL = 10


class _Piece(NamedTuple):
    """A label or an option's text."""

    start: int
    end: int
    meaning: frozenset[int]
    """What it means by itself."""
    as_label: frozenset[int]
    as_text: frozenset[int]
    """What it can mean when a text or a label stands beside it: 2번 may be either."""
    is_label: bool
    weak: bool


def read_choice(reply: str, choices: Sequence[str], *, question: str = "", cut_off: bool = False) -> int | None:
    """The position of the chosen option, or None when the reply does not clearly choose one."""
    # Most replies are only a letter, or a letter and its option.
    bare = _BARE_LETTER.fullmatch(reply) if len(reply) < 300 else None
    if bare and (position := OPTION_LABELS.index(bare[1])) < len(choices):
        could_be_text = any(
            choice.lstrip("( ").startswith((bare[1], bare[1].lower()))
            for choice in choices
            if len(choice) < 4 or bare[2]
        )
        if bare[2] in (None, choices[position].rstrip(".")) and not could_be_text:
            return position
    chosen = read_options(reply, choices, question=question, cut_off=cut_off)
    return chosen.only if chosen else None


def read_options(
    reply: str, choices: Sequence[str], *, question: str = "", cut_off: bool = False
) -> Conclusion[int] | None:
    """The positions of all the options that the reply puts forward together."""
    options, said = options_of(tuple(choices)), without_thinking(reply)
    text = plain(said)
    exact = [place for place, option in enumerate(options.texts) if option == text]
    if len(exact) == 1 and len(text) > 1:
        return Conclusion(frozenset(exact), "stated")
    polarities = [polarity(option) for option in options.texts]
    is_yes_no = len(polarities) == 2 and set(polarities) == {True, False}
    mentions = _mentions(text, options, question, is_yes_no, cut_off)
    seeks_false = bool(_ASKS_FOR_THE_FALSE.search(question) if question else SEEKS_THE_FALSE.search(text))
    chosen = conclusion(text, mentions, cut_off=cut_off, seeks_false=seeks_false)
    if chosen is None and is_yes_no and (answer := read_yes_no(said, question=question, cut_off=cut_off)) is not None:
        return Conclusion(frozenset({polarities.index(answer)}), "given")
    if chosen is None and not cut_off and mentions and all(mention.listed for mention in mentions):
        return _the_one_in_bold(said, choices)
    return chosen


def _the_one_in_bold(reply: str, choices: Sequence[str]) -> Conclusion[int] | None:
    """Some replies repeat the list and only highlight their choice."""
    bold = _BOLD.findall(reply)
    return read_options(bold[0], choices) if len(bold) == 1 else None


def _mentions(text: str, options: Options, question: str, is_yes_no: bool, cut_off: bool) -> list[Mention[int]]:
    labels_only = options.are_labels or (options.are_numbered and bool(re.search("[①-⑳]", text)))
    pieces = list(_pieces(text, options, labels_only, bool(_ASKS_HOW_OFTEN.search(question))))
    if is_yes_no:
        # "No" is an ordinary word too. It is read here only beside a label.
        pieces = [piece if piece.is_label else piece._replace(weak=True) for piece in pieces]
    paired = list(_paired(text, pieces, labels_only))
    listed = _listed(text, paired, cut_off)
    return [
        Mention(piece.start, piece.end, piece.meaning, piece.weak, position in listed)
        for position, piece in enumerate(paired)
        if piece.is_label or not is_yes_no
    ]


def _pieces(text: str, options: Options, labels_only: bool, asks_how_often: bool) -> Iterator[_Piece]:
    """Where a label and an option's text overlap, the longer one is meant."""
    spans = {} if labels_only else options.said_in(text)
    said = {span: (places, _is_a_stray_syllable(text, *span)) for span, places in spans.items()}
    if options.values and not labels_only:
        for start, end, value in quantities_in(text):
            # 3/4 and 6/8 are one value and two options.
            places = options.with_value(value)
            places = places & said[start, end][0] or places if (start, end) in said else places
            said[start, end] = places, not (places and ((start, end) in said or _ENDS_A_CLAUSE.match(text, end)))
    labels = {(label.start, label.end): label for label in find_labels(text, len(options.texts))}
    if _ANSWERS_BY_LETTER.search(text):
        # Bare numbers are then results of the working, or values that the options hold.
        labels = {span: label for span, label in labels.items() if label.kind != "number" or span in said}
    if labels_only and any(label.kind == "position" and not label.weak for label in labels.values()):
        # Beside ② or "option 2", bare numbers and letters belong to the working.
        labels = {span: label for span, label in labels.items() if label.kind in ("position", "count")}
    reached = 0
    for span in sorted(said.keys() | labels.keys(), key=lambda span: (span[0], -span[1])):
        if span[0] < reached:
            continue
        reached = span[1]
        places, weak = said.get(span, (set(), False))
        if label := labels.get(span):
            piece = _label_piece(label, places, options, labels_only, asks_how_often)
            yield piece if piece.is_label or span not in said else piece._replace(weak=weak)
        else:
            yield _Piece(
                *span, frozenset(places if len(places) == 1 else ()), frozenset(), frozenset(places), False, weak
            )


def _is_a_stray_syllable(text: str, start: int, end: int) -> bool:
    return end - start == 1 and is_syllable(text[start]) and text[end : end + 1] == " "


def _label_piece(label: Label, said: set[int], options: Options, labels_only: bool, asks_how_often: bool) -> _Piece:
    """A label that may also be the text of the options in `said`, or their number."""
    count = len(options.texts)
    pointed = frozenset({label.position % count} if label.position < count else ())
    meaning, is_label, weak = pointed, True, label.weak
    if options.values and not labels_only and label.kind in ("number", "count"):
        said = options.with_value(Fraction(label.position + 1))
        counts_times = options.count_times or (asks_how_often and not options.have_units)
        is_a_value = said or min(options.values) < _SMALLEST_VALUE_UNLIKE_A_LABEL
        if counts_times if label.kind == "count" else is_a_value:
            meaning, is_label = frozenset(said), False
            weak = not said
    elif said and label.kind == "letter":
        meaning = pointed if pointed == said else frozenset(said if not pointed else ())
        weak = False
    elif said:
        meaning, is_label, weak = frozenset(said), False, False
    return _Piece(label.start, label.end, meaning, pointed, frozenset(said), is_label, weak)


def _paired(text: str, pieces: list[_Piece], labels_only: bool) -> Iterator[_Piece]:
    """A label and the text beside it become one piece, which means nothing if the two disagree."""
    neighbours = zip_longest(pieces, pieces[1:])
    for piece, following in neighbours:
        pair = following and _pair(text, piece, following, labels_only)
        yield pair or piece
        if pair:
            next(neighbours)


def _pair(text: str, first: _Piece, second: _Piece, labels_only: bool) -> _Piece | None:
    between = text[first.end : min(second.start, first.end + 20)]
    if second.start - first.end > len(between) or not _BESIDE.fullmatch(between):
        return None
    end = second.end + ("(" in between and text[second.end : second.end + 1] == ")")
    if labels_only:
        is_its_value = not first.weak and second.weak and "," not in between
        return first._replace(end=end) if is_its_value else None
    # Two numbers around a comma are a list, though one could be the other's label.
    is_a_list = "," in between and first.is_label == second.is_label
    agreed = first.as_label & second.as_text or first.as_text & second.as_label
    if len(agreed) == 1 and not is_a_list and between not in ("-", "–"):
        return _Piece(first.start, end, agreed, agreed, agreed, True, first.weak and second.weak and not second.as_text)
    if first.meaning == second.meaning and first.meaning and not is_a_list:
        return first._replace(end=end, weak=first.weak and second.weak)
    is_numbered = text[first.start].isdigit() and _ENDS_A_CLAUSE.match(text, second.end)
    if first.weak and between == " " and not second.weak and not is_numbered:
        return None
    heads_a_text = first.is_label or (first.as_label and between.startswith((".", ")")))
    labels_a_text = heads_a_text and not second.is_label
    labelled_after = not first.is_label and second.is_label and not second.weak and not re.search("[.,]", between)
    if not (labels_a_text or labelled_after) or (second.weak and not _ENDS_A_CLAUSE.match(text, second.end)):
        return None
    if labels_a_text and first.is_label and not first.weak and not second.as_text:
        # The number beside the label is no other option, only the reply's own result.
        return first._replace(end=end)
    return _Piece(first.start, end, frozenset(), first.as_label, frozenset(), True, first.weak and second.weak)


def _listed(text: str, pieces: list[_Piece], cut_off: bool) -> set[int]:
    """The pieces that head the lines of a list that runs through the options, or the numbered steps of an argument."""
    heads = [
        (position, piece.as_label or piece.as_text)
        for position, piece in enumerate(pieces)
        if _LIST_INDENT.search(f"\n{text[: piece.start]}" if piece.start < 8 else text[piece.start - 8 : piece.start])
        and (not piece.weak or _ENDS_A_CLAUSE.match(text, piece.end) or text[piece.end - 1] == ")")
    ]
    listed: set[int] = set()
    for (position, places), (next_position, next_places) in pairwise(heads):
        follows = any(place + 1 in next_places for place in places)
        if follows and (position in listed or 0 in places) and _are_alike(text, pieces, position, next_position):
            listed |= {position, next_position}
        elif position in listed and not next_places:
            listed.add(next_position)
    if cut_off and heads and 0 in heads[0][1] and _REMARK.match(text, pieces[heads[0][0]].end):
        # The reply may have been cut before the list's second line.
        listed.add(heads[0][0])
    return listed


def _are_alike(text: str, pieces: list[_Piece], first: int, second: int) -> bool:
    """False where one of the two is the reply's answer: a bare "A" before a line on B, or a bare "B" after one on A."""
    first_rest, second_rest = (
        text[pieces[at].end : pieces[at].end + 40].partition("\n")[0].strip(".") for at in (first, second)
    )
    first_is_bare, second_is_bare = (pieces[at].end - pieces[at].start < 4 for at in (first, second))
    start = pieces[second].start
    if text[pieces[first].start].isdigit() != text[start].isdigit() or text.endswith(("is:\n", "답:\n"), 0, start):
        return False
    if second_is_bare and not second_rest:
        return first_is_bare and not first_rest
    return first > 0 or bool(first_rest) or len(second_rest) <= (0 if first_is_bare else _LONGEST_MARK)
