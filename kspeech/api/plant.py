"""Plant faults in a bench's approved twins, and count what the agents' model catches."""

from functools import cache
from itertools import islice
from pathlib import Path
from random import Random

from kspeech.agents.agent import Agent
from kspeech.agents.drafting import DraftOptions
from kspeech.agents.drafts import Filter
from kspeech.agents.nodes import Context
from kspeech.agents.store import REVIEW_FOLDER, Store
from kspeech.agents.transfer.faults import FAULTS, names_in, with_fault
from kspeech.agents.trial import NO_FAULT, Case, Trial, try_critics
from kspeech.api.build import served_model_name
from kspeech.errors import BadInput
from kspeech.settings import load_profile

_TWINS_READ_FOR_NAMES = 200


def plant(
    folder: str | Path,
    *,
    limit: int = 30,
    seed: int = 0,
    profile: str | Path | None = None,
    base_url: str | None = None,
    agent_model: str | None = None,
    concurrency: int | None = None,
) -> Trial:
    """`kspeech plant`: up to `limit` twins with each kind of fault, and as many with none. No draft is changed."""
    if limit < 1:
        raise BadInput("--limit must be at least 1.")
    with Store(Path(folder)) as store:
        approved = sorted(store.drafts(Filter("approved", "transfer")), key=lambda draft: draft.id)
        drafts = [
            draft.having(fields={name: text for name, text in draft.fields.items() if name != "spoken"})
            for draft in approved
            if not {"redesigned", "swapped"}.intersection(draft.marks)
        ]
        if not drafts:
            raise BadInput("no translated twin is approved yet. Approve some with `kspeech review`.", folder)
        chance = Random(seed)
        chance.shuffle(drafts)
        names = names_in(draft.fields["question"] for draft in drafts[:_TWINS_READ_FOR_NAMES])
        cases = [Case(NO_FAULT, draft) for draft in drafts[:limit]]
        for kind in FAULTS:
            planted = (with_fault(kind, draft, chance.sample(names, len(names))) for draft in drafts)
            cases += (Case(kind, draft) for draft in islice(filter(None, planted), limit))
        name = agent_model or (base_url and served_model_name(base_url))
        options = DraftOptions(cache(lambda: load_profile(profile)), base_url, name, concurrency)
        context = Context(Agent(options.open_model, store.folder / REVIEW_FOLDER), store)
        trial = Trial(context.agent.model.name)
        for outcome in try_critics(cases, context):
            if isinstance(outcome, str):
                trial.failed.append(outcome)
            else:
                trial.outcomes.append(outcome)
        return trial
