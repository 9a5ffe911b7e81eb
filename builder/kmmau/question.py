"""What a generator works from, and what it gives."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from kspeech.builder.corpora import Utterance
from kspeech.builder.kmmau.clips import Clips
from kspeech.builder.kmmau.wording import Wording
from kspeech.records import Language
from kspeech.runtime.cache import content_key


@dataclass(frozen=True)
class TaskInput:
    """For one task in one language."""

    language: Language
    utterances: Sequence[Utterance]
    clips: Clips
    wording: Wording
    rng: random.Random
    limit: int
    notes: list[str] = field(default_factory=list)
    """What a reader of the results should know."""


@dataclass(frozen=True)
class Question:
    utterances: Sequence[Utterance]
    """In the order heard."""
    prompt: str
    choices: Sequence[str]
    answer: str
    label: str = "all"
    """The class, by a name that is the same in both languages."""


type Round = Sequence[Question]
"""One question for each class. They share their prompt, options, number of clips and length."""

type Generator = Callable[[Mapping[Language, TaskInput]], Mapping[Language, Iterator[Round]]]
"""Rounds are made as they are asked for, so that no more clips are decoded than needed."""


def origin_of(heard: Sequence[Utterance]) -> dict[str, Any]:
    """The fields of an item that say which recordings its clip was made of."""
    licences = list(dict.fromkeys(each.licence for each in heard))
    fields: dict[str, Any] = {
        "sources": list(dict.fromkeys(each.source for each in heard)),
        "speakers": list(dict.fromkeys(each.speaker for each in heard if each.speaker)),
        "licence": licences[0],
        "licences": licences if len(licences) > 1 else [],
    }
    if any(each.is_part for each in heard):
        fields["segments"] = [{"source": each.source, "start": each.start, "end": each.end} for each in heard]
    return fields


def item_id(task: str, language: Language, prompt: str | None, choices: Sequence[str], heard: Sequence[str]) -> str:
    """It names one question about one set of recordings, so that a reply cannot be scored against another."""
    return f"{task}-{language}-{content_key(prompt, choices, heard)[:12]}"


class Exhausted(Exception):
    """The corpus cannot give another round. The message says why."""


def in_each_language(rounds: Callable[[TaskInput], Iterator[Round]]) -> Generator:
    return lambda inputs: {language: rounds(given) for language, given in inputs.items()}
