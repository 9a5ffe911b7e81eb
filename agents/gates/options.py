"""Can the options be told apart, and does the question keep its answer to itself?"""

import re
from collections.abc import Sequence
from string import punctuation

from kspeech.records import Language
from kspeech.scorers.reading.short import find_alias
from kspeech.spoken import sound_alike, with_spoken_particle

_NAMES_THE_ANSWER = re.compile(r"(?<![가-힣])정?답(?:은|:)(?!\s*(?:무엇|뭐|어느|어떤|몇|얼마|누구))|(?i:the answer is)")
_PARTICLE_PAIRS = ("이/가", "은/는", "을/를", "과/와", "으로/로")
# The topic particle can stand in for the subject's or the object's.
_INTERCHANGEABLE = ({"은", "이"}, {"는", "가"}, {"은", "을"}, {"는", "를"})


def not_distinct(options: Sequence[str], language: Language) -> str | None:
    if repeated := [option for option in options if options.count(option) > 1]:
        return f"The option {repeated[0]} is there twice."
    if pairs := sound_alike(options, language):
        return f"These options sound alike when spoken: {pairs[0][0]} and {pairs[0][1]}. Reword one."
    return None


def leaks(question: str, answers: Sequence[str], language: Language, others: Sequence[str] = ()) -> str | None:
    """A question that also names one of the `others`, the wrong options, gives nothing away."""
    if _NAMES_THE_ANSWER.search(question):
        return "The question says what the answer is. Ask it without the answer."
    found = find_alias(question, answers, language)
    if found and not (others and find_alias(question, others, language)):
        return f"The question gives away its answer, {found}. Ask it without the answer."
    return None


def repeats_options(question: str, options: Sequence[str]) -> str | None:
    labelled = re.findall(r"(?:^|\s)\(?([A-B])[.)]\s", question)
    if labelled[:2] == ["A", "B"] or all(re.match(r"\(?[A-Z][.)] ", option) for option in options):
        return "Keep the options out of the question, and leave their letters out."
    return None


def not_a_grammar_pair(options: Sequence[str], answer: str) -> str | None:
    """One sentence twice, differing in how one word ends."""
    right, *wrong = (option.strip(punctuation).split() for option in sorted(options, key=lambda o: o != answer))
    for other in wrong:
        differing = [(ours, theirs) for ours, theirs in zip(right, other, strict=False) if ours != theirs]
        if len(other) != len(right) or len(differing) != 1 or differing[0][0][0] != differing[0][1][0]:
            return "The options must be one sentence twice, differing only in one particle or ending."
        ours, theirs = differing[0]
        for pair in _PARTICLE_PAIRS:
            for stem in {ours.removesuffix(form) for form in pair.split("/")} - {ours, ""}:
                if with_spoken_particle(stem, pair) == theirs:
                    return f"{theirs} is the correct form, not {ours}."
        if {ours[-1], theirs[-1]} in _INTERCHANGEABLE and ours[:-1] == theirs[:-1] and _fits(ours) and _fits(theirs):
            return f"Both {ours} and {theirs} are grammatical. Make the wrong option wrong."
    return None


def _fits(word: str) -> bool:
    return any(with_spoken_particle(word[:-1], pair) == word for pair in _PARTICLE_PAIRS)
