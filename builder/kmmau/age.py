"""How old is the speaker? Both languages get the same bands, and every band the same mix of genders."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, combinations, islice, pairwise

from kspeech.builder.corpora import Utterance
from kspeech.builder.corpora.labels import AGE_BANDS
from kspeech.builder.kmmau.gender import GENDERS
from kspeech.builder.kmmau.question import Exhausted, Question, Round, TaskInput
from kspeech.builder.kmmau.sampling import one_of_each, rounds_possible, voice_of
from kspeech.builder.kmmau.wording import Wording, wording_of
from kspeech.records import AgeBand, Gender, Language

type Band = tuple[AgeBand, ...]
"""Neighbouring decades that make one option."""
type Cells = Mapping[tuple[Gender, AgeBand], Sequence[Utterance]]

# Where to cut the decades into bands. Among equals the first wins: wide bands are the easiest to hear.
_CUTS = [(2, 4), *combinations(range(1, len(AGE_BANDS)), 2), (3,), (2,), (4,), (1,), (5,)]
_PLENTY_OF_SPEAKERS = 8


@dataclass(frozen=True)
class _Scheme:
    bands: Sequence[Band]
    rounds: dict[Gender, int]
    """What every band of every language can give, for the genders that all of them have."""
    speakers: int
    """In the poorest band."""

    @property
    def merit(self) -> tuple[int, ...]:
        return min(self.speakers, 2), len(self.bands), min(self.speakers, _PLENTY_OF_SPEAKERS)


def generate(inputs: Mapping[Language, TaskInput]) -> Mapping[Language, Iterator[Round]]:
    cells = {language: _cells(given) for language, given in inputs.items()}
    able = {language: each for language, each in cells.items() if _best_scheme([each]).rounds}
    made = {language: _ended([], _why_not(given)) for language, given in inputs.items()}
    if len(able) > 1 and not _best_scheme(list(able.values())).rounds:
        del able["en"]
        made["en"] = _ended([], "it shares no two age bands with the Korean corpus in which gender can be matched")
    if able:
        made |= _matched(_best_scheme(list(able.values())), able, inputs)
    return made


def _cells(given: TaskInput) -> Cells:
    cells = defaultdict(list)
    for each in given.utterances:
        if each.gender and each.age and given.wording.keeps_secret(each.text):
            cells[each.gender, each.age].append(each)
    return cells


def _why_not(given: TaskInput) -> str:
    if not any(each.age for each in given.utterances):
        return "the corpus has no age labels"
    if not any(each.age and each.gender for each in given.utterances):
        return "the speakers with an age have no gender label, so gender cannot be matched across age bands"
    return "no gender has usable clips in two age bands, so a voice's gender could tell its age"


def _best_scheme(languages: Sequence[Cells]) -> _Scheme:
    clips = [{cell: Counter(map(voice_of, found)) for cell, found in cells.items()} for cells in languages]

    def scheme(cuts: Sequence[int]) -> _Scheme:
        bands = [AGE_BANDS[first:last] for first, last in pairwise([0, *cuts, len(AGE_BANDS)])]
        speakers = {
            gender: [
                sum((counts.get((gender, decade), Counter()) for decade in band), Counter[str]())
                for counts in clips
                for band in bands
            ]
            for gender in GENDERS
        }
        rounds = {gender: min(map(rounds_possible, found)) for gender, found in speakers.items() if all(found)}
        in_band = [sum(map(len, found)) for found in zip(*(speakers[gender] for gender in rounds), strict=True)]
        return _Scheme(bands, rounds, min(in_band, default=0))

    return max(map(scheme, _CUTS), key=lambda each: each.merit)


def _matched(
    scheme: _Scheme, cells: Mapping[Language, Cells], inputs: Mapping[Language, TaskInput]
) -> dict[Language, Iterator[Round]]:
    """A round is of one gender. With two, both languages get the same rounds, so that their mix is the same."""
    rounds = {
        gender: {language: _rounds(scheme.bands, gender, cells[language], inputs[language]) for language in cells}
        for gender in scheme.rounds
    }
    first = inputs[next(iter(cells))]
    if len(rounds) == 1:
        (gender,) = rounds
        first.notes.append(f"age: only {gender} speakers are used, since only they are found in every band.")
        return rounds[gender]
    together = list(islice(_in_step(rounds), min(max(first.limit // len(scheme.bands), 1), len(first.utterances))))
    reason = "every band, in both languages, needs the same number of clips of each gender, and one has no more"
    return {language: _ended([each[place] for each in together], reason) for place, language in enumerate(cells)}


def _in_step(rounds: Mapping[Gender, Mapping[Language, Iterator[Round]]]) -> Iterator[list[Round]]:
    """The next round in every language, by turns of the genders that have any left."""
    left = list(rounds)
    while left:
        gender = left.pop(0)
        with suppress(Exhausted):
            yield [next(each) for each in rounds[gender].values()]
            left.append(gender)


def _rounds(bands: Sequence[Band], gender: Gender, cells: Cells, given: TaskInput) -> Iterator[Round]:
    choices = [_option(band, given.wording) for band in bands]
    classes = {
        _option(band, wording_of("age", "en")): list(chain(*(cells.get((gender, decade), ()) for decade in band)))
        for band in bands
    }
    for utterances in one_of_each(classes, given):
        yield [
            Question([each], given.wording.prompt, choices, answer, label)
            for each, answer, label in zip(utterances, choices, classes, strict=True)
        ]


def _option(band: Band, wording: Wording) -> str:
    first, last = wording.options[band[0]], wording.options[band[-1]]
    if band[-1] == AGE_BANDS[-1]:
        return wording.options["from"].format(first=first)
    if len(band) == 1:
        return first
    return wording.options["up_to" if band[0] == AGE_BANDS[0] else "span"].format(first=first, last=last)


def _ended(rounds: Sequence[Round], reason: str) -> Iterator[Round]:
    yield from rounds
    raise Exhausted(reason)
