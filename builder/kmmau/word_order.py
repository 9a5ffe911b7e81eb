"""Which of four words is said first, or last?"""

from collections.abc import Iterator
from itertools import count

from kspeech.builder.corpora import Utterance
from kspeech.builder.kmmau.question import Exhausted, Material, Question, Round, in_each_language
from kspeech.builder.kmmau.stock import Stock, Turnout
from kspeech.builder.kmmau.words import WORDS, Words

_OPTIONS = 4


@in_each_language
def generate(material: Material) -> Iterator[Round]:
    words, rng = WORDS[material.language], material.rng
    stock = Stock((each for each in material.utterances if each.text.count(" ") >= _OPTIONS - 1), rng, seconds=6)
    turnout, asked = Turnout(stock.speakers), set[str]()
    positions = rng.sample(range(_OPTIONS), _OPTIONS)

    def accept(each: Utterance) -> bool:
        fresh = each.text not in asked and words.is_verbatim(each)
        return fresh and len(_said_once(each.text, words)) >= _OPTIONS and material.clips.usable(each)

    for number in count():
        if not (dealt := stock.deal(1, accept)):
            raise Exhausted(f"no {'other ' if number else ''}sentence has {_OPTIONS} content words that it says once")
        asked.add(dealt[0].text)
        said = _said_once(dealt[0].text, words)
        # A sentence's subject or closing word is the easiest to place without listening.
        spare = len(said) - _OPTIONS
        inner = said[spare > 0 : len(said) - (spare > 1)]
        options = [inner[place] for place in sorted(rng.sample(range(len(inner)), _OPTIONS))]
        # Each end is asked for equally often, and meets each position of the answer.
        end = ("first", "last")[(number + number // _OPTIONS) % 2]
        answer = options.pop(0 if end == "first" else -1)
        rng.shuffle(options)
        options.insert(positions[number % _OPTIONS], answer)
        questions = [Question(dealt, material.wording.prompts[end], options, answer)]
        if not turnout.admit(questions):
            raise Exhausted("with more items, one speaker would dominate")
        yield questions


def _said_once(text: str, words: Words) -> list[str]:
    return [word for word in words.askable(text) if words.count(word, text) == 1]
