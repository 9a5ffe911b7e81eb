"""Adversarial filtering: the part of a bench that earlier runs found hard."""

import shutil
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from kspeech.bench import Bench, LeftOut, Manifest, media_of, write_bench
from kspeech.errors import BadInput
from kspeech.evals.analysis.identity import item_key
from kspeech.evals.run import Run
from kspeech.files import file_inside, replacing
from kspeech.progress import tracked
from kspeech.records import Item
from kspeech.scorers import scorer_named

Keep = Literal["all-wrong", "not-all-right"]

RECIPE = "filter"


def filter_bench(runs: Sequence[Run], name: str, input_label: str, keep: Keep, out: Path) -> Bench:
    """Twins stay or go together, by a rule that treats the languages alike, so that filtering makes no gap."""
    asked = [_bench_of(run, name) for run in runs]
    items = _same_items(runs, asked)
    outcomes = [_outcomes(run, name, input_label) for run in runs]
    twins: dict[tuple[str, str], list[Item]] = defaultdict(list)
    for item in items:
        twins[(item.task, item.pair) if item.pair else ("", item.id)].append(item)
    reasons: dict[str, str] = {}
    for unit in twins.values():
        right = [
            outcome.get(item.id) if scorer_named(item.scorer).right_or_wrong else None
            for item in unit
            for outcome in outcomes
        ]
        if reason := _reason_to_drop(right, keep):
            reasons |= dict.fromkeys((item.id for item in unit), reason)
    kept = [item for item in items if item.id not in reasons]
    if not kept:
        why = "; ".join(f"{count} × {reason}" for reason, count in Counter(reasons.values()).most_common())
        raise BadInput(f"No item of {name} is left to make a bench of: {why}.")
    _copy_media(asked[0], kept, out.resolve())
    left_out = [
        LeftOut(id=item.id, language=item.language, stage=RECIPE, reason=reasons[item.id])
        for item in items
        if item.id in reasons
    ]
    baselines = [run.info.model.name for run in runs]
    note = (
        f"Filtered against {', '.join(baselines)} from the {len(items)} items of {name} that they were asked. "
        "These baselines score low here by construction."
    )
    source = asked[0].manifest or Manifest(recipe=RECIPE)
    changes = {
        "recipe": RECIPE,
        "options": {"bench": name, "input": input_label, "keep": keep, "baselines": baselines},
        "tasks": [],
        "left_out": left_out,
        "notes": [*(f"Before filtering: {earlier}" for earlier in source.notes), note],
    }
    return write_bench(out, kept, source.model_copy(update=changes))


def _reason_to_drop(right: Sequence[bool | None], keep: Keep) -> str | None:
    if keep == "not-all-right":
        return "every baseline got it, and any twin, right" if all(right) else None
    if any(right):
        return "a baseline got it, or its twin, right"
    return "a baseline has no right-or-wrong score for it, or its twin" if None in right else None


def _bench_of(run: Run, name: str) -> Bench:
    for bench in run.benches:
        if bench.name == name:
            return bench
    raise BadInput(f"this run did not ask a bench named {name!r}.", run.folder)


def _same_items(runs: Sequence[Run], asked: Sequence[Bench]) -> list[Item]:
    items: dict[str, Item] = {}
    for run, bench in zip(runs, asked, strict=True):
        for item in bench.items:
            first = items.setdefault(item.id, item)
            if first is not item and _question(first) != _question(item):
                raise BadInput(f"the item {item.id!r} differs from the one that {runs[0].folder} asked.", run.folder)
    return list(items.values())


def _question(item: Item) -> object:
    """Without tags and other labels, which may have been added between two runs."""
    return item_key(item), item.pair, media_of(item)


def _outcomes(run: Run, name: str, input_label: str) -> dict[str, bool]:
    if input_label not in run.info.inputs:
        raise BadInput(f"this run has no input {input_label!r}, only: {', '.join(run.info.inputs)}.", run.folder)
    return {
        score.id: score.score == 1
        for score in run.scores
        if (score.bench, score.input) == (name, input_label) and score.score is not None
    }


def _copy_media(source: Bench, items: Sequence[Item], out: Path) -> None:
    names = {name for item in items for name in media_of(item)}
    for name in tracked(names, "Copying clips and images", len(names)):
        if not (original := source.file(name)).is_file():
            raise BadInput(f"{name} is no longer in the bench that the runs asked.", source.folder)
        with replacing(file_inside(out, name)) as copy:
            shutil.copyfile(original, copy)
