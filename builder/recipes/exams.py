"""The recipe of the five Korean exams: read, sample, add images, and put each question in writing or aloud."""

from collections import Counter
from collections.abc import Sequence

from kspeech.agents.nodes.tags import with_approved_tags
from kspeech.bench import Manifest, TaskSummary, sample_items, write_bench
from kspeech.builder.exams.ocr import Ocr
from kspeech.builder.recipes.repeat import Inputs, repeatable
from kspeech.builder.recipes.request import BuildRequest, BuildResult
from kspeech.errors import BadInput, CallFailed
from kspeech.progress import say
from kspeech.records import KOREAN_SPECIFIC, OPTION_LABELS, Item
from kspeech.sources.benchmark import Benchmark, find_benchmark
from kspeech.sources.fetching import with_images
from kspeech.sources.labels import HARD, with_labels
from kspeech.sources.prompts import as_speech, in_writing
from kspeech.sources.reading import read_benchmark
from kspeech.sources.source import Request, Source


@repeatable
def build(request: BuildRequest, inputs: Inputs) -> BuildResult:
    benchmark = find_benchmark(request.bench)
    shots = _shots(request, benchmark)
    # KoNET has no text at all until its images are read.
    ocr = Ocr() if request.ocr or (request.spoken and request.bench == "konet") else None
    if request.source is None and benchmark.repos:
        say(f"No --source was given and exams have no bundled samples, so {min(benchmark.repos)} is read from the hub.")
    options = {name: getattr(request, name) for name in benchmark.build_options} | {"shots": shots}
    exam = read_benchmark(benchmark, Request(request.source, request.tasks, request.limit, options))
    items = _labelled(request, exam)
    if request.chain_of_thought:
        items = [item.model_copy(update={"reasoning": True}) for item in items]
    # Where images decide what can be spoken, the sample comes first, so that only its images are fetched.
    if exam.images or not request.spoken:
        items = with_images(exam, sample_items(items, request.limit, request.seed), request.out)
    manifest = exam.manifest(seed=request.seed, models={"ocr": ocr.name} if ocr else {}, licences=[])
    if ocr:
        items = _with_ocr(items, ocr, request, exam)
    if request.spoken:
        items, manifest = _spoken(items, request, exam, manifest)
    else:
        items = in_writing(items, exam, benchmark, shots)
    items = with_approved_tags(request.out, items)
    inputs.may_improve = request.bench == "konet" or any(hasattr(item, "lost_images") for item in items)
    manifest = _completed(manifest, items, request, exam, shots)
    return BuildResult(write_bench(request.out, items, manifest), failed=exam.failed)


def _shots(request: BuildRequest, benchmark: Benchmark) -> int:
    if request.shots and request.shots < 0:
        raise BadInput("--shots takes a number from 0.")
    if request.shots and request.spoken:
        raise BadInput("A spoken question is asked without worked examples. Leave out --shots or --spoken.")
    usual = 0 if request.spoken else benchmark.shots
    return usual if request.shots is None else request.shots


def _labelled(request: BuildRequest, exam: Source) -> list[Item]:
    items = exam.items
    if request.labels:
        complete = not request.tasks and not exam.left_out and request.bench != "konet"
        items = with_labels(items, request.labels, every_item=complete)
    present = {label for item in items for label in (*item.tags, *item.groups)}
    lacking = [label for label in ("discipline", "visual_type", HARD, KOREAN_SPECIFIC) if label not in present]
    if request.bench == "kmmmu" and lacking:
        exam.notes.append(f"Scores by {', '.join(lacking)} are unavailable: give those labels with --labels.")
    return items


def _with_ocr(items: Sequence[Item], ocr: Ocr, request: BuildRequest, exam: Source) -> list[Item]:
    """With --ocr, the text takes the place of the images."""
    texts = ocr.read([request.out / name for item in items if not item.skip for name in item.images])
    changed = []
    for item in items:
        found = [] if item.skip else [texts[request.out / name] for name in item.images]
        failures = [text for text in found if isinstance(text, CallFailed)]
        exam.failed += [f"{item.id}: {failure}" for failure in failures]
        text = "\n\n".join(text for text in found if isinstance(text, str)).strip()
        fields: dict[str, object] = {"images": []} if request.ocr else {}
        if failures or (found and not text):
            fields["skip"] = "OCR could not read its image"
        elif text and request.spoken and request.bench == "konet":
            fields["transcript"] = text
        elif text:
            fields["prompt"] = f"{text}\n\n{item.prompt}"
        changed.append(item.model_copy(update=fields))
    exam.notes.append(
        "The questions hold text that OCR read from images. It has errors, and loses figures and formulas."
    )
    return changed


def _spoken(
    items: Sequence[Item], request: BuildRequest, exam: Source, manifest: Manifest
) -> tuple[list[Item], Manifest]:
    from kspeech.audio.render import Renderer
    from kspeech.builder.exams.speaking import speakable_sample, with_speech

    renderer = Renderer(request.profile, seed=request.seed, accept_licences=request.accept_licences)
    exam.unspeakable |= {item.id: "there is no question to speak" for item in items if not item.prompt}
    sample = speakable_sample([as_speech(item) for item in items], exam, request.limit, request.seed)
    spoken = with_speech(sample, renderer, exam, request.out)
    exam.notes += renderer.notes
    if request.bench == "kmmlu":
        exam.notes.append("Spoken questions have no worked examples, so their text form has none either.")
    made = {
        "profile": request.profile.name,
        "models": manifest.models | renderer.models,
        "licences": [renderer.licence],
        "retries": dict(renderer.tally.retries),
    }
    return spoken, manifest.model_copy(update=made)


def _completed(manifest: Manifest, items: Sequence[Item], request: BuildRequest, exam: Source, shots: int) -> Manifest:
    options = {name: getattr(request, name) for name in ("limit", "spoken", "chain_of_thought", "ocr")}
    counts, sizes = Counter(item.task for item in items), Counter(item.task for item in exam.items)
    wanted = {task: min(size, request.limit or size) for task, size in sizes.items()}
    fields = {
        "options": options | {"tasks": list(request.tasks), "shots": shots},
        "licences": [*exam.licences, *manifest.licences],
        "tasks": [TaskSummary(task=task, language="ko", items=counts[task], wanted=wanted[task]) for task in sizes],
        "left_out": exam.left_out,
        "notes": exam.notes + _constant_answer(items),
    }
    return manifest.model_copy(update=fields)


def _constant_answer(items: Sequence[Item]) -> list[str]:
    """Exam keys favour some places, so chance understates what guessing earns."""
    places = Counter(item.choices.index(item.answers[0]) for item in items if item.scorer == "choice" and not item.skip)
    return [
        f"Always answering {OPTION_LABELS[place]} is right in {count} of {places.total()} multiple-choice items "
        f"({count / places.total():.1%})."
        for place, count in places.most_common(1)
    ]
