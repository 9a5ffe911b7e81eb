"""Build a bench, or continue building it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from kspeech.agents.transfer.own_rules import read_own_rules
from kspeech.bench import BENCHES_FOLDER, require_own_folder
from kspeech.builder.corpora import refuse_output_inside
from kspeech.builder.pipeline import build_bench
from kspeech.builder.request import BuildRequest, BuildResult
from kspeech.errors import BadInput
from kspeech.files import working_in
from kspeech.progress import say
from kspeech.runtime.server import Server
from kspeech.sources.benchmark import PUBLISHED_PREFIX, find_benchmark
from kspeech.workers import using_workers

type Paths = str | Path | Sequence[str | Path]


def build(
    bench: str | Path,
    *,
    out: str | Path | None = None,
    corpus: Paths = (),
    english_corpus: Paths = (),
    source: str | Path | None = None,
    tasks: Sequence[str] = (),
    limit: int | None = None,
    seed: int = 0,
    review: Literal["human", "none"] = "human",
    reviewers: int | None = None,
    profile: str | Path | None = None,
    workers: int | None = None,
    ray: str | None = None,
    base_url: str | None = None,
    agent_model: str | None = None,
    concurrency: int | None = None,
    rules: str | Path | None = None,
    text_only: bool = False,
    english_audio: Literal["render", "original"] = "render",
    accept_licences: Sequence[str] = (),
    spoken: bool = False,
    shots: int | None = None,
    chain_of_thought: bool = False,
    ocr: bool = False,
    papers: str | Path | None = None,
    labels: str | Path | None = None,
) -> BuildResult:
    """`kspeech build`. `bench` is a benchmark file or a bundled one's name. `BuildRequest` describes each option."""
    benchmark = find_benchmark(bench)
    if str(bench).lower().startswith(PUBLISHED_PREFIX):
        raise BadInput(f"{bench} needs no build. Give it to `kspeech eval --bench`.")
    if limit is not None and limit < 1:
        raise BadInput("--limit must be at least 1.")
    if rules is not None and ("draft" not in benchmark.steps or "draft" in benchmark.step_code):
        raise BadInput(f"--rules is for twins that agents draft from English items, and {benchmark.name} has none.")
    if text_only and spoken:
        raise BadInput("--spoken adds a voice and --text-only leaves it out. Give one of them.")
    if text_only and "speak" not in benchmark.steps:
        raise BadInput(f"--text-only leaves out the voice, and this build of {benchmark.name} has none.")
    request = BuildRequest(
        out=Path(out) if out else BENCHES_FOLDER / benchmark.name,
        corpus=_paths(corpus),
        english_corpus=_paths(english_corpus),
        source=None if source is None else str(source),
        tasks=[
            task.strip().lower() for task in (tasks.split(",") if isinstance(tasks, str) else tasks) if task.strip()
        ],
        limit=limit,
        seed=seed,
        review=review,
        reviewers=reviewers,
        profile_name=profile,
        rules=None if rules is None else read_own_rules(Path(rules).expanduser()),
        text_only=text_only,
        base_url=base_url,
        agent_model=agent_model or (served_model_name(base_url) if base_url else None),
        concurrency=concurrency,
        english_audio=english_audio,
        accept_licences=accept_licences,
        spoken=spoken,
        shots=shots,
        chain_of_thought=chain_of_thought,
        ocr=ocr,
        papers=Path(papers) if papers else None,
        labels=Path(labels) if labels else None,
    )
    benchmark.check_options(name for name, value in request.build_options.items() if value)
    refuse_output_inside(request.out, [*request.corpus, *request.english_corpus])
    require_own_folder(request.out, benchmark.name)
    with using_workers(workers, ray) as pool, working_in(request.out):
        return build_bench(benchmark, replace(request, workers=pool))


def served_model_name(base_url: str) -> str:
    """The agents' model, when the user named only its server."""
    names = Server(base_url).model_names()
    if len(names) > 1:
        raise BadInput(f"The server has {len(names)} models. Choose one with --agent-model: {', '.join(names[:20])}.")
    if not names:
        say("The server lists no model, so it is asked for 'default'. Name another with --agent-model.")
    return names[0] if names else "default"


def _paths(paths: Paths) -> list[Path]:
    return [Path(path) for path in ([paths] if isinstance(paths, str | Path) else paths)]
