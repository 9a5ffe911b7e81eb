"""Audio in memory: decoded from any common format to mono, and encoded again."""

import io
import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Literal

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

from kspeech.errors import BadInput

type Samples = NDArray[np.float32]
type Seconds = float

SPEECH_RATE = 16_000
MAX_SECONDS = 4 * 3600

_BLOCK = 2**17
"""Few enough samples for the processor's cache, and enough that threads seldom trade the interpreter."""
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
        samples = _as_pcm(self.samples) if container == "WAV" else np.clip(self.samples, -1, 1)
        soundfile.write(buffer, samples, self.rate, format=container, subtype="PCM_16")
        return buffer.getvalue()


def _as_pcm(samples: Samples) -> NDArray[np.int16]:
    """The very values that libsndfile would write to a WAV file, five times as fast."""
    pcm = np.empty(len(samples), np.int16)
    for start in range(0, len(samples), _BLOCK):
        scaled = np.clip(samples[start : start + _BLOCK], -1, 1 - 2**-24) * 2**31
        pcm[start : start + _BLOCK] = np.rint(scaled).astype(np.int32) >> 16
    return pcm


@dataclass(frozen=True)
class Header:
    seconds: Seconds
    plain_wav: bool
    """Mono 16-bit WAV, which every server reads as it is."""


def read_sound(
    source: Path | bytes, rate: int | None = None, *, start: Seconds = 0.0, end: Seconds | None = None
) -> Sound:
    """Decode a file or a part of it, at its own rate or at `rate`. The content decides the format, not the name."""
    if _is_mp4(source):
        sound = _read_mp4(source).between(start, end)
    else:
        with _open(source) as file:
            first = min(round(start * file.samplerate), file.frames)
            wanted = (file.frames if end is None else min(round(end * file.samplerate), file.frames)) - first
            if wanted > MAX_SECONDS * file.samplerate:
                raise _broken(source, f"it is longer than the limit of {MAX_SECONDS // 3600} hours")
            try:
                if first:
                    file.seek(first)
                channels = _frames_of(file, max(wanted, 0))
            except soundfile.LibsndfileError as error:
                raise _broken(source, f"it is damaged or cut short ({error.error_string})") from error
            # An MP3 without a length tag has only an estimated length.
            if len(channels) < 0.9 * wanted or (file.format == "MP3" and end is None and _ends_inside_a_frame(source)):
                raise _broken(source, "it is cut short")
            sound = Sound(channels[:, 0] if file.channels == 1 else channels.mean(axis=1), file.samplerate)
    if not len(sound.samples):
        raise _broken(source, "it has no samples")
    if not np.isfinite(sound.samples).all():
        raise _broken(source, "it has samples that are not numbers")
    return sound.at_rate(rate or sound.rate)


def read_header(source: Path | bytes) -> Header:
    """The length of a file, without decoding it where its format allows."""
    if _is_mp4(source):
        return Header(_read_mp4(source).seconds, plain_wav=False)
    with _open(source) as file:
        if not file.frames:
            raise _broken(source, "it has no samples")
        plain = (file.format, file.subtype, file.channels) == ("WAV", "PCM_16", 1)
        return Header(file.frames / file.samplerate, plain)


def _broken(source: Path | bytes, why: str) -> BrokenAudio:
    return BrokenAudio(f"the audio cannot be used: {why.rstrip('.')}.", source if isinstance(source, Path) else None)


def _is_mp4(source: Path | bytes) -> bool:
    if isinstance(source, bytes):
        return source[4:8] == b"ftyp"
    try:
        with source.open("rb") as file:
            return file.read(8)[4:] == b"ftyp"
    except OSError as error:
        raise _broken(source, str(error.strerror).lower()) from error


def _open(source: Path | bytes) -> soundfile.SoundFile:
    try:
        file = soundfile.SoundFile(io.BytesIO(source) if isinstance(source, bytes) else source)
    except (soundfile.LibsndfileError, TypeError) as error:
        raise _broken(source, "it is not WAV, FLAC, MP3, Ogg, Opus or M4A, or its header is damaged") from error
    if _is_cut_short(file.extra_info):
        file.close()
        raise _broken(source, "it is cut short")
    return file


def _frames_of(file: soundfile.SoundFile, count: int) -> Samples:
    # NumPy scales 16-bit samples several times as fast as libsndfile.
    is_pcm = file.subtype == "PCM_16"
    frames = file.read(count, dtype="int16" if is_pcm else "float32", always_2d=True)
    samples: Samples = frames * np.float32(2**-15) if is_pcm else frames
    return samples


def _ends_inside_a_frame(source: Path | bytes) -> bool:
    """The only sign that an MP3 without a length tag, such as Common Voice's, was cut short."""
    data = source if isinstance(source, bytes) else source.read_bytes()
    position = 10 + sum(byte << 7 * (3 - n) for n, byte in enumerate(data[6:10])) if data[:3] == b"ID3" else 0
    while position + 3 <= len(data) and (size := _frame_size(data[position : position + 3])):
        position += size
    return position > len(data)


@lru_cache(maxsize=1024)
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


def _read_mp4(source: Path | bytes) -> Sound:
    """libsndfile has no AAC decoder."""
    import av

    try:
        with av.open(io.BytesIO(source) if isinstance(source, bytes) else str(source), "r", format="mp4") as file:
            stream = file.streams.audio[0]
            rate, promised = stream.cctx.sample_rate, (file.duration or 0) / av.time_base
            if promised > MAX_SECONDS:
                raise _broken(source, f"it is longer than the limit of {MAX_SECONDS // 3600} hours")
            to_float = av.AudioResampler(format="fltp")
            parts = [part.to_ndarray() for frame in file.decode(stream) for part in to_float.resample(frame)]
            sound = Sound(np.concatenate(parts, axis=1, dtype=np.float32).mean(axis=0), rate)
    except (av.FFmpegError, IndexError, ValueError) as error:
        raise _broken(source, "it is a damaged M4A file") from error
    if sound.seconds < 0.9 * promised:
        raise _broken(source, "it is cut short")
    return sound
