"""Export a bench as a Hugging Face data set."""

from pathlib import Path

from kspeech.bench import open_bench
from kspeech.builder.export import Export, export_bench


def export(bench: str | Path, *, out: str | Path) -> Export:
    """`kspeech export`. It writes a folder and uploads nothing."""
    return export_bench(open_bench(Path(bench)), Path(out))
