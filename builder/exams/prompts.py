"""How an exam's question is put: after worked examples, in writing or aloud, and with which request."""

from collections.abc import Sequence

from kspeech.published.options import with_options
from kspeech.records import OPTION_LABELS, Item

# The runner itself asks a `choice` item for its letter.
_ANSWER_FORMS = {
    "number": "숫자 하나",
    "selection": "해당하는 번호나 기호",
    "short": "단어나 짧은 구",
}


def as_text(item: Item, examples: Sequence[Item]) -> Item:
    if not item.prompt:
        return item
    worked = [_worked(example) for example in examples]
    return item.model_copy(update={"prompt": "\n\n".join(filter(None, [*worked, item.prompt, _request(item)]))})


def as_speech(item: Item) -> Item:
    """The question and its options become the transcript. Only the request stays written."""
    if item.transcript:
        return as_text(item, [])
    transcript = with_options(item.prompt or "", item.choices)
    fields = {"transcript": transcript, "prompt": _request(item), "asks_for_letter": item.scorer == "choice"}
    return item.model_copy(update=fields)


def _worked(example: Item) -> str:
    letter = OPTION_LABELS[example.choices.index(example.answers[0])]
    return f"{with_options(example.prompt or '', example.choices)}\n정답: {letter}"


def _request(item: Item) -> str | None:
    if item.scorer == "choice":
        return None
    form = _ANSWER_FORMS.get(item.scorer)
    if item.reasoning:
        return '차근차근 생각한 뒤, 마지막에 "정답: "과 답을 쓰세요.' + (f" 답은 {form}로 쓰세요." if form else "")
    return f"{form}로만 답하세요." if form else None
