import io
import tracemalloc

import av
import numpy as np
import pytest
import soundfile

from kspeech.audio import effects
from kspeech.audio import sound as decoding
from kspeech.audio.effects import at_speed, with_noise
from kspeech.audio.sound import BrokenAudio, Sound, read_header, read_sound
from tests.support.benches import silent_wav, tone

FORMATS = {
    "wav": ("WAV", "PCM_24"),
    "float": ("WAV", "FLOAT"),
    "flac": ("FLAC", "PCM_16"),
    "mp3": ("MP3", "MPEG_LAYER_III"),
    "opus": ("OGG", "OPUS"),
    "m4a": None,
}


def pitch_of(sound):
    return np.abs(np.fft.rfft(sound.samples)).argmax() / sound.seconds


def save(path, kind, rate, channels):
    samples = np.tile(tone(440, 2, rate).samples, (channels, 1))
    if FORMATS[kind]:
        soundfile.write(path, samples.T, rate, format=FORMATS[kind][0], subtype=FORMATS[kind][1])
        return path
    layout = "mono" if channels == 1 else "stereo"
    with av.open(str(path), "w", format="mp4") as file:
        stream = file.add_stream("aac", rate=rate, layout=layout)
        frame = av.AudioFrame.from_ndarray(samples, format="fltp", layout=layout)
        frame.sample_rate = rate
        file.mux([*stream.encode(frame), *stream.encode(None)])
    return path


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize(("rate", "channels"), [(8000, 1), (48_000, 2)])
def test_any_format_reads_correctly_whatever_its_name(tmp_path, kind, rate, channels):
    path = save(tmp_path / "녹음 1.wav", kind, rate, channels)
    for source in (path, path.read_bytes()):
        sound = read_sound(source, 16_000)
        assert sound.seconds == pytest.approx(2, abs=0.2)
        assert read_header(source).seconds == pytest.approx(2, abs=0.2)
        assert pitch_of(sound) == pytest.approx(440, abs=2)
        assert sound.samples.std() == pytest.approx(0.3 / 2**0.5, rel=0.1)


