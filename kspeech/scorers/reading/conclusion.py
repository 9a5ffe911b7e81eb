"""Which of the answers that a reply mentions it settles on. Every reader with a closed set of answers uses this."""

import re
from bisect import bisect_left
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from kspeech.scorers.reading.cues import CORRECTION, NEIGHBOUR, Role, announced, is_settled, role_of

_CONTEXT_CHARACTERS = 110
_MOST_SENTENCES_OF_A_PLAIN_REPLY = 3
_LONGEST_LEAD_IN = len(". The correct answer is ")
_FILLER = r"""[\s,.;:?"'()\[\]…☞]"""
_OR = re.compile(
    rf"(?:입니다|이에요|예요|이다|이?요)?{_FILLER}*"
    r"(?:[/~]|(?<!\s)[-–](?!\s)|(?:(?:and/)?or|to|through)\b"
    r"|부터|또는|혹은|아니면|내지|이?거나|이?나 |일 ?수도 있(?:고|으며)|인지|어쩌면"
    r"|(?:but )?(?:maybe|perhaps|possibly)\b)"
    rf"(?:{_FILLER}|maybe|perhaps|possibly|else|even|it (?:could|might|may)(?: also)? be|it's|an? |the |아마도?"
    rf"|어쩌면|아니면)*",
    re.IGNORECASE,
)
_AND = re.compile(r"""[ "')\]]*(?:,? ?(?:and|nor|&|및|그리고)|[와과도]|이?랑|하고|[,·ㆍ+])?[ "'(\[☞]*""", re.IGNORECASE)
_LEFT_OPEN = re.compile(r"[ ,]*(?:or|and|또는|혹은|아니면)\W*\Z", re.IGNORECASE)
_NO_ANSWER = re.compile(
    r"\bnone of (?:the|these|them)\b|\bno (?:correct|right|valid) (?:answer|option)|\bneither(?: is|\.| of| option)"
    r"|정답[은이]? ?없|(?:보기|선택지)(?:에는?| 중에?는?) (?:답이 )?없",
    re.IGNORECASE,
)
_NEXT_QUESTION = re.compile(r"\n(?:question|q|질문|문제)[ \d]*[:.(]", re.IGNORECASE)
_LINE_START = re.compile(r"""(?:\A|\n)[ "'(\[#>→☞✅-]*\Z""")
_LINE_END = re.compile(r"""[ "')\]]*(?:입니다|이?에요|예요)?[.!]?(?:\n|\Z)""")
_SENTENCE_END = re.compile(r"""(?:[.!?]["')\]]*\s|\n)(?=[^\n]{0,8}\w)""")
_FINISHED = re.compile(r"[^\w\s,:;(/-]|[다요죠음임함]")
_REMARK_START = re.compile(
    r"[.,:;(\-–—→]|\b(?:so|this|it|which)\b|(?:므로|서|니까|때문에|이것[이은]|이는) |(?=[✓✔✅✗✘❌])", re.I
)
_DISMISSED = Role.RULED_OUT | Role.SUPPOSED | Role.CALLED_FALSE
_VERDICTS = Role.STATED | Role.CALLED_TRUE | Role.CALLED_FALSE | Role.RULED_OUT


@dataclass(frozen=True, slots=True)
class Mention[Value: Hashable]:
    start: int
    end: int
    values: frozenset[Value]
    """Empty when it is unclear what is meant."""
    weak: bool = False
    """It could be an ordinary word or number, so it counts only where it is given as the answer."""
    listed: bool = False
    """It heads a line in a list of the options."""
    role: Role = Role.NONE


@dataclass(frozen=True, slots=True)
class Conclusion[Value: Hashable]:
    values: frozenset[Value]
    """Empty when the reply hedges or contradicts itself."""
    basis: Literal["stated", "given", "mentioned"]

    @property
    def only(self) -> Value | None:
        return next(iter(self.values)) if len(self.values) == 1 else None


type Group = Mention[Any]
"""One mention, or several that are joined."""


