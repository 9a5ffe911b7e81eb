from collections import Counter
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from kspeech.cli import options
from kspeech.cli.outcome import exit_on_failures
from kspeech.cli.status import table


def command(
    folder: Annotated[Path, Argument(metavar="DIR", help="A bench with approved twins.")],
    limit: Annotated[int, Option(metavar="N", min=1, help="At most this many twins for each kind of fault.")] = 30,
    seed: options.Seed = 0,
    profile: options.Profile = None,
    base_url: Annotated[str | None, Option(metavar="URL", help="A server for the agents' model.")] = None,
    agent_model: Annotated[str | None, Option(metavar="NAME", help="The agents' model.")] = None,
    concurrency: Annotated[int | None, Option(metavar="N", min=1, help="Requests to that server at once.")] = None,
) -> None:
    """Measure which mistranslations the agents' model catches.

    It plants faults in copies of your approved twins. The bench and its drafts stay as they are.
    """
    from kspeech.agents.transfer.faults import FAULTS
    from kspeech.agents.trial import COLUMNS, NO_FAULT
    from kspeech.api.plant import plant
    from kspeech.progress import printable

    model = {"base_url": base_url, "agent_model": agent_model}
    trial = plant(folder, limit=limit, seed=seed, profile=profile, concurrency=concurrency, **model)
    counts = trial.counts
    rows: list[list[object]] = [["Fault", *COLUMNS]]
    for kind in (*FAULTS, NO_FAULT):
        found = counts.get(kind, Counter())
        rows.append([kind, *("-" if name == "embedding" and not trial.embedded else found[name] for name in COLUMNS)])
    clean = counts.pop(NO_FAULT, Counter())
    lines = [*table(rows), ""]
    for what, total in (("Faults caught", sum(counts.values(), Counter[str]())), ("False alarms", clean)):
        if twins := total["twins"]:
            agent, either = (f"{total[name]} of {twins} ({total[name] / twins:.0%})" for name in ("agent", "any"))
            lines.append(f"{what}: {agent} by {trial.model}, {either} with the gates and the embedding")
    print(printable("\n".join(lines)))
    exit_on_failures(Counter(trial.failed))
