"""Particles whose form depends on the sound before them."""

import re

from kspeech.text.korean.hangul import split_syllable

# After a consonant, after a vowel, and what may follow within the same word.
_PARTICLES = (
    ("이", "가", ""),
    ("은", "는", ""),
    ("을", "를", ""),
    ("과", "와", "의|는|도|만|를|같이"),
    ("으로", "로", "서|써|는|도|의|만|부터|부터의|서는|서의"),
    ("이나", "나", "마"),
    ("이랑", "랑", "은|도"),
    ("이에요", "예요", ""),
)
# The copula's 이 may stay after a vowel, so it is only ever added.
_COPULA_ENDINGS = "다|라|라고|라는|라면|라서|라도|란|며|고|면|니까|지만|든|든지|야|여서|여야|였[가-힣]{1,4}"

_FORMS = {form: (closed, open_) for closed, open_, _ in _PARTICLES for form in (closed, open_)}
_EITHER = {
    written: closed
    for closed, open_, _ in _PARTICLES
    for written in (f"{closed}({open_})", f"{open_}({closed})", f"({closed}){open_}", f"({closed[0]}){open_}")
}
_ANY_FORM = "|".join(
    [*map(re.escape, _EITHER)]
    + [f"(?:{closed}|{open_})(?=(?:{more})?(?![가-힣]))" for closed, open_, more in _PARTICLES]
)
_PARTICLE = re.compile(f"(?P<particle>{_ANY_FORM})|(?:{_COPULA_ENDINGS})(?![가-힣])")
_LAST_SYLLABLE = re.compile(r"([가-힣])[^가-힣]*$")

ENDING = (
    "(?:[이가은는을를과와의에도만로나랑께쯤씩째뿐당간중인일임입다라란며고면야예였여요밖마조까부보처정짜가어]"
    "|으로|한테|하고|대로|든|니까|지만|동안|남짓|내외|내로|미만|초과|넘게|반|치|용|들|전|후|경)"
)
"""A pattern for how the particles, suffixes and copula that attach to a number or a counter begin."""
_NEW_WORD = re.compile(f"(?!{ENDING})[가-힣]")


def starts_a_word(text: str) -> bool:
    """Whether text that follows a number or symbol without a space is a word of its own, and not a particle."""
    return bool(_NEW_WORD.match(text))


def with_particle(word: str, particle: str, spoken: str | None = None) -> str:
    """`with_particle("책", "이/가")` is 책이. For a word that ends in no syllable, give its `spoken` form."""
    first, second = particle.split("/")
    closed, open_ = _FORMS.get(first) or sorted((first, second), key=lambda form: form[:1] not in ("이", "으", "아"))
    last = _LAST_SYLLABLE.search(spoken or word)
    return word + (_fitting(last[1], closed, open_) if last else open_)


def refitted_particle(syllable: str, text: str, position: int) -> tuple[str, int]:
    """The particle at `position` in the form that follows `syllable`, and where it ends. Empty if there is none."""
    match = _PARTICLE.match(text, position)
    if not match:
        return "", position
    if written := match["particle"]:
        return _fitting(syllable, *_FORMS[_EITHER.get(written, written)]), match.end()
    ending = match[0]
    with_copula = "이" + {"였": "었", "여": "어"}.get(ending[0], ending[0]) + ending[1:]
    return _fitting(syllable, with_copula, ending), match.end()


def _fitting(syllable: str, closed: str, open_: str) -> str:
    final = split_syllable(syllable)[2]
    return open_ if not final or (final == "ㄹ" and closed.startswith("으")) else closed
