"""The one build: read, draft, review, speak, check, write.

No step records that it is done. Each looks its results up by their keys, in the cache or the review store, so
repeating a build does only the work whose key has changed.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from kspeech.agents.nodes.tags import with_approved_tags
from kspeech.bench import Bench, TaskSummary, write_bench
from kspeech.builder.request import BuildRequest, BuildResult
from kspeech.builder.steps.checking import check_recordings
from kspeech.builder.steps.drafting import draft_korean_twins
from kspeech.builder.steps.reading import read
from kspeech.builder.steps.speaking import speak
from kspeech.builder.work import Work
from kspeech.errors import BadInput
from kspeech.records import OPTION_LABELS, Item
from kspeech.runtime.user_code import load_named
from kspeech.sources.benchmark import Benchmark, StepName

# People review between two builds: `draft` gives the bench only what they have approved so far.
STEPS: dict[StepName, Callable[[Work], None]] = {
    "read": read,
    "draft": draft_korean_twins,
    "speak": speak,
    "check": check_recordings,
}

_JOINED_CLIP = re.compile(r"(?:\.\d+-\d+-)?clip-[0-9a-f]{20}\.wav")


def build_bench(benchmark: Benchmark, request: BuildRequest) -> BuildResult:
    """Build it in `request.out`, which exists and is locked, or continue building it."""
    if "review" in benchmark.steps and "draft" not in benchmark.steps:
        raise BadInput("the step `review` is of what `draft` wrote. Name both, or neither.", benchmark.path)
    work = Work(benchmark, request, {"read", *benchmark.steps, *(("speak", "check") if request.spoken else ())})
    if request.text_only:
        work.options["text_only"] = True
    for name, usual in STEPS.items():
        if name in work.steps and not (request.text_only and name in ("speak", "check")):
            own = benchmark.step_code.get(name)
            (load_named(own, benchmark.path.parent)[0] if own else usual)(work)
    return BuildResult(_write(work), work.waiting, work.source.failed)


def _write(work: Work) -> Bench:
    request, source = work.request, work.source
    items = with_approved_tags(request.out, work.items)
    counts = Counter((item.task, item.language) for item in items)
    counted = [
        TaskSummary(task=task, language=language, items=counts[task, language], wanted=wanted)
        for (task, language), wanted in work.wanted.items()
    ]
    manifest = source.manifest(
        recipe=work.benchmark.name,
        seed=request.seed,
        options={"tasks": list(request.tasks), "limit": request.limit} | work.options,
        models=work.models,
        licences=list({each.source: each for each in (*source.licences, *work.licences)}.values()),
        tasks=[*work.summaries, *counted],
        retries=work.retries,
        notes=source.notes + ([] if work.benchmark.steps else _constant_answer(items)),
    )
    bench = write_bench(request.out, items, manifest)
    _remove_unused_clips(request.out, items)
    return bench


def _constant_answer(items: Sequence[Item]) -> list[str]:
    """Exam keys favour some places, so chance understates what guessing earns."""
    keyed = [item for item in items if item.scorer == "choice" and not item.skip]
    places = Counter(item.choices.index(item.answers[0]) for item in keyed)
    return [
        f"Always answering {OPTION_LABELS[place]} is right in {count} of {places.total()} multiple-choice items "
        f"({count / places.total():.1%})."
        for place, count in places.most_common(1)
    ]


def _remove_unused_clips(out: Path, items: Sequence[Item]) -> None:
    """Those that earlier builds joined from a corpus, and nothing else."""
    used = {item.audio for item in items}
    for path in out.glob("audio/*clip-*.wav"):
        if _JOINED_CLIP.fullmatch(path.name) and f"audio/{path.name}" not in used:
            path.unlink()
