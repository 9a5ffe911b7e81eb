"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

Profile = Annotated[
    str | None, Option(metavar="NAME|FILE", help="Which engines do the work.  [default: gpu with CUDA, else cpu]")
]
Seed = Annotated[int, Option(metavar="N", min=0, max=2**63 - 1, help="The same seed gives the same result.")]
Concurrency = Annotated[int, Option(metavar="N", min=1, help="Requests to a server at once.")]
Timeout = Annotated[float, Option(metavar="S", help="How long to wait for one reply from a server.")]
Workers = Annotated[
    int | None, Option(metavar="N", min=1, help="Processes that share the work, one to a GPU. Needs the `ray` extra.")
]
Ray = Annotated[
    str | None, Option(metavar="ADDRESS", help="Run the workers on this Ray cluster.  [default: this machine]")
]
ReportLanguage = Annotated[Literal["en", "ko"], Option(help="The language of the report.")]
Published = Annotated[
    Path | None, Option(metavar="DIR", help="Local copies of the published sets, instead of the hub.")
]
JudgeName = Annotated[
    str | None, Option(metavar="NAME", help="Rates open answers: a served name, a hub id, or `local`.")
]
JudgeBaseUrl = Annotated[str | None, Option(metavar="URL", help="The judge's own server.")]
LabelErrors = Annotated[bool, Option("--label-errors", help="Have the judge say why each wrong reply is wrong.")]
Verdicts = Annotated[Path | None, Option(metavar="FILE", help="People's verdicts on a sample, for the judge's κ.")]
Fresh = Annotated[bool, Option("--fresh", help="Set the run's saved replies and verdicts aside, and ask again.")]
