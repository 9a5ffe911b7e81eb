"""Kaldi data directories. A command in `wav.scp` is never run: a file is taken from it where it only converts one."""

import re
import shlex
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from kspeech.builder.corpora.folder import AUDIO_SUFFIXES, Folder
from kspeech.builder.corpora.labels import seconds_of
from kspeech.builder.corpora.marks import Transcript
from kspeech.builder.corpora.subcorpus import Subcorpus
from kspeech.errors import BadInput

_CONVERTERS = frozenset({"cat", "flac", "sox", "ffmpeg", "sph2pipe"})
# What would make the command's output another sound than the file's.
_EDITS = re.compile(r"[|;&<>`$]|\s(?:speed|tempo|pitch|trim|remix|reverse|pad|-ss|-to|-af|--skip|--until)\b|\s-t\s+\d")
_ZEROTH_ID = re.compile(r"(\d{3})_\d{3}")


def read(folder: Folder, lists: Sequence[str]) -> Subcorpus:
    """The directories under one folder are taken for the splits of one corpus, with the same speaker ids."""
    subcorpus = Subcorpus.of_unknown_terms("Kaldi folder")
    for scp in lists:
        # Kaldi's own tools leave copies of a directory in `split<jobs>/`.
        if not re.search(r"(?:^|/)split\d+(?:utt)?/\d+/", scp):
            _add_directory(subcorpus, folder, scp)
    return subcorpus


def _add_directory(subcorpus: Subcorpus, folder: Folder, scp: str) -> None:
    if not folder.find("text", scp):
        raise BadInput("a Kaldi data directory needs a `text` file beside this one.", folder.root / scp)
    recordings, texts, segments, speakers, genders = (
        _table(folder, name, scp) for name in ("wav.scp", "text", "segments", "utt2spk", "spk2gender")
    )
    files = {key: _audio(entry, folder, scp) for key, entry in recordings.items()}
    for key, text in texts.items():
        recording, *times = segments.get(key, "").split() or [key]
        start, end = (*map(seconds_of, times), None, None)[:2]
        audio = files.get(recording, "it has no entry in wav.scp")
        if segments and (start is None or (end is None and times[1:] != ["-1"])):
            audio = "it has no recording, start and end in `segments`"
        if isinstance(audio, str):
            subcorpus.skip(key, audio)
            continue
        # An utterance that is its own speaker is Kaldi's way to say that the speaker is unknown.
        speaker = speakers.get(key) if speakers.get(key) != key else None
        # Zeroth's recipe makes a speaker of each script that a person read.
        person = match[1] if (match := _ZEROTH_ID.fullmatch(speaker or "")) else speaker
        gender, session = genders.get(speakers.get(key, "")), recording if segments else None
        subcorpus.add(
            key, audio, _words(text), span=(start or 0.0, end), speaker=person, gender=gender, session=session
        )


def _table(folder: Folder, name: str, scp: str) -> dict[str, str]:
    path = folder.find(name, scp)
    rows = (line.split(maxsplit=1) for _, line in folder.lines(str(path.relative_to(folder.root)))) if path else ()
    return {key: "".join(value) for key, *value in rows}


def _words(text: str) -> Transcript:
    words, tags = re.subn(r"<[^<>\s]+>|\[[^\[\]\s]+\]", " ", text)
    return Transcript(words, exact=not tags)


def _audio(entry: str, folder: Folder, scp: str) -> Path | str:
    """The file, or why there is none."""
    if re.search(r"\.ark:\d+", entry):
        return "its audio is inside a Kaldi archive, which is not read"
    name = _converted_file(entry[:-1]) if entry.endswith("|") else entry
    if not name:
        return "its entry in wav.scp is a command, which is never run"
    return folder.locate(name, scp) or "the audio file is missing"


def _converted_file(command: str) -> str | None:
    try:
        program, *arguments = shlex.split(command) if re.search(r"""["'\\]""", command) else command.split()
    except ValueError:
        return None
    names = [argument for argument in arguments if argument.lower().endswith(AUDIO_SUFFIXES)]
    plain = PurePosixPath(program).name in _CONVERTERS and not _EDITS.search(command)
    # `sph2pipe -c` picks one channel.
    return names[0] if plain and len(names) == 1 and not (program.endswith("sph2pipe") and "-c" in arguments) else None
