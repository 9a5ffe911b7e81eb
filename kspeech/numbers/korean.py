"""Korean numbers in words, and digits with words around them.

Most Sino-Korean numerals are also ordinary words or begin one, so a short numeral counts only beside a counter or a
word of arithmetic.
"""

import re
from collections.abc import Iterator
from fractions import Fraction

from kspeech.korean import numerals
from kspeech.korean.particles import ENDING
from kspeech.numbers.digits import NUMBER, Number, digits_in
from kspeech.spoken.korean.counters import NATIVE, SINO, TWO_WAY, counter_at
from kspeech.spoken.scan import any_of

_DIGIT = "[일이삼사오육칠팔구]"
_GROUP = f"(?=[일이삼사오육칠팔구십백천])(?:{_DIGIT}?천)?(?:{_DIGIT}?백)?(?:{_DIGIT}?십)?{_DIGIT}?"
_SINO = re.compile(
    f"영|(?=[일이삼사오육칠팔구십백천만])(?:{_GROUP}경 ?)?(?:{_GROUP}조 ?)?(?:{_GROUP}억 ?)?(?:(?:{_GROUP})?만 ?)?(?:{_GROUP})?"
)
_DECIMALS = re.compile(rf" ?[점쩜] ?((?:영|{_DIGIT}){{1,30}}?)(?=이[다에고며었]|(?!영|{_DIGIT}))")
_SCALE = r"(?:[십백천][만억조]?|[만억조])(?!큼|족|약|화|[각건사상정치직])"
_SCALED = re.compile(rf"{NUMBER}(?:{_SCALE}| [백천]?[만억](?= ?[원명개달]))(?: ?{NUMBER}{_SCALE}){{0,7}}(?:(?<=[만억조천백십]) ?\d{{1,4}}(?![.,]?\d))?")
_TOKEN = re.compile(rf"{NUMBER}|[가-힣]")

_STANDING = {numerals.native(n): n for n in range(1, 100)}
_COUNTING = {numerals.native(n, before_counter=True): n for n in range(1, 100)} | {"석": 3, "넉": 4}
_ORDINALS = {numerals.ordinal(n): n for n in range(1, 100)} | {"첫 번째": 1, "첫번째": 1}
_WHOLE_WORDS = {numerals.days(n): n for n in (2, 3, 4, 5, 6, 8, 9, 10)} | {"유월": 6, "시월": 10, "보름": 15}
_NATIVE = re.compile(any_of([*_STANDING, *_COUNTING, *_ORDINALS, *_WHOLE_WORDS]))
NUMERAL = re.compile(f"{any_of([numerals.native(n, before_counter=b) for n in (*range(1, 10), *range(10, 100, 10)) for b in (True, False)])}|[영공일이삼사오육칠팔구십백천만억조첫]")
"""Every piece that a numeral is made of, wherever it stands."""

_START = re.compile("(?:(?<![가-힣\\d])|(?<=(?<![가-힣])제)|(?<=분의))[영일이삼사오육칠팔구십백천만하한둘두셋세넷네다여아열스서마쉰예첫석넉나닷엿유시보]")
_WORD_ENDS = re.compile(f"(?![가-힣])|{ENDING}")
_PARTICLE_ONLY = re.compile(
    "(?:[이가은는을를과와의에도만로씩쯤뿐]|으로|에서|에게|보다|부터|까지|밖에|이?[나랑다고며면요]|입니[다까]|이에요|예요|일|인|"
    "(?:이었|였)[가-힣]+|이?라[고는면]){0,2}(?![가-힣])"
)
# Spelled like numerals.
_ORDINARY = frozenset(
    "천사 백사 만사 만일 만이 천이 백이 이만 오만 사만 일만 이천 사천 구천 오천 구조 일조 이조 사조 삼조 백조 천조 만조 천만 만삼 "
    "백일 천일 만오 백구 천구 만구 이백 사경 구경 이경 오경 삼경 일경 십일조 구조사 이조사".split()  # noqa: SIM905
)
_NOT_AFTER_A_BARE_DIGIT = {
    "이": "분 점 번 대 장 권 편 팀 문단 자 단 부 동 수 구 세트 일 주 차 회 위 등 절 항 조 쪽 면 시기 시장 시대 시리즈 시즌 단계 단원 단위 "
    "개발 개조 페이지 프로 종 도 인 부터 패 세 평 박 승 명당",
    "일": "일 부터 시기 시장 등 수",
    "만": "세 일 년",
}
_JOINED = re.compile("(?:[일삼사오칠팔구이]월|[일이삼사오육칠팔구십백천]년|[일이삼사오육칠팔구십]층|[십백천만]원|[십백천만]명|[삼오십]분)")
_ARITHMETIC_BEFORE = re.compile("(?:더하기|빼기|곱하기|나누기|분의|마이너스|루트|영하|(?:답|값|합)은) ?$")
_ARITHMETIC_AFTER = re.compile(" ?(?:더하기|빼기|곱하기|나누기)|분의 ?[\\d일이삼사오육칠팔구십]| 대 [영일이삼사오육칠팔구십]")
_OVER = re.compile(" ?분의 ?")


