"""From a transfer draft's fields to its two Items.

`gold` is the English item's answer: an option's letter, yes or no, or aliases. `answers` is the Korean one.
"""

from pydantic import ValidationError

from kspeech.agents.drafts import Draft, Fields, as_lines, lines_of
from kspeech.agents.gates.constraints import constraint_lines, read_constraints
from kspeech.files.tables import explain
from kspeech.records import OPTION_LABELS, REDESIGNED, Item, labelled_options
from kspeech.scorers import item_problem
from kspeech.sources.options import question_of, with_options

ALIASED = ("short", "reference")
AUDITED = ("choice", "yes_no", "number", *ALIASED)
CORRECTED = "corrected"


def source_fields(item: Item) -> Fields:
    shown = {
        "question": question_of(item),
        "choices": labelled_options(item.choices),
        "gold": gold_of(item),
        "constraints": constraint_lines(item.constraints),
    }
    return {name: text for name, text in shown.items() if text}


def gold_of(item: Item) -> str:
    if item.scorer == "choice":
        return OPTION_LABELS[item.choices.index(item.answers[0])]
    return as_lines(item.answers)


def position_of(letter: str, count: int) -> int | None:
    bare = letter.strip("(). ").upper()
    return OPTION_LABELS.index(bare) if len(bare) == 1 and bare in OPTION_LABELS[:count] else None


def asked_aloud(fields: Fields) -> str:
    return with_options(fields["question"], lines_of(fields.get("choices", "")))


def following_edit(before: Fields, after: Fields) -> Fields:
    """An edit of the right option's words, or of `gold`, carries over to `answers`. Reordering does not."""
    old, new = lines_of(before.get("choices", "")), lines_of(after.get("choices", ""))
    if not new or before["answers"] != after["answers"]:
        typed = position_of(after["answers"], len(new)) if new and after["answers"] not in new else None
        return after if typed is None else after | {"answers": new[typed]}
    position = None
    if before["gold"] != after["gold"]:
        position = position_of(after["gold"], len(new))
    elif after["answers"] not in new and after["answers"] in old and len(old) == len(new):
        position = old.index(after["answers"])
    return after if position is None else after | {"answers": new[position]}


def twins(draft: Draft) -> tuple[Item, Item]:
    """The Korean and the English item, without audio. Raises ValueError with what a reviewer has to mend."""
    source, fields = draft.source_item, draft.fields
    if not fields["question"]:
        raise ValueError("The question is empty.")
    if lines_of(fields.get("choices", "")).count(fields.get("answers", "")) > 1:
        raise ValueError(f"The option {fields['answers']} is there twice.")
    gold = _gold_answers(source, fields.get("gold", ""))
    redesigned = "redesigned" in draft.marks
    tags = [*source.tags, CORRECTED] if "corrected" in draft.marks else source.tags
    shared = source.model_dump(exclude_defaults=True) | {"pair": None if redesigned else source.id}
    english = shared | {"id": f"{source.id}-en", "answers": gold, "tags": tags}
    korean = shared | {
        "id": f"{source.id}-ko",
        "language": "ko",
        "transcript": asked_aloud(fields),
        "choices": lines_of(fields.get("choices", "")),
        "answers": _korean_answers(source, fields, gold),
        "constraints": read_constraints(fields.get("constraints", "")),
        "tags": [*source.tags, REDESIGNED] if redesigned else tags,
    }
    try:
        twins = Item.model_validate(korean), Item.model_validate(english)
        problem = item_problem(twins[0]) or item_problem(twins[1])
    except ValidationError as error:
        problem = explain(error)
    if problem:
        raise ValueError(problem[0].upper() + problem[1:])
    return twins


def _gold_answers(source: Item, gold: str) -> list[str]:
    if source.scorer == "choice":
        if (position := position_of(gold, len(source.choices))) is None:
            raise ValueError(f"The gold answer is a letter from A to {OPTION_LABELS[len(source.choices) - 1]}.")
        return [source.choices[position]]
    return lines_of(gold.lower() if source.scorer == "yes_no" else gold)


def _korean_answers(source: Item, fields: Fields, gold: list[str]) -> list[str]:
    if source.scorer == "choice":
        return [fields["answers"]]
    # A Korean reply may give a name in Latin letters, and is right if the same English reply would be.
    aliases = [*lines_of(fields.get("answers", "")), *gold]
    merged: dict[str, str] = {}
    for alias in aliases:
        merged.setdefault("".join(alias.casefold().split()), alias)
    return list(merged.values())
