import numpy as np
import pytest

from kspeech.audio.effects import at_speed
from kspeech.audio.sound import read_sound
from kspeech.errors import CallFailed
from kspeech.evals.conditions import parse_condition
from kspeech.evals.media import ClipFacts, MediaIndex, Playback
from tests.support.benches import silent_wav, tone


def test_a_clip_over_the_limit_fails_with_the_reason(tmp_path):
    with pytest.raises(CallFailed, match="limit of 4 hours"):
        MediaIndex().clip(silent_wav(tmp_path / "a.wav", 5 * 3600))


@pytest.mark.parametrize("label", ["audio", "silence", "audio+noise10", "audio+speed1.5", "audio+speed0.8"])
def test_truncation_decodes_only_what_it_keeps(tmp_path, label):
    too_long_to_decode = silent_wav(tmp_path / "a.wav", 5 * 3600)
    assert Playback(too_long_to_decode, ClipFacts("0", 5 * 3600, True), parse_condition(label), 2)().seconds == 2


def test_a_truncated_clip_at_another_speed_is_the_start_of_the_whole(tmp_path):
    (path := tmp_path / "a.wav").write_bytes(tone(440, 8).encoded())
    played = Playback(path, MediaIndex().clip(path), parse_condition("audio+speed1.5"), 2)()
    assert np.array_equal(played.samples, at_speed(read_sound(path), 1.5).between(0, 2).samples)
