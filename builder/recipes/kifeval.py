"""The constraints that the published Korean IFEval lacks, recovered from its Korean text for `eval` to read."""

from kspeech.agents.drafting import agent_models, open_drafter
from kspeech.agents.nodes.constraints import blank_draft, recovered_item
from kspeech.bench import Manifest, TaskSummary, sample_items, write_bench
from kspeech.builder.recipes.drafted import draft_options
from kspeech.builder.recipes.request import BuildRequest, BuildResult
from kspeech.sources.benchmark import find_benchmark
from kspeech.sources.readers.published import RECOVERED_CONSTRAINTS
from kspeech.sources.reading import read_benchmark
from kspeech.sources.source import Request

_NOTE = "These items have constraints and no audio. `kspeech eval` joins them to the published KVoiceBench."


def build(request: BuildRequest) -> BuildResult:
    request.chosen_tasks(["ifeval"])
    sources = read_benchmark(find_benchmark(RECOVERED_CONSTRAINTS), Request(request.source))
    chosen = sample_items(sources.items, request.limit, request.seed)
    ids = [item.id for item in chosen]
    with open_drafter(request.out, draft_options(request)) as drafter:
        drafter.store.archive_all_but(["constraints"], ids)
        failed = drafter.draft(map(blank_draft, chosen))
        drafts = drafter.reviewed(ids)
        items = [recovered_item(drafter.store.as_of(entry)) for entry in drafts.accepted.values()]
    manifest = Manifest(
        recipe=RECOVERED_CONSTRAINTS,
        seed=request.seed,
        options={"limit": request.limit},
        models=agent_models(items),
        revisions=sources.revisions,
        licences=sources.licences,
        review=request.review,
        tasks=[TaskSummary(task="ifeval", language="ko", items=len(items), wanted=len(chosen))],
        left_out=[*sources.left_out, *drafts.left_out],
        notes=[*sources.notes, _NOTE],
    )
    return BuildResult(write_bench(request.out, items, manifest), len(drafts.waiting), failed)