def conclusion[Value: Hashable](
    text: str, mentions: Sequence[Mention[Value]], *, cut_off: bool = False, seeks_false: bool = False
) -> Conclusion[Value] | None:
    """None when the reply puts no answer forward. `seeks_false`: the question asks which statement is wrong.

    The firmest commitment decides: a last line that is only an answer, then the last one called the answer, then
    what the wording implies.
    """
    joined = _joined(text, mentions)
    closing = joined[-1:] if joined and not cut_off and _is_the_closing_line(text, joined) else []
    # After a colon it may be something else, such as an option to avoid.
    if closing and text[text.rfind("\n") - 1] != ":":
        return Conclusion(closing[0].values, "stated")
    groups = _weighed(text, joined)
    if seeks_false:
        groups = _turned_round(groups)
    standing = [group for group in groups if _stands(group)]
    if not standing:
        return None
    stated = [group for group in standing if Role.STATED in group.role]
    stated = [group for group in stated if Role.CONDITIONAL not in group.role] or ([] if cut_off else stated)
    opening = [group for group in standing[:1] if Role.ALONE in group.role and "\n" not in text[: group.start]]
    if cut_off:
        verdicts = [group for group in stated if not group.listed] or [
            group for group in opening if group.start < _LONGEST_LEAD_IN
        ]
        if not verdicts or not is_settled(text, verdicts[-1].start, verdicts[-1].end):
            return Conclusion(frozenset(), "mentioned")
        return Conclusion(_last_word(text, verdicts, groups), "stated")
    if stated:
        return Conclusion(_last_word(text, stated, groups), "stated")
    if closing and standing[-1].start == closing[0].start:
        return Conclusion(closing[0].values, "stated")
    return _implied(text, opening, standing, groups)


def _is_the_closing_line(text: str, groups: list[Group]) -> bool:
    """An answer by itself after the working, and not the end of a list."""
    last = groups[-1]
    line = text.rfind("\n")
    if last.listed or not 0 < line < last.start or not _fills_a_line(text, last):
        return False
    return not any(
        above.end > line - 3 and not above.listed and above.values != last.values and _fills_a_line(text, above)
        for above in groups[-2:-1]
    )


def _fills_a_line(text: str, group: Group) -> bool:
    return bool(_LINE_END.match(text, group.end) and _LINE_START.search(text, max(group.start - 8, 0), group.start))


def _weighed(text: str, joined: list[Group]) -> list[Group]:
    groups = list(_with_roles(text, joined))
    meant = [group for group in groups if not group.weak or group.listed or group.role & (_VERDICTS | Role.ALONE)]
    if len(meant) < len(groups):
        # Ordinary words and numbers were hiding part of their neighbours' context.
        groups = list(_with_roles(text, meant))
    return [replace(group, role=_verdict_on_line(text, group.end)) if group.listed else group for group in groups]


def _implied(text: str, opening: list[Group], standing: list[Group], groups: list[Group]) -> Conclusion[Any]:
    """What a reply settles on that calls nothing the answer."""
    ends = [end.end() for end in _SENTENCE_END.finditer(text)] or [0]
    last_words = [group for group in groups if group.start >= ends[-1]]
    concluded = [
        group for group in standing if Role.FINAL in group.role and (Role.CLOSED in group.role or last_words == [group])
    ][-1:]
    # The reply may say that no answer fits, or give one that is none of those mentioned.
    claims = filter(None, [*_NO_ANSWER.finditer(text), None if opening else announced(text)])
    settled_at = concluded[0].start if concluded else -1
    if any(claim.start() > settled_at and not _holds_a_mention(claim, groups) for claim in claims):
        return Conclusion(frozenset(), "mentioned")
    lines = [group for group in standing if _fills_a_line(text, group) and not group.weak]
    called_true = [group for group in standing if Role.CALLED_TRUE in group.role]
    # Naming an option does not choose it in the midst of long working, or in a reply that breaks off.
    breaks_off = ends[-1] and not _FINISHED.match(text[-1]) and groups[-1].end < len(text)
    is_in_passing = len(ends) > _MOST_SENTENCES_OF_A_PLAIN_REPLY and not any(
        group.start < ends[0] or group.start >= ends[-1] or Role.PREDICATE in group.role for group in standing
    )
    if (breaks_off or is_in_passing) and not (opening or concluded or called_true or lines):
        return Conclusion(frozenset(), "mentioned")
    alone = [group for group in standing if Role.ALONE in group.role]
    if given := [*opening, *concluded] or called_true or lines or alone:
        if given is called_true and all(group.values for group in given):
            return Conclusion(frozenset().union(*(group.values for group in given)), "given")
        is_firm = concluded or given[0] in lines
        values = _agreed([*given, *lines, *([] if is_firm else called_true)])
        return Conclusion(frozenset() if _taken_back(text, given[-1], groups) else values, "given")
    supposed = any(group.role & (Role.SUPPOSED | Role.ASIDE) for group in groups)
    main = [group for group in standing if Role.ASIDE not in group.role] or standing
    if supposed and len(groups) > 1 and all(Role.ALSO in group.role for group in main):
        return Conclusion(frozenset(), "mentioned")
    return Conclusion(_agreed([group for group in main if Role.PREDICATE in group.role] or main), "mentioned")


