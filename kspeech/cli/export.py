from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def command(
    bench: Annotated[Path, Argument(metavar="DIR", help="The bench.")],
    out: Annotated[Path, Option(metavar="DIR", help="A new folder, or an earlier export.")],
) -> None:
    """Write a bench as a Hugging Face data set, with its card."""
    from kspeech.api.export import export
    from kspeech.progress import printable

    done = export(bench, out=out)
    configs = "1 config" if len(done.configs) == 1 else f"{len(done.configs)} configs"
    print(f"{sum(done.configs.values())} items in {configs}: {', '.join(done.configs)}")
    for part, count in done.withheld.items():
        print(f"The {part} of {count} items is exported as references: its licence is unknown or forbids sharing.")
    for note in done.notes:
        print(printable(note))
    print(f"Data set and card: {done.folder}")
