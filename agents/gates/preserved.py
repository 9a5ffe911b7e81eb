"""Did what decides the answer survive: numbers, units, negation, and the order of steps?"""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction

from kspeech.numbers import numbers_in
from kspeech.records import Language
from kspeech.text.korean.numerals import native, sino

_MONTHS = "january february march april may june july august september october november december"
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx"
_TWO = "twice double doubled doubles pair couple both second secondary binary wwii ww"
# English words that Korean may well write with digits.
_IMPLIED: dict[str, Sequence[int]] = {
    **{name: [number] for number, month in enumerate(_MONTHS.split(), 1) for name in (month, month[:3])},
    **{numeral: [number] for number, numeral in enumerate(_ROMAN.split(), 1)},
    **dict.fromkeys(_TWO.split(), (2,)),
    **dict.fromkeys(("triple", "tripled", "thrice", "tertiary", "trilogy", "cubic"), (3,)),
    "half": (2, 30, 50),
    "quarter": (4, 15, 25),
    **dict.fromkeys(("decade", "decades", "teen", "teens", "teenager", "teenagers"), (10,)),
    "dozen": (12,),
    **dict.fromkeys(("fortnight", "fortnights", "fortnightly", "biweekly"), (2, 14)),
    **dict.fromkeys(("millennium", "millennia"), (1000,)),
    **dict.fromkeys(("centuries", "centennial", "centenary"), (100,)),
    **dict.fromkeys(("week", "weekly"), (7,)),
    "noon": (12,),
    "midnight": (12,),
    "century": (100,),
    "covid": (19,),
}
# Korean words for an age or a number of days, which hold no numeral that a reader would find.
_NAMED = {
    2: "이틀",
    3: "사흘",
    4: "나흘",
    5: "닷새",
    6: "엿새",
    7: "일주일",
    10: "열흘",
    15: "보름",
    24: "하루|종일",
    60: "환갑|회갑|육순",
    70: "칠순|고희",
    80: "팔순",
    90: "구순",
    100: "백일|백세|백수연",
}
_NOT_A_QUANTITY = re.compile(
    r"\b(?:24[/x-]7(?:[/x-]365)?|20/20|50[/-]50|9[- ]to[- ]5|(?:one|1)[- ]on[- ](?:one|1))\b(?![/.]?\d)"
)
_UNITS = {
    r"miles?|mph": "마일|mph",
    r"feet|foot|ft": "피트|ft",
    r"inch(?:es)?": "인치",
    r"yards?": "야드",
    r"pounds?|lbs?": "파운드|lb|£",
    r"ounces?|oz": "온스|oz",
    r"gallons?": "갤런",
    r"acres?": "에이커",
    r"kilomet(?:er|re)s?|km": "킬로미터|km",
    r"centimet(?:er|re)s?|cm": "센티|cm",
    r"met(?:er|re)s?": r"(?<!킬로)(?<!센티)(?<!밀리)미터|\d ?m(?![a-z])",
    r"kilograms?|kg": "킬로|kg",
    r"grams?": r"(?<!킬로)그램|\d ?g(?![a-z])",
    r"lit(?:er|re)s?": r"리터|\d ?l(?![a-z])",
    r"dollars?": r"달러|\$|불",
    r"cents?": "센트",
    r"euros?": "유로|€",
    r"percent|%": "퍼센트|프로|%",
    r"degrees fahrenheit|°F": "화씨|°F|℉",
    r"hours?": "시간",
    r"minutes?": "분",
    r"seconds": "초",
    r"weeks?": "주",
    r"months?": "개월|달",
}
_SIGNS = {"$": r"달러|\$|불", "£": "파운드|£", "€": "유로|€"}
_AFTER_A_NUMBER = [(re.compile(rf"[ -]?({unit})(?![a-z])", re.IGNORECASE), korean) for unit, korean in _UNITS.items()]
_NEGATIVE = re.compile(r"(?<![^\s(=])[-−]\$?\d")
_NEGATION = re.compile(r"\b(?:not|never|except|cannot)\b(?! only)|n't\b", re.IGNORECASE)
_KOREAN_NEGATION = re.compile(
    r"않|아[니닌닙닐님]|없|못|\b안\s|제외|빼고|말고|틀린|잘못|거짓|모[르릅른]|불가|부적|무관|싫"
    # A Sino-Korean prefix negates as well: 부도체, 비금속, 무척추동물, 미성년자.
    r"|(?<![가-힣])(?:부(?:도체|정확|족|재|당|동액)|비(?:금속|생물|재생|전도|활성|자성|공식|정상|영리|효율|극성|폭력)"
    r"|무(?:척추|생물|독|해|색|취|관심|료|효)|미(?:성년|포함|완성|해당|사용)|불(?:용|연|투명|필요|포함|일치|법|변|완전))|절연"
)