def _holds_a_mention(match: re.Match[str], groups: list[Group]) -> bool:
    before = bisect_left(groups, match.end(), key=lambda group: group.start)
    return before > 0 and groups[before - 1].end > match.start()


def _agreed(groups: Iterable[Group]) -> frozenset[Any]:
    distinct = {group.values for group in groups}
    return distinct.pop() if len(distinct) == 1 else frozenset()


def _last_word(text: str, stated: list[Group], groups: list[Group]) -> frozenset[Any]:
    last = stated[-1]
    if rival := next((group for group in reversed(stated) if group.values != last.values), None):
        # A change of mind has a reason. Two answers side by side, or one to a further question, are not one.
        has_reason = last.start - rival.end > _LONGEST_LEAD_IN or CORRECTION.search(text, rival.end, last.start)
        if not (has_reason or Role.FINAL in last.role) or _NEXT_QUESTION.search(text, rival.end, last.start):
            return frozenset()
    later = [group for group in groups if group.start > last.start and _stands(group) and group.values != last.values]
    correction = CORRECTION.search(text, last.end) if later else None
    if revised := [
        group for group in later if correction and group.start > correction.start() and _is_put_forward(group)
    ]:
        return revised[-1].values
    if any(Role.ALSO | Role.CALLED_TRUE in group.role for group in later) or _taken_back(text, last, groups):
        return frozenset()
    return last.values


def _is_put_forward(group: Group) -> bool:
    return bool(group.role & (Role.PREDICATE | Role.ALONE | Role.CALLED_TRUE)) or Role.FINAL | Role.CLOSED in group.role


def _taken_back(text: str, answer: Group, groups: list[Group]) -> bool:
    if _LEFT_OPEN.match(text, answer.end):
        return True
    correction = CORRECTION.search(text, answer.end)
    later = [group for group in groups if correction and group.start > correction.start()]
    return any(group.values == answer.values and group.role & (Role.RULED_OUT | Role.CALLED_FALSE) for group in later)


def _stands(group: Group) -> bool:
    if group.role & _DISMISSED:
        return False
    if group.listed:
        return bool(group.role & (Role.STATED | Role.CALLED_TRUE))
    return not group.weak or bool(group.role & (Role.ALONE | Role.CALLED_TRUE | Role.STATED))


def _turned_round(groups: list[Group]) -> list[Group]:
    """Where the false statement is sought, calling one false chooses it. A lone "B is correct" still means B."""
    truth = Role.CALLED_TRUE | Role.CALLED_FALSE
    weighed = [group for group in groups if group.role & truth and Role.STATED not in group.role]
    if len(weighed) == 1 and Role.CALLED_TRUE in weighed[0].role and len(weighed[0].values) == 1:
        return groups
    turned = {group.start: replace(group, role=(group.role ^ truth) & ~Role.RULED_OUT) for group in weighed}
    return [turned.get(group.start, group) for group in groups]


