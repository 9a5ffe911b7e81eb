"""When two items are the same item, whatever their benches call them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from operator import attrgetter

from kspeech.bench import Bench, media_of
from kspeech.cache import content_key, file_digest
from kspeech.records import ASKED_FIELDS, Item

_CONTENT = attrgetter(*ASKED_FIELDS, "family", "task", "scorer", "answers", "constraints")


def item_key(item: Item) -> str:
    """What is asked and what is right, as far as the item's text tells."""
    return content_key(_CONTENT(item))


def repeated_items(benches: Sequence[Bench]) -> dict[tuple[str, str], tuple[str, str]]:
    """For each item that an earlier bench also holds, by bench name and id: the first copy's bench and id."""
    tasks = Counter(task for bench in benches for task in {(item.task, item.language) for item in bench.items})
    earlier: dict[str, dict[str, tuple[Bench, Item]]] = defaultdict(dict)
    repeated = {}
    for bench in benches:
        contents = [(item_key(item), item) for item in bench.items if tasks[item.task, item.language] > 1]
        alike = Counter(content for content, _ in contents)
        fresh = []
        for content, item in contents:
            if first := _first_copy(bench, item, earlier.get(content, {}), distinctive=alike[content] == 1):
                repeated[bench.name, item.id] = first[0].name, first[1].id
            else:
                fresh.append((content, item))
        for content, item in fresh:
            earlier[content].setdefault(item.id, (bench, item))
    return repeated


def _first_copy(
    bench: Bench, item: Item, candidates: dict[str, tuple[Bench, Item]], *, distinctive: bool
) -> tuple[Bench, Item] | None:
    """Hand-made benches reuse ids, and many clips share one prompt, so neither ids nor text decide alone."""
    if item.id in candidates:
        other_bench, other = candidates[item.id]
    elif distinctive and len(candidates) == 1:
        other_bench, other = next(iter(candidates.values()))
    else:
        return None
    named_alike = item.id == other.id or (item.pair is not None and item.pair == other.pair)
    if named_alike and item.transcript and not item.images and item.speakers == other.speakers:
        return other_bench, other
    return (other_bench, other) if _media(bench, item) == _media(other_bench, other) else None


def _media(bench: Bench, item: Item) -> list[str]:
    """Digests of the item's clip and images, or their names where the bench has moved."""
    return [file_digest(path) if (path := bench.file(name)).is_file() else name for name in media_of(item)]
