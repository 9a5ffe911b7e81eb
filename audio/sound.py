"""Audio in memory: decoded from any common format to mono, and encoded again."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial, reduce
from itertools import batched
from pathlib import Path
from typing import Any, Literal

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

from kspeech.errors import BadInput

type Samples = NDArray[np.float32]
type Seconds = float

SPEECH_RATE = 16_000
MAX_SECONDS = 4 * 3600

_FRAMES_AT_ONCE = 2**20
_MOST_SAMPLES = 100_000_000
"""35 minutes at 48 kHz, which take 400 MB."""
_MP4_PARTS_AT_ONCE = 64
_MP4_RUN_UP: Seconds = 30
"""Decoded before the start of a part, since the first frames after a seek come out wrong."""
_MPEG1_KILOBITS = (0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 0)
_MPEG2_KILOBITS = (0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 0)
_UNKNOWN_LENGTH = 0x7FFF0000
"""Programs that write WAV to a pipe leave a size at least this large in the header."""


class BrokenAudio(BadInput):
    """A file that is missing, cut short, or not audio."""


@dataclass(frozen=True, eq=False)
class Sound:
    samples: Samples
    """Mono, from -1 to 1."""
    rate: int

    @property
    def seconds(self) -> Seconds:
        return len(self.samples) / self.rate

    def at_rate(self, rate: int) -> Sound:
        return self if rate == self.rate else Sound(soxr.resample(self.samples, self.rate, rate), rate)

    def between(self, start: Seconds, end: Seconds | None) -> Sound:
        stop = None if end is None else round(end * self.rate)
        return Sound(self.samples[round(start * self.rate) : stop], self.rate)

    def encoded(self, container: Literal["WAV", "FLAC"] = "WAV") -> bytes:
        """As a 16-bit file."""
        buffer = io.BytesIO()
        soundfile.write(buffer, np.clip(self.samples, -1, 1), self.rate, format=container, subtype="PCM_16")
        return buffer.getvalue()


@dataclass(frozen=True)
class Header:
    seconds: Seconds
    plain_wav: bool
    """Mono 16-bit WAV, which every server reads as it is."""


@dataclass(frozen=True)
class _Recording:
    """An open file."""

    rate: int
    frames: int
    """As its header says."""
    blocks: Callable[[int, int | None], Iterator[Samples]]
    """Decodes from one frame up to another, or to the end, as mono."""
    plain_wav: bool = False


def read_sound(
    source: Path | bytes,
    rate: int | None = None,
    *,
    start: Seconds = 0.0,
    end: Seconds | None = None,
    longest: Seconds = MAX_SECONDS,
) -> Sound:
    """Decode a file or a part of it, unless that is longer than `longest`. The content decides the format.

    Without `rate` it keeps its own, or gets `SPEECH_RATE` if it would have more than `_MOST_SAMPLES`.
    """
    with _opened(source) as file:
        first, stop = round(start * file.rate), None if end is None else round(end * file.rate)
        promised = (file.frames if stop is None else min(stop, file.frames)) - first
        _require_at_most(longest, promised / file.rate, source)
        rate = rate or (file.rate if promised <= _MOST_SAMPLES else min(file.rate, SPEECH_RATE))
        blocks = _checked(file.blocks(first, stop), file.rate, promised, source)
        return Sound(joined(blocks if rate == file.rate else _resampled(blocks, file.rate, rate)), rate)


def read_header(source: Path | bytes) -> Header:
    """The length of a file, without decoding it. One over the limit is refused."""
    with _opened(source) as file:
        frames = file.frames or sum(map(len, _checked(file.blocks(0, None), file.rate, 0, source)))
        _require_at_most(MAX_SECONDS, frames / file.rate, source)
        return Header(frames / file.rate, file.plain_wav)


def joined(blocks: Iterator[Samples]) -> Samples:
    """Unlike `np.concatenate`, this never holds the samples twice."""
    data = bytearray()
    for block in blocks:
        data += np.ascontiguousarray(block).data
    return np.frombuffer(data, np.float32)


def _checked(blocks: Iterable[Samples], rate: int, promised: int, source: Path | bytes) -> Iterator[Samples]:
    frames = 0
    for block in blocks:
        frames += len(block)
        _require_at_most(MAX_SECONDS, frames / rate, source)
        if not np.isfinite(block).all():
            raise _broken(source, "it has samples that are not numbers")
        yield block
    # An MP3 without a length tag has only an estimated length.
    if frames < 0.9 * promised:
        raise _broken(source, "it is cut short")
    if not frames:
        raise _broken(source, "it has no samples")


def _resampled(blocks: Iterable[Samples], old_rate: int, new_rate: int) -> Iterator[Samples]:
    stream = soxr.ResampleStream(old_rate, new_rate, 1)
    yield from map(stream.resample_chunk, blocks)
    yield stream.resample_chunk(np.zeros(0, np.float32), last=True)


def _mixed(channels: Samples) -> Samples:
    """The mean of the rows, which `mean` takes several times as long to find."""
    mono: Samples = channels[0] if len(channels) == 1 else reduce(np.add, channels) / len(channels)
    return mono


def _require_at_most(longest: Seconds, seconds: Seconds, source: Path | bytes) -> None:
    if seconds > longest:
        limit = f"the limit of {MAX_SECONDS // 3600} hours" if longest == MAX_SECONDS else f"{longest:g} s"
        raise _broken(source, f"it is longer than {limit}")


def _broken(source: Path | bytes, why: str) -> BrokenAudio:
    return BrokenAudio(f"the audio cannot be used: {why.rstrip('.')}.", source if isinstance(source, Path) else None)


def _opened(source: Path | bytes) -> AbstractContextManager[_Recording]:
    try:
        with io.BytesIO(source) if isinstance(source, bytes) else source.open("rb") as file:
            is_mp4 = file.read(8)[4:] == b"ftyp"
    except OSError as error:
        raise _broken(source, str(error.strerror).lower()) from error
    return _opened_mp4(source) if is_mp4 else _opened_by_libsndfile(source)


class _Stream(soundfile.SoundFile):  # type: ignore[misc]
    def seekable(self) -> bool:
        """Otherwise soundfile seeks after each read, which spoils the start of an MP3's next block."""
        return False


