"""How an exam's question is put: after worked examples, in writing or aloud, and with which request."""

from collections.abc import Sequence
from itertools import islice

from kspeech.errors import BadInput
from kspeech.records import OPTION_LABELS, Item
from kspeech.scorers import scorer_named
from kspeech.sources.benchmark import Benchmark
from kspeech.sources.options import with_options
from kspeech.sources.source import Source

# The runner itself asks a `choice` item for its letter.
_ANSWER_FORMS = {
    "number": "숫자 하나",
    "selection": "해당하는 번호나 기호",
    "short": "단어나 짧은 구",
}


def in_writing(items: Sequence[Item], source: Source, benchmark: Benchmark, shots: int) -> list[Item]:
    """Each prompt after the first of its task's worked examples, and with the request that the benchmark asks for."""
    for task in dict.fromkeys(item.task for item in items) if shots else ():
        if not (given := len(source.examples.get(task, ()))):
            raise BadInput(f"There are no worked examples for {task}. Add its `dev` file, or build with --shots 0.")
        source.notes += [f"{task} has {given} worked examples, not {shots}."] if given < shots else []
    return [_as_text(item, source.examples.get(item.task, []), shots, benchmark.request_answer_form) for item in items]


def _as_text(item: Item, examples: Sequence[Item] = (), shots: int = 0, with_request: bool = True) -> Item:
    if not item.prompt:
        return item
    others = (each for each in examples if (each.prompt, each.choices) != (item.prompt, item.choices))
    parts = [*map(_worked, islice(others, shots)), item.prompt, _request(item) if with_request else None]
    return item.model_copy(update={"prompt": "\n\n".join(filter(None, parts))})


def as_speech(item: Item, with_request: bool) -> Item:
    """The question and its options become the transcript. Only the request stays written."""
    if item.transcript:
        return _as_text(item, with_request=with_request)
    transcript = with_options(item.prompt or "", item.choices)
    request = _request(item) if with_request else None
    fields = {"transcript": transcript, "prompt": request, "asks_for_letter": _is_lettered(item)}
    return item.model_copy(update=fields)


def _worked(example: Item) -> str:
    answer = next(iter(example.answers), "")
    answer = OPTION_LABELS[example.choices.index(answer)] if answer in example.choices else answer
    cue = "정답" if example.language == "ko" else "Answer"
    return f"{with_options(example.prompt or '', example.choices)}\n{cue}: {answer}"


def _is_lettered(item: Item) -> bool:
    return scorer_named(item.scorer).answers == "option"


def _request(item: Item) -> str | None:
    if _is_lettered(item):
        return None
    form = _ANSWER_FORMS.get(item.scorer)
    if item.reasoning:
        return '차근차근 생각한 뒤, 마지막에 "정답: "과 답을 쓰세요.' + (f" 답은 {form}로 쓰세요." if form else "")
    return f"{form}로만 답하세요." if form else None
