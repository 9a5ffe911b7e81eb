"""Where a draft stands, worked out from the record of decisions alone."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from kspeech.agents.drafts import Decision, State


class Standing(NamedTuple):
    state: State
    review: Literal["none", "bulk", "individual"] = "none"
    approved_by: Sequence[str] = ()
    rejected_by: Sequence[str] = ()
    comment: str = ""


def person(reviewer: str) -> str:
    """`Kim` and `kim` are one reviewer."""
    return reviewer.casefold()


def in_force(decisions: Sequence[Decision]) -> list[Decision]:
    undone = {decision.undoes for decision in decisions}
    return [decision for decision in decisions if decision.action != "undo" and decision.id not in undone]


def standing(decisions: Sequence[Decision], start: State, needed: int) -> Standing:
    """The outcome of the decisions about one version of a draft, which needs `needed` reviewers to agree."""
    votes: dict[str, Decision] = {}
    last = None
    for decision in in_force(decisions):
        if decision.action in ("approve", "reject", "settle"):
            votes[person(decision.reviewer)] = decision
        if decision.action not in ("edit", "confirm"):
            last = decision
    if last is None:
        return Standing(start)
    if last.action == "send-back":
        return Standing("sent-back", comment=last.comment)
    approvals = [vote for vote in votes.values() if approves(vote)]
    rejections = [vote for vote in votes.values() if not approves(vote)]
    state: State
    if last.action == "settle" or needed == 1 or (len(votes) >= needed and not (approvals and rejections)):
        state = "approved" if approves(last) else "rejected"
    else:
        state = "disputed" if approvals and rejections else "waiting"
    looked = last.action == "settle" or sum(vote.bulk is None for vote in approvals) >= needed
    return Standing(
        state,
        "none" if state != "approved" else "individual" if looked else "bulk",
        [vote.reviewer for vote in approvals],
        [vote.reviewer for vote in rejections],
        "; ".join(vote.comment for vote in rejections if vote.comment),
    )


def approves(vote: Decision) -> bool:
    return vote.action == "approve" or (vote.action == "settle" and bool(vote.details["approve"]))
