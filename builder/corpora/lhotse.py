"""Lhotse manifests: cuts, or supervisions beside their recordings. Only sources that are files are read."""

import gzip
import re
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from kspeech.builder.corpora.folder import Folder
from kspeech.builder.corpora.subcorpus import Subcorpus
from kspeech.errors import BadInput
from kspeech.files import MAX_TEXT_BYTES, decode_text
from kspeech.files.tables import Row, json_rows, read_rows

type Entry = dict[str, Any]

_WHOLE_WITHIN_SECONDS = 0.02


def read(folder: Folder, manifests: Sequence[str]) -> Subcorpus:
    subcorpus = Subcorpus.of_unknown_terms("Lhotse manifests")
    for name in manifests:
        recordings = _recordings_beside(folder, name)
        for row in _rows(folder.root / name):
            try:
                if "recording_id" in row.values:
                    _add(subcorpus, folder, name, row.values, recordings.get(row.values["recording_id"]), 0.0)
                    continue
                if "tracks" in row.values:
                    subcorpus.skip(row.values["id"], "it is a mix of several cuts")
                for supervision in row.values.get("supervisions") or ():
                    _add(subcorpus, folder, name, supervision, row.values.get("recording"), row.values["start"])
            except (KeyError, TypeError, AttributeError) as error:
                raise row.error(f"not a Lhotse cut or supervision: a field is missing or wrong ({error}).") from error
    return subcorpus


def _recordings_beside(folder: Folder, name: str) -> dict[str, Entry]:
    last = name.rpartition("/")[2]
    if "cuts" in last.lower():
        return {}
    wanted = re.sub("supervisions", "recordings", last, flags=re.IGNORECASE)
    if not (path := folder.find(wanted, name)):
        raise BadInput(f"these supervisions need {wanted} beside them.", folder.root / name)
    return {row.values["id"]: row.values for row in _rows(path, ["id"])}


def _rows(path: Path, required: Sequence[str] = ()) -> Iterator[Row]:
    if path.suffix.lower() != ".gz":
        return read_rows(path, required)
    try:
        with gzip.open(path) as file:
            data = file.read(MAX_TEXT_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise BadInput(f"cannot be unpacked: {error}.", path) from error
    if len(data) > MAX_TEXT_BYTES:
        raise BadInput(f"unpacked, it is over the limit of {MAX_TEXT_BYTES // 2**30} GiB. Split it.", path)
    return json_rows(path, decode_text(data, path), required)


def _add(
    subcorpus: Subcorpus, folder: Folder, manifest: str, said: Entry, recording: Entry | None, offset: float
) -> None:
    sources = recording["sources"] if recording else []
    edits = [each for each in (recording or {}).get("transforms") or () if each["name"] != "Resample"]
    if not recording or len(sources) != 1 or sources[0]["type"] != "file" or edits:
        subcorpus.skip(
            said["id"], "its recording is not one unchanged file; commands are never run, nor addresses fetched"
        )
        return
    start, seconds = offset + said["start"], said["duration"]
    whole = start == 0 and seconds >= recording["duration"] - _WHOLE_WITHIN_SECONDS
    custom = said.get("custom") or {}
    labels: Entry = {label: custom.get(label) for label in ("age", "accent", "emotion", "role", "topic")}
    # Lhotse's FLEURS recipe invents its speakers.
    invented = "fleurs" in manifest.lower()
    subcorpus.add(
        said["id"],
        folder.locate(sources[0]["source"], manifest),
        said.get("text") or "",
        span=(0.0, None) if whole else (round(max(start, 0), 6), round(start + seconds, 6)),
        speaker=None if invented else said.get("speaker"),
        gender=said.get("gender"),
        session=None if whole else recording["id"],
        **labels,
    )
