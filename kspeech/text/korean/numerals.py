"""Korean numerals, spelled out in the Sino-Korean and the native system."""

SINO_DIGITS = "영일이삼사오육칠팔구"
SINO_PLACES = {"천": 1000, "백": 100, "십": 10}
MYRIADS = {"해": 10**20, "경": 10**16, "조": 10**12, "억": 10**8, "만": 10**4}
MAX_DIGITS = 24
"""The longest number that the myriads can name."""
MAX_NATIVE = 99
MAX_DAYS = 30

_ONES = ("", "하나", "둘", "셋", "넷", "다섯", "여섯", "일곱", "여덟", "아홉")
_ONES_BEFORE_COUNTER = ("", "한", "두", "세", "네", *_ONES[5:])
_TENS = ("", "열", "스물", "서른", "마흔", "쉰", "예순", "일흔", "여든", "아흔")
_DAYS = ("", "하루", "이틀", "사흘", "나흘", "닷새", "엿새", "이레", "여드레", "아흐레")
_WHOLE_TENS_OF_DAYS = ("", "열흘", "스무날", "서른날")
_IRREGULAR_MONTHS = {6: "유월", 10: "시월"}


def sino(number: int) -> str:
    """일, 이, 삼. A leading 10,000 is 만, as in speech, and a space follows each myriad, as in writing."""
    if number < 0:
        return f"마이너스 {sino(-number)}"
    if number < 10_000:
        return _below_myriad(number) or "영"
    if number >= 10**MAX_DIGITS:
        raise ValueError(f"Korean has no everyday name for a number of over {MAX_DIGITS} digits")
    words: list[str] = []
    for name, size in MYRIADS.items():
        count, number = divmod(number, size)
        if count:
            words.append(name if (count, name, words) == (1, "만", []) else _below_myriad(count) + name)
    return " ".join([*words, _below_myriad(number)]).rstrip()


def _below_myriad(number: int) -> str:
    word = ""
    for name, size in SINO_PLACES.items():
        count, number = divmod(number, size)
        if count:
            word += name if count == 1 else SINO_DIGITS[count] + name
    return word + SINO_DIGITS[number] if number else word


def native(number: int, *, before_counter: bool = False) -> str:
    """하나, 둘, 셋, or 한, 두, 세 before a counter. Outside 1 to 99 the Sino-Korean numeral stands in."""
    if not 1 <= number <= MAX_NATIVE:
        return sino(number)
    if before_counter and number == 20:
        return "스무"
    tens, ones = divmod(number, 10)
    return _TENS[tens] + (_ONES_BEFORE_COUNTER if before_counter else _ONES)[ones]


def ordinal(number: int) -> str:
    """첫째, 둘째, 열한째."""
    if number == 1:
        return "첫째"
    shortened = number > 10 and (number == 20 or number % 10 in (1, 2))
    return native(number, before_counter=shortened) + "째"


def days(number: int) -> str:
    """하루, 이틀, 사흘: a span of 1 to 30 days."""
    if not 1 <= number <= MAX_DAYS:
        raise ValueError(f"days have native names from 1 to {MAX_DAYS}")
    tens, ones = divmod(number, 10)
    return ("", "열", "스무")[tens] + _DAYS[ones] if ones else _WHOLE_TENS_OF_DAYS[tens]


def month(number: int) -> str:
    return _IRREGULAR_MONTHS.get(number) or f"{sino(number)}월"


def digit_by_digit(digits: str, zero: str = "공") -> str:
    """As in a phone number, or with 영 for zero as after a decimal point."""
    return "".join(SINO_DIGITS[int(digit)] if int(digit) else zero for digit in digits)


def decimal(written: str) -> str:
    """An unsigned number as it is written, such as `1,200.05`."""
    whole, point, fraction = written.replace(",", "").partition(".")
    spoken = sino(int(whole or 0)) if len(whole) <= MAX_DIGITS else digit_by_digit(whole)
    return f"{spoken} 점 {digit_by_digit(fraction, '영')}" if point else spoken
