"""Zeroth-Korean: `<script>/<speaker>/<speaker>_<script>.trans.txt`, with genders in `AUDIO_INFO`."""

from collections.abc import Sequence

from kspeech.bench import Licence
from kspeech.builder.corpora.folder import Folder, stem_of
from kspeech.builder.corpora.subcorpus import Subcorpus
from kspeech.builder.corpora.trans_files import add_transcripts, genders_in

LICENCE = Licence(source="Zeroth-Korean", name="CC-BY-4.0", credit="Zeroth Project, Lucas Jo and Wonkyum Lee")


def read(folder: Folder, transcripts: Sequence[str]) -> Subcorpus:
    genders = genders_in(folder, r"AUDIO_INFO(?:\.txt)?", column=2)

    def labels_of(transcript: str) -> dict[str, object]:
        speaker = stem_of(transcript).partition("_")[0]
        return {"speaker": speaker, "gender": genders.get(speaker)}

    return add_transcripts(Subcorpus(LICENCE), folder, transcripts, labels_of)
