"""KSS: one woman's studio sentences, listed in `transcript.v.1.4.txt`."""

import csv

from kspeech.bench import Licence
from kspeech.builder.corpora.folder import Folder
from kspeech.builder.corpora.subcorpus import Subcorpus
from kspeech.errors import BadInput

LICENCE = Licence(source="KSS", name="CC-BY-NC-SA-4.0", credit="Kyubyong Park, KSS Dataset (2018)")


def read(folder: Folder, transcript: str) -> Subcorpus:
    subcorpus = Subcorpus(LICENCE)
    for number, line in folder.lines(transcript):
        fields = [field.strip() for field in line.split("|")]
        if line.startswith('"'):
            # Saved again by a spreadsheet. In the original, quotation marks are text.
            fields = next(csv.reader([line], delimiter="|"))
        if len(fields) < 5:
            raise BadInput("expected path|written|spoken|jamo|seconds|English.", folder.root / transcript, number)
        name, _, spoken, *_ = fields
        subcorpus.add(name, folder.find_audio(name, transcript), spoken, speaker="1", gender="female")
    return subcorpus
