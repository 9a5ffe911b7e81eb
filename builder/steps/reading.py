"""The read step: a seeded sample of the benchmark's items, with their recordings and images, as they will be asked."""

from collections import Counter

from kspeech.bench import sample_items
from kspeech.builder.steps.ocr import Ocr
from kspeech.builder.steps.speakable import speakable_sample
from kspeech.builder.work import Work
from kspeech.errors import BadInput, CallFailed
from kspeech.progress import say
from kspeech.sources.fetching import with_audio, with_images
from kspeech.sources.labels import with_labels
from kspeech.sources.prompts import in_writing
from kspeech.sources.reading import read_benchmark
from kspeech.sources.source import ReadOptions

_RECORDED_OPTIONS = ("spoken", "chain_of_thought", "ocr", "shots")


def read(work: Work) -> None:
    benchmark, request, speaking = work.benchmark, work.request, "speak" in work.steps
    options = request.build_options | {"shots": _shots(work)}
    work.options |= {name: options[name] for name in _RECORDED_OPTIONS if name in benchmark.build_options}
    # Where a question is only an image, there is nothing to speak until that is read.
    in_images = bool(benchmark.settings.get("questions_in_images"))
    ocr = Ocr() if request.ocr or (speaking and in_images) else None
    if request.source is None and "source" in benchmark.build_options and benchmark.repos and not benchmark.steps:
        say(f"No --source was given and exams have no bundled samples, so {min(benchmark.repos)} is read from the hub.")
    work.source = source = read_benchmark(benchmark, ReadOptions(request.source, request.tasks, request.limit, options))
    if source.sample:
        say("Building from the bundled samples, which a model wrote.")
    work.items = source.items
    sizes = Counter((item.task, item.language) for item in work.items)
    work.wanted = {key: min(size, request.limit or size) for key, size in sizes.items()}
    _label(work, every_item=not (request.tasks or source.left_out or in_images))
    if request.chain_of_thought:
        work.items = [item.model_copy(update={"reasoning": True}) for item in work.items]
    # Where images decide what can be spoken, the sample comes first, so that only its images are fetched.
    if source.images or not speaking or "draft" in work.steps:
        work.items = with_images(source, sample_items(work.items, request.limit, request.seed), request.out)
    if ocr:
        _read_images(work, ocr, as_transcript=speaking and in_images)
    if "draft" in work.steps:
        return
    if speaking:
        speakable_sample(work)
        source.unrecorded.clear()
    else:
        work.items = in_writing(work.items, source, benchmark, options["shots"])
    work.items = with_audio(source, work.items, request.out)


def _shots(work: Work) -> int:
    asked, usual = work.request.shots, work.benchmark.shots
    if asked and asked < 0:
        raise BadInput("--shots takes a number from 0.")
    if "speak" not in work.steps:
        return usual if asked is None else asked
    if asked:
        raise BadInput("A spoken question is asked without worked examples. Leave out --shots or --spoken.")
    return 0


def _label(work: Work, *, every_item: bool) -> None:
    if work.request.labels:
        work.items = with_labels(work.items, work.request.labels, every_item=every_item)
    present = {label for item in work.items for label in (*item.tags, *item.groups)}
    if lacking := [label for label in work.benchmark.settings.get("expected_labels", ()) if label not in present]:
        work.source.notes.append(f"Scores by {', '.join(lacking)} are unavailable: give those labels with --labels.")


def _read_images(work: Work, ocr: Ocr, *, as_transcript: bool) -> None:
    """With --ocr, the text takes the place of the images."""
    folder = work.request.out
    texts = ocr.read([folder / name for item in work.items if not item.skip for name in item.images])
    for place, item in enumerate(work.items):
        found = [] if item.skip else [texts[folder / name] for name in item.images]
        failures = [text for text in found if isinstance(text, CallFailed)]
        work.source.failed += [f"{item.id}: {failure}" for failure in failures]
        text = "\n\n".join(text for text in found if isinstance(text, str)).strip()
        fields: dict[str, object] = {"images": []} if work.request.ocr else {}
        if failures or (found and not text):
            fields["skip"] = "OCR could not read its image"
        elif text:
            fields |= {"transcript": text} if as_transcript else {"prompt": f"{text}\n\n{item.prompt}"}
        work.items[place] = item.model_copy(update=fields)
    work.models["ocr"] = ocr.name
    work.source.notes.append(
        "The questions hold text that OCR read from images. It has errors, and loses figures and formulas."
    )
