"""How many people speak? Every item has four turns, whatever the answer."""

from collections.abc import Iterator, Sequence

from kspeech.audio.sound import Seconds
from kspeech.builder.corpora import Utterance
from kspeech.builder.kmmau.question import Exhausted, Material, Question, Round, in_each_language
from kspeech.builder.kmmau.stock import Stock, Turnout, voice_of

# For each number of speakers, the ways in which they can share the turns.
_TURNS: dict[int, list[tuple[int, ...]]] = {1: [(4,)], 2: [(2, 2), (3, 1)], 3: [(2, 1, 1)], 4: [(1, 1, 1, 1)]}
_TURN_SECONDS: Seconds = 2.5


@in_each_language
def generate(material: Material) -> Iterator[Round]:
    known = [each for each in material.utterances if each.speaker and each.speaker_is_sure]
    stock = Stock(known, material.rng, _TURN_SECONDS)
    if not known:
        raise Exhausted("the corpus has no speaker ids that are sure to stand for one person each")
    if stock.speakers < max(_TURNS):
        raise Exhausted(f"it takes {max(_TURNS)} speakers, and the corpus has {stock.speakers}")
    reason = "too few speakers have several unused clips: every item has 4 turns, so an answer of 1 takes 4 clips"
    if not (questions := _round(stock, material, reuse=False)):
        # A small corpus may still give one round, whose items then share clips.
        if questions := _round(Stock(known, material.rng, _TURN_SECONDS), material, reuse=True):
            yield questions
        raise Exhausted(reason)
    turnout = Turnout(stock.speakers)
    while questions:
        if not turnout.admit(questions):
            raise Exhausted("with more items, one speaker would dominate")
        yield questions
        questions = _round(stock, material, reuse=False)
    raise Exhausted(reason)


def _round(stock: Stock, material: Material, *, reuse: bool) -> Round:
    wording, questions = material.wording, list[Question]()
    for number, ways in _TURNS.items():
        # The item with one speaker has the least choice, so it sets the amount of speech for the others.
        seconds = material.clips.seconds(questions[0].utterances) if questions else None
        tries = (_deal(stock, turns, seconds, material) for turns in material.rng.sample(ways, len(ways)))
        if not (utterances := next(filter(None, tries), None)):
            return []
        if reuse:
            stock.take_back(utterances)
        material.rng.shuffle(utterances)
        choices = list(wording.options.values())
        questions.append(Question(utterances, wording.prompt, choices, wording.options[str(number)], str(number)))
    return questions


def _deal(stock: Stock, turns: Sequence[int], seconds: Seconds | None, material: Material) -> list[Utterance]:
    chosen: list[Utterance] = []

    def accept(each: Utterance) -> bool:
        return material.wording.keeps_secret(each.text) and material.clips.usable(each)

    def heard_already(voice: str) -> bool:
        # One id in two corpora may be one person, as in a training and a test folder.
        return any(voice.partition(":")[2] == voice_of(each).partition(":")[2] for each in chosen)

    for number in turns:
        near = seconds and (seconds - material.clips.seconds(chosen)) / (sum(turns) - len(chosen))
        if not (dealt := stock.deal(number, accept, near=near, passing=heard_already)):
            stock.take_back(chosen)
            return []
        stock.learn_pace(dealt, material.clips.seconds(dealt))
        chosen += dealt
    return chosen
