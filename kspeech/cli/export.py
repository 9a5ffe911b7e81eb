from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def command(
    bench: Annotated[Path, Argument(metavar="DIR", help="The bench.")],
    out: Annotated[Path, Option(metavar="DIR", help="A new folder, or an earlier export.")],
) -> None:
    """Write a bench as a Hugging Face data set, with its card."""
    from kspeech.api.export import export

    done = export(bench, out=out)
    print(f"{sum(done.configs.values())} items in {len(done.configs)} configs: {', '.join(done.configs)}")
    for part, count in done.withheld.items():
        print(f"The {part} of {count} items is exported as references: its licence does not allow sharing it.")
    print(f"Data set and card: {done.folder}")