def changed_numbers(text: str, source: str) -> str | None:
    """A number may pass between digits and words. "One" and ordinals in words are often not numbers at all."""
    own, theirs = numbers_in(text, "ko"), numbers_in(source, "en")
    values = {abs(number.value) for number in own} | _digit_runs(text)
    needed = (n for n in theirs if _in_digits(source, n.start, n.end) or (n.value > 1 and not n.ordinal))
    idioms = [range(*idiom.span()) for idiom in _NOT_A_QUANTITY.finditer(source)]
    needed = (n for n in needed if not any(n.start in idiom for idiom in idioms))
    lost = [source[n.start : n.end] for n in needed if abs(n.value) not in values and not _in_a_word(n.value, text)]
    if lost:
        return f"These numbers are missing or changed: {', '.join(dict.fromkeys(lost))}. Write them in digits."
    allowed = {abs(number.value) for number in theirs} | _digit_runs(source) | {Fraction(1)}
    allowed |= {Fraction(value) for word in re.findall(r"[a-z]+", source.lower()) for value in _IMPLIED.get(word, ())}
    written = (n for n in own if _in_digits(text, n.start, n.end))
    if added := [text[n.start : n.end] for n in written if abs(n.value) not in allowed]:
        return f"These numbers are not in the English: {', '.join(dict.fromkeys(added))}."
    if len(_NEGATIVE.findall(source)) > len(re.findall(r"[-−]\$?\d|마이너스|영하|음의", text)):
        return "A minus sign is missing."
    return _changed_unit(text, source, [(number.start, number.end) for number in theirs])


def lost_negation(text: str, source: str) -> str | None:
    if (negation := _NEGATION.search(source)) and not _KOREAN_NEGATION.search(text):
        return f"The negation ({negation[0]}) is missing."
    return None


def changed_order(text: str, source: str, terms: Mapping[str, Sequence[str]]) -> str | None:
    """`terms` has, for each English word that decides the answer, the Korean that may stand for it."""
    names = [english.split("|")[0] for english in terms]
    theirs = _sequence(source, [rf"\b(?:{english})\b" for english in terms])
    if _sequence(text, ["|".join(map(re.escape, korean)) for korean in terms.values()]) != theirs:
        return f"Keep these, each once and in this order: {', '.join(names[index] for index in theirs)}."
    counts = _values(source, "en")
    remaining = iter(_values(text, "ko"))
    if not all(count in remaining for count in counts):
        return f"Keep these numbers in this order: {', '.join(map(str, counts))}."
    return None


def _values(text: str, language: Language) -> list[Fraction]:
    return [number.value for number in numbers_in(text, language)]


def _sequence(text: str, patterns: Sequence[str]) -> list[int]:
    either = "|".join(f"({pattern})" for pattern in patterns)
    return [(match.lastindex or 1) - 1 for match in re.finditer(either, text, re.IGNORECASE)]


def _in_digits(text: str, start: int, end: int) -> bool:
    return any(map(str.isdigit, text[start:end]))


def _digit_runs(text: str) -> set[Fraction]:
    """Digits that stand alone, however the two languages' readers group them, as in dates and model names."""
    return {Fraction(run) for run in re.findall(r"(?<![\d,.])\d{1,30}(?![\d만억조천백]|[,.]\d| [mb]illion)", text)}


def _in_a_word(value: Fraction, text: str) -> bool:
    """Small counts turn up where no reader of numbers looks for them: 네 층, 사계절, 볼넷, 양쪽."""
    if value in _NAMED and re.search(_NAMED[int(value)], text):
        return True
    if value.denominator != 1 or not 2 <= value <= 10:
        return False
    count = int(value)
    starts = [f"{native(count, before_counter=True)} ", f"{sino(count)}(?:계절|각|중|대양|대륙|원색)"]
    starts += ["양[쪽국측손]", "한 쌍"] if count == 2 else []
    return bool(re.search(rf"(?<![가-힣])(?:{'|'.join(starts)})|{native(count)}(?:[이은을의과도]|(?![가-힣]))", text))


def _changed_unit(text: str, source: str, spans: Sequence[tuple[int, int]]) -> str | None:
    wanted = {sign: korean for sign, korean in _SIGNS.items() if re.search(rf"{re.escape(sign)}\d", source)}
    for _, end in spans:
        wanted |= {unit[1]: korean for pattern, korean in _AFTER_A_NUMBER if (unit := pattern.match(source, end))}
    lost = [unit for unit, korean in wanted.items() if not re.search(korean, text, re.IGNORECASE)]
    return f"Keep these units, without converting them: {', '.join(lost)}." if lost else None
