"""Which of four words is said first, or last?"""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import Literal

from kspeech.builder.corpora import Utterance
from kspeech.builder.kmmau.question import Exhausted, Question, Round, TaskInput, in_each_language
from kspeech.builder.kmmau.sampling import SpeakerSampler, SpeakerShares
from kspeech.builder.kmmau.words import WORDS

End = Literal["first", "last"]

_OPTIONS = 4
_DRAWS = 4
_MOST_LUCK, _LUCK_PER_ITEM = 1.5, 0.02
"""Right answers by which picking the longest or shortest option may beat or miss chance."""


@in_each_language
def generate(given: TaskInput) -> Iterator[Round]:
    rng = given.rng
    sampler = SpeakerSampler(
        (each for each in given.utterances if each.text.count(" ") >= _OPTIONS - 1), rng, seconds=6
    )
    shares, positions = SpeakerShares(sampler.speakers), rng.sample(range(_OPTIONS), _OPTIONS)
    asked: set[str] = set()
    pickers = [_Picker("first", given, asked), _Picker("last", given, asked)]
    for number in count():
        # Each end is asked for equally often, and meets each position of the answer.
        picker = pickers[(number + number // _OPTIONS) % 2]
        if not (drawn := sampler.draw(1, picker.accept)):
            other = "other suitable " if number else ""
            raise Exhausted(f"no {other}sentence has {_OPTIONS} content words that it says once")
        answer, *options = picker.options
        rng.shuffle(options)
        options.insert(positions[number % _OPTIONS], answer)
        questions = [Question(drawn, given.wording.prompts[picker.end], options, answer)]
        if not shares.admit(questions):
            raise Exhausted("with more items, one speaker would dominate")
        yield questions


class _Picker:
    """Picks the words for the questions about one end, so that a word's length does not tell the answer."""

    def __init__(self, end: End, given: TaskInput, asked: set[str]) -> None:
        self.end, self._given, self._asked = end, given, asked
        self.options: Sequence[str] = ()
        """Of the utterance accepted last, the answer first."""
        self._luck = [0.0, 0.0]

    def accept(self, utterance: Utterance) -> bool:
        said = [] if utterance.text in self._asked else self._said_once(utterance)
        if len(said) < _OPTIONS:
            return False
        options = min(
            (self._draw(said) for _ in range(_DRAWS)), key=lambda drawn: max(map(abs, self._luck_with(drawn)))
        )
        luck = self._luck_with(options)
        too_lucky = max(map(abs, luck)) > _MOST_LUCK + _LUCK_PER_ITEM * len(self._asked)
        if too_lucky or not self._given.clips.usable(utterance):
            return False
        self.options, self._luck = options, luck
        self._asked.add(utterance.text)
        return True

    def _said_once(self, utterance: Utterance) -> list[str]:
        words, text = WORDS[self._given.language], utterance.text
        # Analysis is the costly step, so it comes after a rough count.
        if not words.is_verbatim(utterance) or len(words.guesses(text)) < _OPTIONS:
            return []
        return [word for word in words.askable(text) if words.count(word, text) == 1]

    def _draw(self, said: Sequence[str]) -> list[str]:
        # A sentence's subject is the easiest word to place without listening.
        inner = said[len(said) > _OPTIONS + 1 :]
        places = sorted(self._given.rng.sample(range(len(inner)), _OPTIONS), reverse=self.end == "last")
        return [inner[place] for place in places]

    def _luck_with(self, options: Sequence[str]) -> list[float]:
        lengths = list(map(len, options))
        wins = ((lengths[0] == length) / lengths.count(length) for length in (max(lengths), min(lengths)))
        return [luck + win - 1 / _OPTIONS for luck, win in zip(self._luck, wins, strict=True)]
