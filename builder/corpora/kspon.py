"""KsponSpeech: raw PCM, with its text in `.trn` lists or in a `.txt` beside each file. It has no speaker labels."""

from collections.abc import Sequence

from kspeech.builder.corpora.ai_hub import licence_of
from kspeech.builder.corpora.folder import Folder, stem_of
from kspeech.builder.corpora.marks import resolve_ai_hub
from kspeech.builder.corpora.subcorpus import Subcorpus
from kspeech.errors import BadInput
from kspeech.files import read_text


def read(folder: Folder, documents: Sequence[str]) -> Subcorpus:
    subcorpus, listed = Subcorpus(licence_of("KsponSpeech")), set()
    lists = [name for name in documents if name.lower().endswith(".trn")]
    for name in lists:
        for number, line in folder.lines(name):
            path, separator, text = (each.strip() for each in line.partition("::"))
            if not separator:
                raise BadInput("expected `path :: text`.", folder.root / name, number)
            listed.add(stem_of(path))
            audio = folder.find_audio(path, name)
            subcorpus.add(path, audio, resolve_ai_hub(text) if audio else "")
    for name in documents:
        if name not in lists and stem_of(name) not in listed:
            subcorpus.add(name, folder.find_audio(name, name), resolve_ai_hub(read_text(folder.root / name)))
    return subcorpus