def unsigned_numbers(text: str) -> Iterator[Number]:
    found: list[Number] = []
    for number in sorted([*_with_digits(text), *_in_words(text)], key=lambda number: number.start):
        if found and number.start < found[-1].end:
            continue
        if found and found[-1].value and _OVER.fullmatch(text, found[-1].end, number.start):
            below = found.pop()
            number = Number(number.value / below.value, below.start, number.end)
        found.append(number)
    return iter(found)


def _with_digits(text: str) -> Iterator[Number]:
    for number in digits_in(text):
        is_numbered = text[number.start - 1 : number.start] == "제" and not text[max(number.start - 2, 0) : number.start - 1].isalpha()
        scaled = None if is_numbered else _SCALED.match(text, number.start)
        if scaled and len(scaled[0]) < 100:
            yield _largest_falling(scaled)
        else:
            yield number._replace(ordinal=is_numbered or text.startswith(("번째", "째", " 번째"), number.end))


def _largest_falling(scaled: re.Match[str]) -> Number:
    """`2만 3천` is one number, but `2만 3만` and `1만 2개월` begin with one."""
    text, start, end = scaled.string, scaled.start(), scaled.start()
    limit = None
    for part in re.finditer(r" ?[\d.,]+ ?([가-힣]*)", scaled[0]):
        size = _value(part[0])
        if limit and size >= limit and not (part[1][-1:] in numerals.MYRIADS and text[end - 1] in numerals.SINO_PLACES):
            break
        limit, end = _value(part[1][-1:]) or 1, start + part.end()
    return Number(_value(text[start:end]), start, end)


def _value(written: str) -> Fraction:
    total, group, digit = Fraction(0), Fraction(0), Fraction(0)
    for token in _TOKEN.findall(written):
        if token in numerals.SINO_PLACES:
            group, digit = group + (digit or 1) * numerals.SINO_PLACES[token], Fraction(0)
        elif token in numerals.MYRIADS:
            total += (group + digit or 1) * numerals.MYRIADS[token]
            group = digit = Fraction(0)
        else:
            digit = Fraction(numerals.SINO_DIGITS.index(token) if token.isalpha() else token.replace(",", ""))
    return total + group + digit


def _in_words(text: str) -> Iterator[Number]:
    position = 0
    while start := _START.search(text, position):
        number = _native_at(text, start.start()) or _sino_at(text, start.start())
        position = number.end if number else start.end()
        if number:
            yield number


def _native_at(text: str, start: int) -> Number | None:
    match = _NATIVE.match(text, start)
    if not match:
        return None
    word, left, right = match[0], text[max(start - 8, 0) : start], text[match.end() : match.end() + 12]
    if word in _ORDINALS or word in _WHOLE_WORDS:
        value = _ORDINALS.get(word) or _WHOLE_WORDS[word]
        return Number(Fraction(value), *match.span(), word in _ORDINALS) if _WORD_ENDS.match(right) else None
    counter = counter_at(f" {right.lstrip(' ')}") or (counter_at(right.lstrip(" ")) if _ends_after_counter(right) else None)
    if word in _COUNTING and counter and _counts(word, counter.word, left, right):
        return Number(Fraction(_COUNTING[word]), *match.span(), counter.word == "번째")
    if word == "두" and re.match(" [가-힣]", right):
        return Number(Fraction(2), *match.span())
    if word not in _STANDING or not _PARTICLE_ONLY.match(right) or re.match(" (?:수|것|때|곳|필요)", right):
        return None
    is_ambiguous = word in ("열", "쉰") and not _stands_alone(text, start, right)
    return None if is_ambiguous else Number(Fraction(_STANDING[word]), *match.span())