@contextmanager
def _opened_by_libsndfile(source: Path | bytes) -> Iterator[_Recording]:
    try:
        file = _Stream(io.BytesIO(source) if isinstance(source, bytes) else source)
    except (soundfile.LibsndfileError, TypeError) as error:
        raise _broken(source, "it is not WAV, FLAC, MP3, Ogg, Opus or M4A, or its header is damaged") from error
    with file:
        if _is_cut_short(file.extra_info):
            raise _broken(source, "it is cut short")
        plain = (file.format, file.subtype, file.channels) == ("WAV", "PCM_16", 1)
        try:
            yield _Recording(file.samplerate, file.frames, partial(_libsndfile_blocks, file, source), plain)
        except soundfile.LibsndfileError as error:
            raise _broken(source, f"it is damaged or cut short ({error.error_string})") from error


def _libsndfile_blocks(file: _Stream, source: Path | bytes, first: int, stop: int | None) -> Iterator[Samples]:
    if file.format == "MP3" and stop is None and _ends_inside_a_frame(source):
        raise _broken(source, "it is cut short")
    stop = file.frames if stop is None else min(stop, file.frames)
    if 0 < first < stop:
        file.seek(first)
    for at in range(first, stop, _FRAMES_AT_ONCE):
        yield _mixed(file.read(min(_FRAMES_AT_ONCE, stop - at), dtype="float32", always_2d=True).T)


def _ends_inside_a_frame(source: Path | bytes) -> bool:
    """The only sign that an MP3 without a length tag, such as Common Voice's, was cut short."""
    data = source if isinstance(source, bytes) else source.read_bytes()
    position = 10 + sum(byte << 7 * (3 - n) for n, byte in enumerate(data[6:10])) if data[:3] == b"ID3" else 0
    while position + 3 <= len(data) and (size := _frame_size(data[position : position + 3])):
        position += size
    return position > len(data)


def _frame_size(header: bytes) -> int:
    """Of the Layer III frame that starts with these three bytes. 0 for anything else, such as a closing tag."""
    version, rate_code = header[1] >> 3 & 3, header[2] >> 2 & 3
    if header[0] != 0xFF or header[1] & 0xE6 != 0xE2 or version == 1 or rate_code == 3:
        return 0
    kilobits = (_MPEG1_KILOBITS if version == 3 else _MPEG2_KILOBITS)[header[2] >> 4]
    rate = (44_100, 48_000, 32_000)[rate_code] // {3: 1, 2: 2, 0: 4}[version]
    return kilobits and (144_000 if version == 3 else 72_000) * kilobits // rate + (header[2] >> 1 & 1)


def _is_cut_short(log: str) -> bool:
    """libsndfile reads what there is of a WAV or Ogg file without complaint, and tells only its log."""
    if sizes := re.search(r"data : (\d+) \(should be (\d+)\)", log):
        return int(sizes[2]) + 2 < int(sizes[1]) < _UNKNOWN_LENGTH
    return "lacks an end-of-stream bit" in log and "Junk after the last page" in log


@contextmanager
def _opened_mp4(source: Path | bytes) -> Iterator[_Recording]:
    """libsndfile has no AAC decoder."""
    import av

    try:
        with av.open(io.BytesIO(source) if isinstance(source, bytes) else str(source), "r", format="mp4") as file:
            stream: Any = file.streams.audio[0]
            if not (rate := stream.cctx and stream.cctx.sample_rate):
                raise _broken(source, "it is a damaged M4A file")
            frames = round((stream.duration or 0) * stream.time_base * rate)
            yield _Recording(rate, frames, partial(_mp4_blocks, stream))
    except (av.FFmpegError, IndexError, ValueError) as error:
        raise _broken(source, "it is a damaged M4A file") from error


def _mp4_blocks(stream: Any, first: int, stop: int | None) -> Iterator[Samples]:
    import av

    rate, origin = stream.cctx.sample_rate, (stream.start_time or 0) * stream.time_base
    if (passed_over := first / rate - _MP4_RUN_UP) > 0:
        stream.container.seek(int((origin + passed_over) / stream.time_base), stream=stream)
    to_float = av.AudioResampler(format="fltp")
    parts = (part for frame in stream.container.decode(stream) for part in to_float.resample(frame))
    at = 0
    for batch in batched(parts, _MP4_PARTS_AT_ONCE):
        if passed_over > 0 and not at:
            at = round((batch[0].time - origin) * rate)
        block = _mixed(np.concatenate([part.to_ndarray() for part in batch], axis=1, dtype=np.float32))
        yield block[max(first - at, 0) : None if stop is None else max(stop - at, 0)]
        at += len(block)
        if stop is not None and at >= stop:
            return
