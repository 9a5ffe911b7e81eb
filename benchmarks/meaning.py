"""What the gates and critics make of tests/faults/translations.jsonl.

`python -m benchmarks.meaning FOLDER` measures the gates and the embedding. With `--agent` the profile's model, or the
one at `--base-url`, reads the wrong twins and then the good ones. Its replies are kept in FOLDER, so a run continues.
"""

import argparse
from itertools import takewhile
from pathlib import Path
from time import monotonic

from kspeech.agents.drafting import DraftOptions, open_drafter
from kspeech.agents.nodes import Context
from kspeech.agents.nodes.gates import gated
from kspeech.agents.nodes.meaning import embed
from kspeech.agents.trial import NO_FAULT, Case, Outcome, Trial, try_critics
from kspeech.settings import load_profile
from tests.support.translations import ROWS, good, unrelated, wrong


def without_agent(context: Context) -> None:
    for half, rows in {"odd lines": ROWS[::2], "even lines": ROWS[1::2], "all": ROWS}.items():
        for name, drafts in {"good": good(rows), "another item's": unrelated(rows)}.items():
            checked = [gated(embed(draft, context)) for draft in drafts]
            similarities = sorted(draft.similarity or 0 for draft in checked)
            stopped = sum(not draft.passed for draft in checked)
            print(f"{half}, {name}: {stopped} of {len(drafts)} stopped; cosine {similarities[0]} to {similarities[-1]}")


def with_agent(context: Context, seconds: float) -> None:
    cases = [*(Case("fluent and wrong", draft) for draft in wrong()), *(Case(NO_FAULT, draft) for draft in good())]
    trial, end = Trial(context.agent.model.name), monotonic() + seconds
    for outcome in takewhile(lambda _: monotonic() < end, try_critics(cases, context)):
        if isinstance(outcome, Outcome):
            trial.outcomes.append(outcome)
            draft = outcome.draft
            print(outcome.kind, draft.id, draft.back_translation, [each.reason for each in draft.failures], flush=True)
        else:
            print(outcome)
    for kind, counts in trial.counts.items():
        print(kind, dict(counts), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--agent", action="store_true")
    parser.add_argument("--base-url")
    parser.add_argument("--agent-model")
    parser.add_argument("--seconds", type=float, default=float("inf"), help="Stop after this long.")
    given = parser.parse_args()
    given.folder.mkdir(parents=True, exist_ok=True)
    with open_drafter(given.folder, DraftOptions(load_profile, given.base_url, given.agent_model)) as drafter:
        if given.agent:
            with_agent(drafter, given.seconds)
        else:
            without_agent(drafter)
