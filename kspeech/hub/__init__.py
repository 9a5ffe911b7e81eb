"""A data set's files, on the hub at a recorded commit or in a local copy, read without torch or `datasets`."""

from pathlib import Path

from kspeech.hub.data_set import DataSet
from kspeech.hub.local import LocalDataSet
from kspeech.hub.media import Media, read_media
from kspeech.hub.remote import HubDataSet, HubUnavailable

__all__ = [
    "HUB",
    "DataSet",
    "HubDataSet",
    "HubUnavailable",
    "LocalDataSet",
    "Media",
    "is_hub",
    "open_data_set",
    "read_media",
]

HUB = "hub"


def is_hub(source: str | Path) -> bool:
    """Whether a `--source` is `hub` or `hub@REVISION`, rather than a path."""
    return isinstance(source, str) and source.partition("@")[0] == HUB


def open_data_set(repo: str, source: str | Path = HUB) -> DataSet:
    """`repo` on the hub when `source` is `hub` or `hub@REVISION`; otherwise the local copy at `source`."""
    if is_hub(source):
        return HubDataSet(repo, str(source).partition("@")[2])
    return LocalDataSet(Path(source).expanduser())
