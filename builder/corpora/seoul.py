"""The Seoul Corpus: ten-minute interviews, each with a Praat TextGrid. The file name holds the labels."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from kspeech.audio.sound import Seconds
from kspeech.bench import Licence
from kspeech.builder.corpora.folder import Folder, stem_of
from kspeech.builder.corpora.subcorpus import Subcorpus
from kspeech.errors import BadInput
from kspeech.files import read_text

LICENCE = Licence(
    source="Seoul Corpus", name="CC-BY-NC-2.0", credit="The Korean Corpus of Spontaneous Speech (Yun et al., 2015)"
)

_TIER = re.compile(r'name\s=\s"utt\.ortho\.?"')
_SIZE = re.compile(r"intervals:\ssize\s=\s(\d+)")
_TIME = r"(\d+(?:\.\d*)?(?:e[+-]?\d+)?)"
_INTERVAL = re.compile(rf'xmin\s=\s{_TIME}\s+xmax\s=\s{_TIME}\s+text\s=\s"([^"]*(?:""[^"]*)*)"')
_WORD_WHILE_LAUGHING = re.compile(r"<LAUGH-([^<>]*)>")
_WORDLESS = re.compile("<(?:SIL|NOISE|VOCNOISE|LAUGH)>")
_LONGEST_PAUSE: Seconds = 1.0
_LONGEST_RUN: Seconds = 7.0


class _Interval(NamedTuple):
    start: Seconds
    end: Seconds
    text: str


def read(folder: Folder, grids: Sequence[str]) -> Subcorpus:
    subcorpus = Subcorpus(LICENCE)
    for grid in grids:
        # As in s17f24m3. The second letter is the interviewer's gender.
        stem = stem_of(grid).lower()
        if not (audio := folder.find_audio(grid, grid)):
            subcorpus.skip(grid, "the audio file is missing")
            continue
        for start, end, text in _runs(_intervals(folder.root / grid)):
            subcorpus.add(
                grid, audio, text, span=(start, end), speaker=stem[:3], gender=stem[3], age=stem[4:6], session=stem
            )
    return subcorpus


def _intervals(path: Path) -> Iterator[_Interval]:
    """Of the tier that has utterances in standard spelling."""
    grid = read_text(path)
    if not (tier := _TIER.search(grid)):
        raise BadInput('no tier is named "utt.ortho.". Save the TextGrid in Praat\'s long text format.', path)
    own = grid[tier.end() :].partition("class =")[0]
    found, size = _INTERVAL.findall(own), _SIZE.search(own)
    if not found or (size and int(size[1]) != len(found)):
        problem = f'only {len(found)} intervals of the tier "utt.ortho." can be read. The file is damaged or cut short.'
        raise BadInput(problem, path)
    for start, end, text in found:
        words = _WORDLESS.sub(" ", _WORD_WHILE_LAUGHING.sub(r"\1", text.replace('""', '"')))
        yield _Interval(float(start), float(end), words.strip())


def _runs(intervals: Iterator[_Interval]) -> Iterator[_Interval]:
    """Neighbours joined across short pauses. Any other tag, such as the interviewer's, ends a run and is dropped."""
    run = None
    for interval in (each for each in intervals if each.text):
        tagged = "<" in interval.text
        if run and (tagged or interval.start - run.end > _LONGEST_PAUSE or interval.end - run.start > _LONGEST_RUN):
            yield run
            run = None
        if not tagged:
            run = _Interval(run.start, interval.end, f"{run.text} {interval.text}") if run else interval
    if run:
        yield run
