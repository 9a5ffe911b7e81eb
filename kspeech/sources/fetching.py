"""A source's audio and images, fetched for the items that are wanted, and the bench that `eval` makes of them."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from kspeech.bench import Bench, sample_items
from kspeech.errors import BadInput
from kspeech.files import file_inside, is_file, write_bytes
from kspeech.progress import say, tracked
from kspeech.records import Item
from kspeech.runtime.cache import Cache, cache_folder, content_key, digest_of
from kspeech.runtime.calls import in_order
from kspeech.sources.benchmark import Benchmark
from kspeech.sources.data_set import Media, read_media
from kspeech.sources.images import ImageLost, Picture, store_image
from kspeech.sources.local import LocalDataSet
from kspeech.sources.prompts import in_writing
from kspeech.sources.source import Source

_NO_AUDIO = "the data set has no audio for this item"
_SUFFIXES = {b"RIFF": ".wav", b"fLaC": ".flac", b"OggS": ".ogg"}
_LINKS_AT_ONCE = 8


def with_audio(source: Source, items: Sequence[Item], folder: Path) -> list[Item]:
    """With their recordings in the bench `folder`. An item without its recording is skipped, never asked without."""
    wanted = {item.id: source.media[item.id] for item in items if item.id in source.media and not item.skip}
    names = dict(_stored(list(wanted.values()), folder, "audio"))
    return _with_clips(source, items, {item_id: names[media] for item_id, media in wanted.items()})


def _with_clips(source: Source, items: Sequence[Item], names: Mapping[str, str]) -> list[Item]:
    changed = []
    for item in items:
        if names.get(item.id):
            item = item.model_copy(update={"audio": names[item.id]})
        elif item.id in source.media or item.id in source.unrecorded:
            item = item.model_copy(update={"skip": item.skip or _NO_AUDIO})
        changed.append(item)
    return changed


def with_images(source: Source, items: Sequence[Item], folder: Path) -> list[Item]:
    """An item that has lost an image stays in the bench as skipped, so that coverage shows the loss."""
    wanted = list(dict.fromkeys(image for item in items for image in source.images.get(item.id, ())))
    linked = [image for image in wanted if isinstance(image, Picture)]
    loaded = in_order(lambda picture: _image(picture.load, folder), linked, _LINKS_AT_ONCE)
    found: dict[Media | Picture, str | ImageLost] = {}
    found |= zip(linked, tracked(loaded, "Fetching images", len(linked)), strict=True)
    for media, name in _stored([image for image in wanted if isinstance(image, Media)], folder, "images"):
        found[media] = name or ImageLost("it is not a whole PNG, JPEG, GIF or WebP image")
    lost = {image: loss for image, loss in found.items() if isinstance(loss, ImageLost)}
    source.failed += [f"{image.name}: {loss}" for image, loss in lost.items() if loss.may_return]
    changed = []
    for item in items:
        images = source.images.get(item.id, ())
        fields: dict[str, object] = {"images": [found[image] for image in images if image not in lost]}
        if gone := [image for image in images if image in lost]:
            fields |= {"skip": f"an image is lost: {lost[gone[0]]}", "lost_images": [image.name for image in gone]}
        changed.append(item.model_copy(update=fields) if images else item)
    if lost:
        reasons = "; ".join(f"{count} × {why}" for why, count in Counter(map(str, lost.values())).most_common(3))
        skipped = sum(hasattr(item, "lost_images") for item in changed)
        source.notes.append(f"{len(lost)} of {len(wanted)} images are lost, so {skipped} items are skipped: {reasons}")
    return changed


def _image(load: Callable[[], bytes], folder: Path) -> str | ImageLost:
    try:
        return store_image(load(), folder)
    except ImageLost as loss:
        return loss


def _stored(wanted: Sequence[Media], folder: Path, kind: str) -> Iterator[tuple[Media, str]]:
    """Each one's path in `folder`, or "" where there is nothing to store. What was stored before is not read again."""
    for data_set in {media.data_set for media in wanted}:
        data_set.digests([media.file for media in wanted if media.data_set is data_set])
    cache, missing = Cache("source-media"), []
    for media in wanted:
        known = cache.get(key := content_key(kind, media.key))
        if known == b"" or (known and is_file(folder / known.decode())):
            yield media, known.decode()
        else:
            missing.append(((media, key), media))
    for (media, key), data in tracked(read_media(missing), f"Fetching {kind}", len(missing)):
        name = ""
        if data and kind == "audio":
            suffix = ".m4a" if data[4:8] == b"ftyp" else _SUFFIXES.get(data[:4], ".mp3")
            write_bytes(folder / (name := f"audio/{digest_of(data)}{suffix}"), data)
        elif data and isinstance(image := _image(partial(bytes, data), folder), str):
            name = image
        cache.put(key, name.encode())
        yield media, name


def as_bench(source: Source, benchmark: Benchmark | str, limit: int | None, seed: int) -> Bench:
    """A seeded sample of the items, ready to ask. Only the sample's audio and images are fetched, into the cache."""
    items = sample_items(source.items, limit, seed)
    name = benchmark if isinstance(benchmark, str) else benchmark.name
    beside = None if isinstance(benchmark, str) else benchmark.path.parent.resolve()
    if beside and (placed := _in_place(source, items, beside)):
        items, folder = placed, beside
    else:
        folder = cache_folder("benches", re.sub(r"[^A-Za-z0-9]", "-", name)[:80]).resolve()
        items = with_images(source, with_audio(source, items, folder), folder)
    if not isinstance(benchmark, str):
        items = in_writing(items, source, benchmark, benchmark.shots)
    for note in source.notes:
        say(f"{name}: {note}")
    return Bench(name, folder, items, source.manifest(seed=seed))


def _in_place(source: Source, items: Sequence[Item], folder: Path) -> list[Item] | None:
    """Files that are all in the benchmark file's own folder need no copy."""

    def relative(media: Media | Picture) -> str:
        if isinstance(media, Picture) or media.column or not isinstance(media.data_set, LocalDataSet):
            raise BadInput("it is not a local file.")
        return str(file_inside(folder, str(media.data_set.path(media.file).absolute())).relative_to(folder))

    try:
        audio = {item.id: relative(source.media[item.id]) for item in items if item.id in source.media}
        images = {item.id: list(map(relative, source.images[item.id])) for item in items if item.id in source.images}
    except BadInput:
        return None
    changed = [item.model_copy(update={"images": images[item.id]}) if item.id in images else item for item in items]
    return _with_clips(source, changed, audio) if audio or images else None
