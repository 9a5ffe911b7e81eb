"""How often is a word said? Each word is asked once with every answer, so the word itself tells nothing."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import batched, cycle, islice

from kspeech.audio.sound import Seconds
from kspeech.builder.corpora import Utterance
from kspeech.builder.kmmau.question import Exhausted, Question, Round, TaskInput, in_each_language
from kspeech.builder.kmmau.sampling import SpeakerSampler, SpeakerShares, likely_seconds, voice_of
from kspeech.builder.kmmau.words import FUNCTION_WORDS, WORDS

_COUNTS = (4, 3, 2, 1)
_CLIPS_AN_ITEM = max(_COUNTS)
_POOL = 3000
"""Clips that are searched at a time. It does not follow the limit, so that a larger limit only adds items."""
_FILLERS_COMPARED = 12
_DOUBTS_BEFORE_GIVING_UP = 3
# What makes a clip a poor choice, in seconds of a poor fit in length.
_COST_OF_REUSE, _COST_OF_SAME_VOICE, _COST_OF_DOMINANCE = 6.0, 3.0, 10.0
_CLIP_SECONDS: Seconds = 2.5
_FUNCTION_WORDS_NOTE = (
    'word_frequency_counting: the English corpus repeats too few content words, so function words such as "and" '
    "are counted. They may be harder to hear than the nouns that Korean items count."
)


@in_each_language
def generate(given: TaskInput) -> Iterator[Round]:
    words = WORDS[given.language]
    sampler = SpeakerSampler(given.utterances, given.rng, _CLIP_SECONDS)
    fit = (each for each in sampler if words.is_verbatim(each) and given.wording.keeps_secret(each.text))
    asked, clips = set[str](), 0
    for pool in batched(fit, _POOL, strict=False):
        clips += len(pool)
        maker = _RoundMaker(pool, given)
        for word, sentences in _frequent_words(pool, given):
            if word not in asked and (questions := maker.round(word, sentences)):
                if word in FUNCTION_WORDS and not given.notes:
                    given.notes.append(_FUNCTION_WORDS_NOTE)
                asked.add(word)
                yield questions
    if clips < _CLIPS_AN_ITEM:
        raise Exhausted(f"it takes {_CLIPS_AN_ITEM} clips whose text spells out every word, and there are {clips}")
    other = "other " if asked else ""
    raise Exhausted(f"no {other}word is said {max(_COUNTS)} times, unambiguously and without one speaker dominating")


def _frequent_words(pool: Sequence[Utterance], given: TaskInput) -> list[tuple[str, list[Utterance]]]:
    """Content words first, and those with enough clips for a round that reuses none."""
    found = defaultdict(list)
    for each in pool:
        for word in WORDS[given.language].guesses(each.text):
            found[word].append(each)
    # A single syllable is too easily heard inside other words.
    frequent = [(word, said) for word, said in found.items() if len(said) >= max(_COUNTS) and len(word) > 1]
    given.rng.shuffle(frequent)
    return sorted(frequent, key=lambda entry: (entry[0] in FUNCTION_WORDS, -min(len(entry[1]), sum(_COUNTS))))


class _RoundMaker:
    """Joins clips that say a word with clips that do not, so that every item of a round has as much speech."""

    def __init__(self, pool: Sequence[Utterance], given: TaskInput) -> None:
        self._given, self._words = given, WORDS[given.language]
        self._fillers, self._pool_size = cycle(pool), len(pool)
        self._shares = SpeakerShares(len(set(map(voice_of, pool))))
        self._uses = Counter[str]()

    def round(self, word: str, sentences: Sequence[Utterance]) -> Round:
        """Empty when the word cannot give every count."""
        wording, questions, used = self._given.wording, [], Counter[str]()
        hits = self._hits(word, sentences)
        seconds = None
        for wanted in _COUNTS:
            chosen = self._saying(hits, wanted, used)
            if not chosen or not self._fill(chosen, word, seconds or _CLIP_SECONDS * _CLIPS_AN_ITEM, used):
                return []
            self._given.rng.shuffle(chosen)
            # The analysis of a sentence can change with its neighbours.
            if self._words.count(word, " ".join(each.text for each in chosen)) != wanted:
                return []
            seconds = seconds or self._given.clips.seconds(chosen)
            used.update(each.id for each in chosen)
            choices = list(wording.options.values())
            questions.append(
                Question(chosen, wording.prompt_about(word), choices, wording.options[str(wanted)], str(wanted))
            )
        if not self._shares.admit(questions):
            return []
        self._uses.update(used)
        return questions

    def _hits(self, word: str, sentences: Sequence[Utterance]) -> list[tuple[Utterance, int]]:
        """Clips with different texts, and how often each says the word. Only as many are analysed as a round needs."""
        hits: dict[str, tuple[Utterance, int]] = {}
        doubts, used = 0, Counter[str]()
        for each in sorted(sentences, key=lambda each: self._cost(each, [], _CLIP_SECONDS, used)):
            if not (count := self._words.count(word, each.text)):
                doubts += 1
            elif each.text not in hits and self._given.clips.usable(each):
                hits[each.text] = each, count
            if len(hits) == sum(_COUNTS) or doubts >= _DOUBTS_BEFORE_GIVING_UP + 2 * len(hits):
                break
        return list(hits.values())

    def _saying(self, hits: Sequence[tuple[Utterance, int]], wanted: int, used: Counter[str]) -> list[Utterance]:
        # The round's own uses come first, and the rest is shuffled, so that every count gets long and short clips.
        chosen = []
        for each, count in sorted(hits, key=lambda hit: (used[hit[0].id], self._given.rng.random())):
            if count <= wanted:
                chosen.append(each)
                wanted -= count
        return [] if wanted else chosen

    def _fill(self, chosen: list[Utterance], word: str, seconds: Seconds, used: Counter[str]) -> bool:
        while missing := _CLIPS_AN_ITEM - len(chosen):
            texts = {each.text for each in chosen}
            others = islice(self._fillers, self._pool_size)
            unsaid = (each for each in others if self._may_fill(each, word) and each.text not in texts)
            spoken = self._given.clips.seconds(chosen)
            # Fillers are not decoded yet, so their length is judged by their text, at the pace of the clips so far.
            target = (seconds - spoken) / missing * sum(map(likely_seconds, chosen)) / spoken
            candidates = list(islice(unsaid, _FILLERS_COMPARED))
            if not candidates:
                return False
            best = min(candidates, key=lambda each: self._cost(each, chosen, target, used))
            chosen += filter(self._given.clips.usable, [best])
        return True

    def _may_fill(self, each: Utterance, word: str) -> bool:
        absent = word not in each.text and self._words.count(word, each.text) == 0
        return absent and each.id not in self._given.clips.broken

    def _cost(self, each: Utterance, beside: Sequence[Utterance], seconds: Seconds, used: Counter[str]) -> float:
        return (
            abs(likely_seconds(each) - seconds)
            + _COST_OF_REUSE * (self._uses[each.id] + used[each.id])
            + _COST_OF_SAME_VOICE * (voice_of(each) in map(voice_of, beside))
            + _COST_OF_DOMINANCE * self._shares.share(each)
        )
