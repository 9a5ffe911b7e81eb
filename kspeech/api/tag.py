"""Tag the items of any bench that need knowledge particular to Korea."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from kspeech.agents.agent import Agent, agents_model
from kspeech.agents.drafting import Drafting
from kspeech.agents.drafts import Filter
from kspeech.agents.store import REVIEW_FOLDER, Store
from kspeech.agents.tagging import TagAuthor, is_taggable, tag_job, with_approved_tags
from kspeech.api.build import served_model_name
from kspeech.bench import ITEMS_FILE, Bench, is_edited, open_bench, write_bench
from kspeech.errors import BadInput
from kspeech.files import working_in, write_records
from kspeech.records import KOREAN_SPECIFIC
from kspeech.settings import load_profile


@dataclass(frozen=True)
class TagResult:
    bench: Bench
    tagged: int
    """Korean items that have the tag."""
    waiting: int
    unread: int
    """Korean items that have no text for the agent to read."""
    failed: list[str]


def tag(
    folder: str | Path,
    *,
    profile: str | Path | None = None,
    base_url: str | None = None,
    agent_model: str | None = None,
    concurrency: int | None = None,
) -> TagResult:
    """`kspeech tag`: propose the tag for items not yet read, and apply what reviewers have approved."""
    root = open_bench(Path(folder)).folder
    with working_in(root):
        bench = open_bench(root)
        korean = [item for item in bench.items if item.language == "ko"]
        if not (readable := list(filter(is_taggable, korean))):
            raise BadInput("there is no Korean item with a transcript or a prompt to read.", folder)
        with Store(root, building=True) as store, Drafting(store) as drafting:
            chosen_profile = cache(lambda: load_profile(profile))
            agent = Agent(
                lambda: agents_model(
                    chosen_profile, base_url, agent_model or (base_url and served_model_name(base_url)), concurrency
                ),
                root / REVIEW_FOLDER,
            )
            known = store.entries()
            # An item that came with the tag keeps it, whatever an agent would say.
            jobs = [job for item in readable if (job := tag_job(item)).id in known or KOREAN_SPECIFIC not in item.tags]
            store.shelve_all_but(["tag"], [job.id for job in jobs])
            failed = drafting.draft(TagAuthor(agent), jobs, "Reading items")
            waiting = store.count(Filter("waiting", "tag")) + store.count(Filter("disputed", "tag"))
        bench = _with_tags(open_bench(root))
    tagged = sum(item.language == "ko" and KOREAN_SPECIFIC in item.tags for item in bench.items)
    return TagResult(bench, tagged, waiting, len(korean) - len(readable), failed)


def _with_tags(bench: Bench) -> Bench:
    items = with_approved_tags(bench.folder, bench.items)
    if items == list(bench.items):
        return bench
    # An edited bench keeps the hashes of its build, so that the next build still sees the edits.
    if bench.manifest and not is_edited(bench.folder):
        return write_bench(bench.folder, items, bench.manifest)
    write_records(bench.folder / ITEMS_FILE, items)
    return Bench(bench.name, bench.folder, items, bench.manifest)
