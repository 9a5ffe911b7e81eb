"""Find the twins that several models' runs cast doubt on, and put them before reviewers."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from kspeech.agents.drafts import State
from kspeech.agents.suspects import SuspectPair, queue_suspects, reason_for, rejected_twins, review_folder_of
from kspeech.api.report import run_folders
from kspeech.errors import BadInput
from kspeech.evals.analysis.comparison import compare_runs
from kspeech.evals.analysis.outcomes import line_up
from kspeech.evals.analysis.suspects import LEAST_MODELS, Suspect, first_of_each_model
from kspeech.evals.run import open_runs
from kspeech.progress import tracked


@dataclass(frozen=True)
class Suspects:
    twins: list[Suspect]
    """One for each pair and input. Pairs that reviewers have rejected are not among them."""
    queues: dict[Path, Counter[State]]
    """By the folder that `kspeech review` opens, where its pairs stand."""


def suspects(runs: Sequence[str | Path]) -> Suspects:
    """`kspeech suspects`. Repeating it keeps what reviewers have decided."""
    folders = run_folders(runs)
    lined = line_up(tracked(open_runs(folders), "Reading runs", len(folders)), rejected_twins)
    comparison, queues = compare_runs(lined), defaultdict[Path, list[SuspectPair]](list)
    askers = {label: [run for run in lined if label in run.inputs] for label in ("audio", "text")}
    models = {label: len(first_of_each_model(own)) for label, own in askers.items()}
    if (most := max(models.values())) < LEAST_MODELS:
        raise BadInput(
            f"Suspect twins take runs of at least {LEAST_MODELS} models with different names, all with the input "
            f"audio or all with text. These have {most}."
        )
    if not any(one.items for one in comparison.overlaps if models.get(one.input, 0) >= LEAST_MODELS):
        raise BadInput("These runs have no answered item in common. Name runs of the same bench.")
    pairs: dict[tuple[Path, str], SuspectPair] = {}
    for one in comparison.suspects:
        catalog = askers[one.input][0].catalog
        places = catalog.positions[one.en_bench][one.en_id], catalog.positions[one.ko_bench][one.ko_id]
        english, korean = ((catalog.benches[at], catalog.items[at]) for at in places)
        pair = pairs.setdefault((review_folder_of(korean[0]), one.ko_id), SuspectPair(english, korean, {}))
        pair.reasons[one.input] = reason_for(one.agreeing, one.models, wrong_in_korean=one.wrong_in == "ko")
    for (folder, _), pair in pairs.items():
        queues[folder].append(pair)
    return Suspects(comparison.suspects, {at: Counter(queue_suspects(at, own)) for at, own in queues.items()})
