"""Pansori TEDxKR: `<speaker>/<video>/<speaker>-<video>.trans.txt`, with the gender in each talk's `README.md`."""

import re
from collections.abc import Sequence

from kspeech.bench import Licence
from kspeech.builder.corpora.folder import Folder
from kspeech.builder.corpora.subcorpus import Subcorpus
from kspeech.builder.corpora.trans_files import add_transcripts
from kspeech.files import read_text

LICENCE = Licence(
    source="Pansori TEDxKR",
    name="CC-BY-NC-ND-4.0",
    credit="Pansori TEDxKR corpus (Choi and Lee, 2018), from TEDx talks",
    share_audio=False,
    share_text=False,
)

_FIELD = re.compile(r"^[-*]\s*(Gender|Speakers?)\s*:(.*)$", re.MULTILINE | re.IGNORECASE)
_SEVERAL = re.compile(r"[,&/]| and ")


def read(folder: Folder, transcripts: Sequence[str]) -> Subcorpus:
    def labels_of(transcript: str) -> dict[str, object]:
        talk = (folder.root / transcript).parent
        readme = folder.find("README.md", transcript)
        fields = _FIELD.findall(read_text(readme)) if readme else []
        genders = [value for name, value in fields if name.lower() == "gender"]
        # Some talks have two speakers under one id. A talk's title is not taken, as it often names its speaker.
        shared = len(genders) > 1 or any(_SEVERAL.search(value) for _, value in fields)
        gender = genders[0] if genders and not shared else None
        return {"speaker": talk.parent.name, "gender": gender, "session": talk.name, "speaker_is_sure": not shared}

    return add_transcripts(Subcorpus(LICENCE), folder, transcripts, labels_of)
