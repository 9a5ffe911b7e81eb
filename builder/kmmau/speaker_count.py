"""How many people speak? Every item has four turns, whatever the answer."""

from collections.abc import Iterator, Sequence

from kspeech.audio.sound import Seconds
from kspeech.builder.corpora import Utterance
from kspeech.builder.kmmau.question import Exhausted, Question, Round, TaskInput, in_each_language
from kspeech.builder.kmmau.sampling import SpeakerSampler, SpeakerShares, voice_of

# For each number of speakers, the ways in which they can share the turns.
_TURNS: dict[int, list[tuple[int, ...]]] = {1: [(4,)], 2: [(2, 2), (3, 1)], 3: [(2, 1, 1)], 4: [(1, 1, 1, 1)]}
_TURN_SECONDS: Seconds = 2.5


@in_each_language
def generate(given: TaskInput) -> Iterator[Round]:
    known = [each for each in given.utterances if each.speaker and each.speaker_is_sure]
    sampler = SpeakerSampler(known, given.rng, _TURN_SECONDS)
    if not known:
        raise Exhausted("the corpus has no speaker ids that are sure to stand for one person each")
    if sampler.speakers < max(_TURNS):
        raise Exhausted(f"it takes {max(_TURNS)} speakers, and the corpus has {sampler.speakers}")
    reason = "too few speakers have several unused clips: every item has 4 turns, so an answer of 1 takes 4 clips"
    if not (questions := _round(sampler, given, reuse=False)):
        # A small corpus may still give one round, whose items then share clips.
        if questions := _round(SpeakerSampler(known, given.rng, _TURN_SECONDS), given, reuse=True):
            yield questions
        raise Exhausted(reason)
    shares = SpeakerShares(sampler.speakers)
    while questions:
        if not shares.admit(questions):
            raise Exhausted("with more items, one speaker would dominate")
        yield questions
        questions = _round(sampler, given, reuse=False)
    raise Exhausted(reason)


def _round(sampler: SpeakerSampler, given: TaskInput, *, reuse: bool) -> Round:
    wording, questions = given.wording, list[Question]()
    for number, ways in _TURNS.items():
        # The item with one speaker has the least choice, so it sets the amount of speech for the others.
        seconds = given.clips.seconds(questions[0].utterances) if questions else None
        tries = (_draw_turns(sampler, turns, seconds, given) for turns in given.rng.sample(ways, len(ways)))
        if not (utterances := next(filter(None, tries), None)):
            return []
        if reuse:
            sampler.put_back(utterances)
        given.rng.shuffle(utterances)
        choices = list(wording.options.values())
        questions.append(Question(utterances, wording.prompt, choices, wording.options[str(number)], str(number)))
    return questions


def _draw_turns(
    sampler: SpeakerSampler, turns: Sequence[int], seconds: Seconds | None, given: TaskInput
) -> list[Utterance]:
    chosen: list[Utterance] = []

    def accept(each: Utterance) -> bool:
        return given.wording.keeps_secret(each.text) and given.clips.usable(each)

    def heard_already(voice: str) -> bool:
        # One id in two corpora may be one person, as in a training and a test folder.
        return any(voice.partition(":")[2] == voice_of(each).partition(":")[2] for each in chosen)

    for number in turns:
        near = seconds and (seconds - given.clips.seconds(chosen)) / (sum(turns) - len(chosen))
        if not (drawn := sampler.draw(number, accept, near=near, passing=heard_already)):
            sampler.put_back(chosen)
            return []
        sampler.learn_pace(drawn, given.clips.seconds(drawn))
        chosen += drawn
    return chosen