@pytest.mark.parametrize("kind", FORMATS)
def test_a_file_that_was_cut_short_is_not_taken_for_a_shorter_clip(tmp_path, kind):
    data = save(tmp_path / "clip", kind, 48_000, 1).read_bytes()
    with pytest.raises(BrokenAudio):
        read_sound(data[: len(data) * 3 // 4])


@pytest.mark.parametrize("rate", [8000, 22_050, 44_100])
def test_nor_is_an_mp3_that_does_not_tell_its_length(rate):
    with av.open(buffer := io.BytesIO(), "w", format="mp3", options={"write_xing": "0"}) as file:
        stream = file.add_stream("mp3", rate=rate, layout="mono")
        frame = av.AudioFrame.from_ndarray(tone(440, 2, rate).samples[None], format="fltp", layout="mono")
        frame.sample_rate = rate
        file.mux([*stream.encode(frame), *stream.encode(None)])
    for closing_tag in (b"", b"TAG".ljust(128)):
        assert read_sound(buffer.getvalue() + closing_tag).seconds == pytest.approx(2, abs=0.25)
    with pytest.raises(BrokenAudio, match="cut short"):
        read_sound(buffer.getvalue()[:-1001])


@pytest.mark.parametrize("data", [b"", b"<html>not found</html>" * 20, tone(seconds=0).encoded()])
def test_what_is_not_audio_is_named(tmp_path, data):
    (tmp_path / "clip.wav").write_bytes(data)
    with pytest.raises(BrokenAudio, match=r"clip\.wav"):
        read_sound(tmp_path / "clip.wav")


def test_a_part_of_a_file_is_the_same_as_that_part_of_the_whole(tmp_path):
    path = save(tmp_path / "clip.flac", "flac", 22_050, 1)
    assert np.array_equal(read_sound(path, start=0.5, end=1.25).samples, read_sound(path).between(0.5, 1.25).samples)


def test_speed_changes_the_length_and_not_the_pitch():
    faster = at_speed(tone(440, 2), 1.25)
    assert faster.seconds == pytest.approx(1.6, abs=0.05)
    assert pitch_of(faster) == pytest.approx(440, abs=3)


def test_noise_has_the_level_asked_for():
    clean = tone(440, 2)
    noise = with_noise(clean, 10, seed=1).samples - clean.samples
    assert 20 * np.log10(clean.samples.std() / noise.std()) == pytest.approx(10, abs=0.1)


@pytest.mark.parametrize("kind", [np.float32, np.float64])
def test_16_bit_wav_is_written_and_read_exactly_as_libsndfile_does(tmp_path, kind):
    rng = np.random.default_rng(0)
    samples = np.append(rng.standard_normal(50_000) * rng.random(50_000) ** 8, [-2, -1, 0, 1, 2]).astype(kind)
    soundfile.write(tmp_path / "a.wav", np.clip(samples, -1, 1), 16_000, subtype="PCM_16")
    assert Sound(samples, 16_000).encoded() == (tmp_path / "a.wav").read_bytes()
    assert np.array_equal(read_sound(tmp_path / "a.wav").samples, soundfile.read(tmp_path / "a.wav")[0])


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize("rate", [None, 16_000])
def test_the_size_of_the_blocks_changes_no_sample(tmp_path, monkeypatch, kind, rate):
    path, parts = save(tmp_path / "clip", kind, 48_000, 2), [{}, {"start": 0.31, "end": 1.7}, {"start": 1, "end": 9}]
    at_once = [read_sound(path, rate, **part).samples for part in parts]
    monkeypatch.setattr(decoding, "_FRAMES_AT_ONCE", 5000)
    monkeypatch.setattr(decoding, "_MP4_PARTS_AT_ONCE", 3)
    for part, expected in zip(parts, at_once, strict=True):
        assert np.array_equal(read_sound(path, rate, **part).samples, expected)
    assert np.array_equal(at_once[0], read_sound(path).at_rate(rate or 48_000).samples)


def test_only_the_wanted_part_of_an_m4a_is_decoded(tmp_path, monkeypatch):
    path, decoded, mixed = save(tmp_path / "clip", "m4a", 48_000, 1), [], decoding._mixed
    whole = read_sound(path)
    monkeypatch.setattr(decoding, "_MP4_RUN_UP", 0.2)
    monkeypatch.setattr(decoding, "_MP4_PARTS_AT_ONCE", 3)
    monkeypatch.setattr(decoding, "_mixed", lambda channels: decoded.append(channels.size) or mixed(channels))
    assert read_header(path).seconds == pytest.approx(whole.seconds, abs=0.03)
    assert not decoded
    assert np.allclose(read_sound(path, start=1, end=1.3).samples, whole.between(1, 1.3).samples, atol=1e-3)
    assert sum(decoded) < 0.7 * 48_000


def test_the_header_refuses_five_hours_but_a_part_can_be_read(tmp_path):
    path = silent_wav(tmp_path / "long.wav", 5 * 3600)
    for read in (read_header, read_sound):
        with pytest.raises(BrokenAudio, match="limit of 4 hours"):
            read(path)
    assert read_sound(path, start=17_000, end=17_002).seconds == 2
    with pytest.raises(BrokenAudio, match="longer than 120 s"):
        read_sound(path, end=121, longest=120)


def test_a_long_clip_is_never_held_at_its_own_rate(tmp_path, monkeypatch):
    monkeypatch.setattr(decoding, "_MOST_SAMPLES", 48_000 * 60)
    monkeypatch.setattr(decoding, "_FRAMES_AT_ONCE", 2**14)
    path = silent_wav(tmp_path / "long.wav", 120, 48_000, 2)
    tracemalloc.start()
    sound, (_, peak) = read_sound(path), tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (sound.rate, sound.seconds) == (16_000, 120)
    assert peak < 1.3 * sound.samples.nbytes
    assert read_sound(path, end=60).rate == 48_000


def test_the_size_of_the_blocks_does_not_change_a_change_of_speed(monkeypatch):
    at_once = at_speed(tone(440, 2), 0.8).samples
    monkeypatch.setattr(effects, "_SAMPLES_AT_ONCE", 7000)
    assert np.array_equal(at_speed(tone(440, 2), 0.8).samples, at_once)
