import shlex
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument

if TYPE_CHECKING:
    from kspeech.agents.drafts import State
    from kspeech.api.status import Status

_STATES: tuple[State, ...] = ("waiting", "disputed", "sent-back", "approved", "rejected", "dropped", "failed")
_REVIEWS = {"individual": "one by one", "bulk": "in bulk", "none": "not reviewed"}
_REASONS_SHOWN = 20


def command(folder: Annotated[Path, Argument(metavar="DIR", help="A bench, finished or not.")]) -> None:
    """Show what is drafted, waiting, rejected (and why), rendered and done."""
    from kspeech.api.status import status
    from kspeech.progress import printable

    found = status(folder)
    print(printable("\n".join([*_drafts(found), *_left_out(found), *_items(found)])))


def _drafts(found: Status) -> Iterator[str]:
    if not found.drafts:
        return
    states = [state for state in _STATES if found.count(state) or state in ("waiting", "approved", "rejected")]
    rows: list[list[object]] = [["Task", "drafted", *states, "rendered"]]
    for (kind, task), counts in found.drafts.items():
        name = f"{task} ({kind}s)" if kind in ("tag", "clip", "rule") else task
        rendered = found.rendered[task] if kind == "transfer" else "-"
        rows.append([name, counts.total(), *(counts[state] for state in states), rendered])
    yield from table(rows)
    if found.failing:
        yield f"Gates that waiting drafts fail: {_listed(found.failing)}"
    if found.approvals:
        yield f"Approved: {_listed({_REVIEWS[how]: count for how, count in found.approvals.items()})}"
    if found.decisions:
        yield f"Decisions: {_listed(found.decisions)}"
    if (both := found.agreement) and both.drafts:
        kappa = "undefined" if both.kappa is None else f"{both.kappa:.2f}"
        yield f"Double review: agreed on {both.agreed} of {both.drafts}, Cohen's κ {kappa}"
    if waiting := found.count("waiting", "disputed"):
        yield f"{waiting} waiting for review: kspeech review {shlex.quote(str(found.folder))}"
    yield ""


def _left_out(found: Status) -> Iterator[str]:
    if not found.left_out:
        return
    reasons = Counter(f"{entry.stage}: {' '.join(entry.reason.split()):.160}" for entry in found.left_out)
    yield f"{len(found.left_out)} left out ({_listed(Counter(entry.stage for entry in found.left_out))}):"
    # What people wrote comes before what a rule repeats a thousand times.
    shown = sorted(reasons, key=lambda reason: (not reason.startswith("review:"), -reasons[reason]))[:_REASONS_SHOWN]
    yield from (f"  {reasons[reason]} × {reason}" for reason in shown)
    if len(reasons) > len(shown):
        yield f"  and {len(reasons) - len(shown)} other reasons"
    yield ""


def _items(found: Status) -> Iterator[str]:
    tasks = dict.fromkeys(task for task, _ in found.items)
    if tasks:
        counts = ([task, found.items[task, "ko"], found.items[task, "en"]] for task in tasks)
        yield from table([["Task", "Korean", "English"], *counts])
    yield f"Done: {found.items.total()} items in the bench"
    if found.review:
        yield f"Model-written: {_listed({_REVIEWS[how]: count for how, count in found.review.items()})}"


def table(rows: list[list[object]]) -> Iterator[str]:
    from rich.cells import cell_len

    widths = [max(cell_len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    for name, *counts in rows:
        numbers = (f"{count:>{width}}" for count, width in zip(counts, widths[1:], strict=True))
        yield "  ".join([str(name) + " " * (widths[0] - cell_len(str(name))), *numbers])


def _listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name} {count}" for name, count in Counter(counts).most_common())