def _ends_after_counter(right: str) -> bool:
    counter = counter_at(right.lstrip(" "))
    return bool(counter and _PARTICLE_ONLY.match(right.lstrip(" "), counter.end))


def _counts(word: str, counter: str, left: str, right: str) -> bool:
    if counter not in NATIVE and counter not in TWO_WAY:
        return False
    if right[0] != " " and len(word) == 1:
        # 한편, 세대, 세상, 열대 and their like are words of their own.
        return _ends_after_counter(right) and (counter in "개명살번" or counter in ("시간", "마리", "가지", "번째", "사람")) and word + counter != "열개"
    # In 공부를 한 사람, 한 is a verb.
    is_verb = word == "한" and counter in ("사람", "분", "해", "말", "가족", "나라", "곳", "경기", "게임") and re.search("[을를게야] $", left)
    return not is_verb and not (word == "네" and counter in ("말", "방", "가족", "입", "발"))


def _sino_at(text: str, start: int) -> Number | None:
    match = _SINO.match(text, start)
    longest = match[0].rstrip() if match else ""
    left = text[max(start - 8, 0) : start]
    for length in range(len(longest), 0, -1):
        word, end = longest[:length], start + length
        right = text[end : end + 12]
        # In 이십이다 and 십이에요 the last 이 is the copula.
        if word[-1] in " 경" or (length > 1 and word[-1] == "이" and re.match("[다고며었]|에요", right)):
            continue
        if decimals := _DECIMALS.match(text, end):
            digits = "".join(str(numerals.SINO_DIGITS.index(digit)) for digit in decimals[1])
            rest = text[decimals.end() : decimals.end() + 12]
            if (counter_at(rest) or _PARTICLE_ONLY.match(rest)) and (word, decimals[1]) != ("이", "이"):
                return Number(_value(word) + Fraction(f"0.{digits}"), start, decimals.end())
        if _is_sino_number(word, left, right) or (length == len(longest) and _stands_alone(text, start, right)):
            return Number(_value(word), start, end, left.endswith("제") or right.lstrip().startswith("번째"))
    return None


def _is_sino_number(word: str, left: str, right: str) -> bool:
    counter = counter_at(right) or (counter_at(right[1:]) if right[:1] == " " and _ends_after_counter(right) else None)
    if _ARITHMETIC_AFTER.match(right) or (_ARITHMETIC_BEFORE.search(left) and _PARTICLE_ONLY.match(right) and not (word == "이" and right[:1] == " " and left.endswith("은 "))):
        return True
    if len(word) > 1 and word not in _ORDINARY:
        return bool(_PARTICLE_ONLY.match(right) or (counter and _ends_after_counter(right)) or right.startswith("여") or (counter and len(word) > 2))
    if not counter or not (_ends_after_counter(right) or right[0] == " "):
        return word in "삼칠팔육십" and bool(re.match("입니다|이다|이에요", right))
    if len(word) > 1:
        return right[0] == " " or counter.word in ("원", "명", "년", "개", "달러")
    if counter.word in _NOT_AFTER_A_BARE_DIGIT.get(word, "").split() and not left.endswith("제"):
        return False
    takes_sino = counter.word in SINO or counter.word in TWO_WAY or word in "영백천만"
    return takes_sino and (right[0] == " " or bool(_JOINED.match(word + right)) or counter.word in ("개월", "학년", "퍼센트", "학기"))


def _stands_alone(text: str, start: int, right: str) -> bool:
    """The numeral is the whole text, as in a short answer."""
    return start <= 2 and len(text) < 40 and not text[:start].strip(" \"'(") and bool(re.fullmatch(r"(?:입니다|이?요|이에요|예요)?\W*", right))
