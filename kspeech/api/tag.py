"""Tag the items of any bench that need knowledge particular to Korea."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from kspeech.agents.drafting import DraftOptions, open_drafter
from kspeech.agents.nodes.tags import draft_id, is_taggable, tag_draft, with_approved_tags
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
        name = agent_model or (base_url and served_model_name(base_url))
        options = DraftOptions(cache(lambda: load_profile(profile)), base_url, name, concurrency)
        with open_drafter(root, options) as drafter:
            known = drafter.store.entries()
            # An item that came with the tag keeps it, whatever an agent would say.
            wanted = [item for item in readable if KOREAN_SPECIFIC not in item.tags or draft_id(item) in known]
            drafter.store.archive_all_but(["tag"], map(draft_id, wanted))
            failed = drafter.draft(map(tag_draft, wanted), "Reading items")
            waiting = drafter.store.undecided("tag")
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
