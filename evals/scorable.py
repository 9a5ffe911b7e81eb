"""Whether an item can be scored, known before a model is asked and without loading the readers of replies."""

from kspeech.bench import ITEMS_FILE, Bench
from kspeech.errors import BadInput
from kspeech.records import Item


def check_scorable(bench: Bench) -> None:
    """Raise BadInput for an item that no reply could be scored against."""
    for item in bench.items:
        if problem := item_problem(item):
            raise BadInput(f"item {item.id!r}: {problem}", bench.folder / ITEMS_FILE)


def reason_to_skip(item: Item) -> str | None:
    """Why the item is not worth asking."""
    if item.scorer == "ifeval" and not item.constraints:
        return item.skip or "the item has no constraints to check"
    return item.skip


def item_problem(item: Item) -> str | None:
    """What the user has to correct before the item can be scored."""
    if item.skip or item.scorer not in ("ifeval", "number", "selection"):
        return None
    from kspeech.answers.number import number_of
    from kspeech.answers.selection import labels_of
    from kspeech.constraints import constraint_problem

    if item.scorer == "ifeval":
        return next(filter(None, (constraint_problem(each, item.language) for each in item.constraints)), None)
    if item.scorer == "number" and any(number_of(answer) is None for answer in item.answers):
        return "each of the `answers` of a 'number' item is one number. Use the scorer 'reference' for others."
    if item.scorer == "selection" and not (set(item.answers) <= set(item.choices) or labels_of(item.answers)):
        return "the `answers` of a 'selection' item are texts of its `choices`, or labels such as ㄱ, ① or A."
    return None