def _verdict_on_line(text: str, start: int) -> Role:
    """What the rest of an option's line, in a list that goes through the options, says of it."""
    line = text[start : start + 3 * _CONTEXT_CHARACTERS].partition("\n")[0] + "\n"
    remarks = [line[mark.end() :].lstrip() for mark in _REMARK_START.finditer(line)]
    # The last remark is the line's conclusion. A dash or a particle makes it read as if it followed the option.
    contexts = (lead + remark for remark in reversed(remarks) for lead in (" ", " - ", "이 ", "("))
    roles = (_verdict(context) for context in (line, *contexts))
    return next(filter(None, roles), Role.NONE)


def _verdict(after: str) -> Role:
    role = role_of(NEIGHBOUR, after) & _VERDICTS
    return role if role & (Role.STATED | Role.CALLED_TRUE | Role.CALLED_FALSE) or "오답" in after[:8] else Role.NONE


def _contexts(text: str, mentions: Sequence[Group]) -> Iterator[tuple[str, str]]:
    for position, mention in enumerate(mentions):
        left = mentions[position - 1].end if position else 0
        right = mentions[position + 1].start if position + 1 < len(mentions) else len(text)
        before = (NEIGHBOUR if position else "\n") + text[
            max(left, mention.start - _CONTEXT_CHARACTERS - 1) : mention.start
        ]
        after = text[mention.end : min(right, mention.end + _CONTEXT_CHARACTERS)]
        yield before[-_CONTEXT_CHARACTERS:], after + ("\n" if right == len(text) else NEIGHBOUR)


def _with_roles(text: str, groups: Sequence[Group]) -> Iterator[Group]:
    for group, (before, after) in zip(groups, _contexts(text, groups), strict=True):
        is_a_word = group.weak and not role_of(NEIGHBOUR, after) & (_VERDICTS | Role.CLOSED)
        yield replace(group, role=Role.NONE if is_a_word else role_of(before, after))


def _joined(text: str, mentions: Sequence[Group]) -> list[Group]:
    """Mentions joined by "and" become one with all their values, and those joined by "or" one with none."""
    groups: list[Group] = []
    contexts, between = list(_contexts(text, mentions)), ""
    for position, mention in enumerate(mentions):
        last = groups[-1] if groups else None
        previous, between = between, text[last.end : mention.start] if last else ""
        # "And" comes before the last member of a list.
        is_past_the_list = between == ", " and previous.endswith(" and ")
        is_apart = len(between) > _CONTEXT_CHARACTERS // 2 or is_past_the_list
        if not last or last.listed or mention.listed or is_apart or (between == " " and last.weak and not mention.weak):
            groups.append(mention)
        elif _OR.fullmatch(between):
            groups[-1] = _merged(last, mention, last.values if last.values == mention.values else frozenset())
        elif _AND.fullmatch(between) and not _are_two_clauses(
            contexts[position - 1][0], between, contexts[position][1], mention
        ):
            both = last.values | mention.values if last.values and mention.values else frozenset()
            groups[-1] = _merged(last, mention, both)
        else:
            groups.append(mention)
    return groups


def _merged(first: Group, second: Group, values: frozenset[Any]) -> Group:
    return Mention(first.start, second.end, values, first.weak and second.weak)


def _are_two_clauses(before: str, between: str, after: str, second: Group) -> bool:
    """As in "the answer is B, A is wrong" or "not A, B", where the comma lists nothing."""
    left, right = role_of(before, NEIGHBOUR), role_of(NEIGHBOUR, after)
    if second.weak and not (Role.CLOSED in right or right & _VERDICTS or after.strip(" ,") == NEIGHBOUR):
        return True
    if Role.STATED in left and right & (Role.CALLED_FALSE | Role.RULED_OUT):
        return True
    goes_on = after.lstrip(" ,").startswith((NEIGHBOUR, "or ", "nor "))
    return Role.RULED_OUT in left and between.strip() == "," and not goes_on
