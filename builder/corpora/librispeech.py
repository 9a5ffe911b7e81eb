"""LibriSpeech: `<speaker>/<chapter>/<speaker>-<chapter>.trans.txt`, with genders in `SPEAKERS.TXT`."""

from collections.abc import Sequence

from kspeech.bench import Licence
from kspeech.builder.corpora.folder import Folder, stem_of
from kspeech.builder.corpora.subcorpus import Subcorpus
from kspeech.builder.corpora.trans_files import add_transcripts, genders_in

LICENCE = Licence(
    source="LibriSpeech", name="CC-BY-4.0", credit="LibriSpeech (Panayotov et al., ICASSP 2015), read for LibriVox"
)


def read(folder: Folder, transcripts: Sequence[str]) -> Subcorpus:
    genders = genders_in(folder, r"SPEAKERS\.TXT", column=1)

    def labels_of(transcript: str) -> dict[str, object]:
        chapter = stem_of(transcript).partition(".")[0]
        speaker = chapter.partition("-")[0]
        return {"speaker": speaker, "gender": genders.get(speaker), "session": chapter}

    return add_transcripts(Subcorpus(LICENCE), folder, transcripts, labels_of)
