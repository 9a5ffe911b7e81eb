"""The constraints that the published Korean IFEval lacks, recovered from its Korean text for `eval` to read."""

from functools import partial

from kspeech.agents.drafting import Job
from kspeech.agents.recovery import RecoveryAuthor, recovered_item, start
from kspeech.bench import Manifest, TaskSummary, sample_items, write_bench
from kspeech.builder.recipes.drafted import agent_models, drafting_for, provenance_of, sorted_drafts
from kspeech.builder.recipes.request import BuildRequest, BuildResult
from kspeech.cache import content_key
from kspeech.published import RECOVERED_CONSTRAINTS, korean_ifeval

_NOTE = "These items have constraints and no audio. `kspeech eval` joins them to the published KVoiceBench."


def build(request: BuildRequest) -> BuildResult:
    request.chosen_tasks(["ifeval"])
    sources = korean_ifeval(request.source)
    chosen = sample_items(sources.items, request.limit, request.seed)
    jobs = [Job(item.id, content_key(item.transcript), partial(start, item)) for item in chosen]
    with drafting_for(request) as (drafting, agent):
        store = drafting.store
        store.shelve_all_but(["constraints"], [job.id for job in jobs])
        failed = drafting.draft(RecoveryAuthor(agent), jobs)
        drafts = sorted_drafts(store, (job.id for job in jobs), request)
        accepted = ((store.content(entry.version), entry) for entry in drafts.accepted.values())
        items = [
            recovered_item(content).model_copy(update={"provenance": provenance_of(content, entry)})
            for content, entry in accepted
        ]
    manifest = Manifest(
        recipe=RECOVERED_CONSTRAINTS,
        seed=request.seed,
        options={"limit": request.limit},
        models=agent_models(item.provenance for item in items),
        revisions=sources.revisions,
        licences=sources.licences,
        review=request.review,
        tasks=[TaskSummary(task="ifeval", language="ko", items=len(items), wanted=len(chosen))],
        left_out=[*sources.left_out, *drafts.left_out],
        notes=[*sources.notes, _NOTE],
    )
    return BuildResult(write_bench(request.out, items, manifest), len(drafts.waiting), failed)
