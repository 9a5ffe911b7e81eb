"""FLEURS: `<language>/{train,dev,test}.tsv` without a header. Its first column is a sentence, not a speaker."""

import re
from collections.abc import Sequence
from pathlib import Path

from kspeech.bench import Licence
from kspeech.builder.corpora.folder import Folder
from kspeech.builder.corpora.subcorpus import Subcorpus
from kspeech.errors import BadInput
from kspeech.records import LANGUAGES

LICENCE = Licence(source="FLEURS", name="CC-BY-4.0", credit="FLEURS (Conneau et al., 2022)")

_ROW = re.compile(r"\d+\t[^\t]+\.wav\t")
_LOCALE = re.compile(r"([a-z]{2,3})_(?:[a-z]{2}|419|han[st]_[a-z]{2})")


def read(folder: Folder, tables: Sequence[str]) -> Subcorpus | None:
    subcorpus = Subcorpus(LICENCE)
    for table in tables:
        locale = _LOCALE.fullmatch((folder.root / table).parent.name)
        if locale and locale[1] not in LANGUAGES:
            continue
        lines = list(folder.lines(table))
        for number, line in lines if lines and _ROW.match(lines[0][1]) else ():
            fields = line.split("\t")
            if len(fields) not in (6, 7):
                raise BadInput(f"expected 7 columns with tabs between, not {len(fields)}.", folder.root / table, number)
            audio = folder.find_audio(f"audio/{Path(table).stem}/{fields[1]}", table)
            subcorpus.add(fields[1], audio, fields[2], gender="".join(fields[6:]))
    return subcorpus if subcorpus.utterances or subcorpus.skipped else None
