"""KMSAV: utterances cropped from videos, or label files with the videos' whole audio. It has no speaker ids."""

import re
from collections.abc import Sequence

from kspeech.bench import Licence
from kspeech.builder.corpora.folder import Folder, stem_of
from kspeech.builder.corpora.marks import resolve_kmsav
from kspeech.builder.corpora.subcorpus import Subcorpus
from kspeech.files import read_text

# The licence covers the labels. The recordings belong to the videos' owners.
LICENCE = Licence(source="KMSAV", name="CC-BY-NC-SA-4.0", credit="KMSAV (ETRI)", share_audio=False)

_SCRIPT = re.compile(r"#\s*Script\s*:(.*)")
_TIMES = re.compile(r"#\s*Audio\sDuration\s?\(ms\)\s*:\s*(\d+(?:\.\d+)?)[^\S\n]+(\d+(?:\.\d+)?)")


def read(folder: Folder, documents: Sequence[str]) -> Subcorpus | None:
    subcorpus = Subcorpus(LICENCE)
    rows = (line.split() for name in folder.documents(r"list\.txt") for _, line in folder.lines(name))
    domains = {row[0]: row[1] for row in rows if len(row) >= 5}
    cropped = {_place(folder, name): name for name in documents if (folder.root / name).parent.name == "utts"}
    for (video, _), name in cropped.items():
        said = resolve_kmsav(read_text(folder.root / name))
        subcorpus.add(name, folder.find(f"{stem_of(name)}.wav", name), said, session=video, topic=domains.get(video))
    unread = []
    for name in documents:
        video, stem = _place(folder, name)
        # Beside cropped videos, the labels of those that were not fetched are of no use.
        if (video, stem) in cropped or not ((audio := folder.find_audio(video)) or not cropped):
            continue
        label = read_text(folder.root / name)
        if (script := _SCRIPT.search(label)) and (times := _TIMES.search(label)):
            span = float(times[1]) / 1000, float(times[2]) / 1000
            subcorpus.add(video, audio, resolve_kmsav(script[1]), span=span, session=video, topic=domains.get(video))
        else:
            unread.append(f"{video}-{stem}")
    if not (subcorpus.utterances or subcorpus.skipped):
        # Other corpora number their text files in the same way.
        return None
    for name in unread:
        subcorpus.skip(name, "its label lacks the line `# Script:` or `# Audio Duration(ms):`")
    return subcorpus


def _place(folder: Folder, name: str) -> tuple[str, str]:
    """The video's id and the utterance's number."""
    parent = (folder.root / name).parent
    return (parent.parent if parent.name == "utts" else parent).name, stem_of(name)
