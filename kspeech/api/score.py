"""Score replies that were made elsewhere, or earlier, and report the gap."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from kspeech.api.benches import find_benches
from kspeech.api.choices import Judge
from kspeech.api.finish import Evaluation, OpenRun, open_judge, require_own_files
from kspeech.bench import Bench
from kspeech.errors import BadInput
from kspeech.evals.conditions import parse_condition
from kspeech.evals.outside_replies import read_replies
from kspeech.evals.planning import Slot, slots_of
from kspeech.evals.records import ModelInfo, Reply, RowKey, RunInfo
from kspeech.evals.reply_log import ReplyLog
from kspeech.evals.run import REPLIES_FILE, RUN_FILE, asked_benches, describe_bench, read_run_info
from kspeech.files import working_in
from kspeech.records import ASKED_FIELDS, Language
from kspeech.scorers import reason_to_skip
from kspeech.server import DEFAULT_CONCURRENCY

_WHAT_THE_MODEL_MET = (*ASKED_FIELDS, "audio", "images")


def score(
    benches: str | Path | Sequence[str | Path],
    replies: str | Path,
    *,
    out: str | Path,
    name: str | None = None,
    judge: str | Judge | None = None,
    base_url: str | None = None,
    concurrency: int = DEFAULT_CONCURRENCY,
    profile: str | Path | None = None,
    published: str | Path | None = None,
    language: Language = "en",
    fresh: bool = False,
) -> Evaluation:
    """`kspeech score`. `base_url` serves the judge. The replies of a kspeech run keep its model and sample."""
    path, folder = Path(replies), Path(out)
    judging = open_judge(judge, base_url, concurrency, profile)
    earlier = read_run_info(path.parent) if path.name == REPLIES_FILE and (path.parent / RUN_FILE).is_file() else None
    limit, seed = (earlier.limit, earlier.seed) if earlier else (None, 0)
    sampled = find_benches(benches, limit, seed, published)
    scored_benches = [each.bench for each in sampled]
    given = read_replies(path, scored_benches)
    if earlier:
        _require_same_questions(path.parent, earlier, scored_benches)

    inputs = list(dict.fromkeys(reply.input for reply in given.values())) or ["audio"]
    slots = list(slots_of(scored_benches, [parse_condition(label) for label in inputs]))
    model = earlier.model if earlier else ModelInfo(name=folder.resolve().name)
    info = RunInfo(
        model=model.model_copy(update={"name": name or model.name}),
        benches=[describe_bench(each.bench, each.total_items, folder) for each in sampled],
        inputs=inputs,
        limit=limit,
        seed=seed,
    )
    with working_in(folder):
        require_own_files(folder)
        in_place = (folder / REPLIES_FILE).exists() and path.samefile(folder / REPLIES_FILE)
        log = ReplyLog(folder, read_current=not in_place, fresh=fresh)
        rows = [_reply_for(slot, given) for slot in slots]
        return OpenRun(folder, info, scored_benches, slots).finish(rows, log, judging, language)


def _reply_for(slot: Slot, given: Mapping[RowKey, Reply]) -> Reply:
    if reply := given.get((slot.bench.name, str(slot.condition), slot.item.id)):
        return reply
    reason = reason_to_skip(slot.item)
    return slot.reply(skipped=reason) if reason else slot.reply(failed="there is no reply to this item")


def _require_same_questions(run: Path, earlier: RunInfo, benches: Sequence[Bench]) -> None:
    """A corrected gold answer may be scored again; a changed question has to be asked again."""
    asked = {(bench.name, item.id): item for bench in asked_benches(run, earlier) for item in bench.items}
    for bench in benches:
        for item in bench.items:
            before = asked.get((bench.name, item.id), item)
            if changed := [field for field in _WHAT_THE_MODEL_MET if getattr(before, field) != getattr(item, field)]:
                raise BadInput(
                    f"the `{changed[0]}` of item {item.id!r} has changed since {run} asked it. "
                    "Repeat `kspeech eval`, which asks only what has changed.",
                    bench.folder,
                )
