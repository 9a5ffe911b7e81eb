import numpy as np
import pytest

from kspeech.audio.attributes.measure import speech_level
from kspeech.audio.render import Clip, Renderer, Script, render_all, with_clip
from kspeech.audio.render.retries import MOST_TAKES
from kspeech.audio.sound import read_sound
from kspeech.errors import BadInput, CallFailed
from kspeech.records import Attributes, Item
from tests.support.voices import hum

FEMALE = Attributes(gender="female", age="20s")


def render(booth, *scripts, **options):
    return list(Renderer(booth.profile, **options).render(scripts))


def twins(key="q1"):
    return [Script("Apples?", "en", voice_key=key, attributes=FEMALE), Script("사과 3개?", "ko", voice_key=key)]


def test_the_voice_reads_the_spoken_form_and_the_check_gets_the_written_one(booth):
    (clip,) = render(booth, Script("사과 3개", "ko", options=["3개"]))
    assert clip.spoken == booth.spoken[0][0] == "사과 세 개"
    assert (booth.checked[0].text, booth.checked[0].options) == ("사과 3개", ("3개",))
    assert (clip.rendering.engine, clip.rendering.licence, clip.rendering.takes) == ("booth", "CC0", 1)
    assert 20 * np.log10(speech_level(read_sound(clip.path))) == pytest.approx(-23, abs=0.2)


def test_a_reviewers_reading_is_spoken_and_checked(booth):
    (clip,) = render(booth, Script("2대", "ko", spoken="이대 대학교"))
    assert clip.spoken == booth.checked[0].text == "이대 대학교"


def test_doubts_of_the_spoken_form_reach_the_clip(booth):
    (clip,) = render(booth, Script("Zorblax를 샀다", "ko"))
    assert "Zorblax" in " ".join(clip.flags)


def test_only_a_language_that_is_foreign_to_the_voice_is_accented(booth):
    renderer = Renderer(booth.profile)
    assert renderer.notes == []
    assert [clip.rendering.accented for clip in renderer.render(twins())] == [False, True]
    assert "accent" in renderer.notes[0]


def test_a_failed_take_is_tried_again_and_counted_by_language(booth):
    booth.fails = lambda text, delivery: "사과" in text and delivery.speed == 1
    renderer = Renderer(booth.profile)
    english, korean = renderer.render(twins())
    assert korean.check.passed and (english.rendering.takes, korean.rendering.takes) == (1, 2)
    assert renderer.tally.retries == {"en": 0, "ko": 1}
    assert renderer.tally.rejections == {"en": 0, "ko": 0}


def test_twins_change_voice_together_and_keep_their_gender(booth):
    booth.fails = lambda text, delivery: "사과" in text and delivery.voice.name == "ara"
    others = [Script(f"문장 {number}", "ko") for number in range(20)]
    english, korean = twins()
    first, *_, last = render(booth, english, *others, korean)
    assert first.check.passed and last.check.passed
    assert first.rendering.voice == last.rendering.voice == "bora"
    assert last.rendering.outcomes == {"gender": "kept", "age": "changed"}


def test_twins_keep_the_first_voice_when_each_passes_only_in_another(booth):
    booth.fails = lambda text, delivery: ("사과" in text) == (delivery.voice.name == "ara")
    english, korean = render(booth, *twins())
    assert english.rendering.voice == korean.rendering.voice == "ara"
    assert english.check.passed and not korean.check.passed


def test_a_twin_rendered_alone_never_changes_voice(booth):
    booth.fails = lambda text, delivery: delivery.voice.name == "ara"
    (clip,) = render(booth, twins()[0])
    assert not clip.check.passed
    assert {voice for _, voice, _ in booth.spoken} == {"ara"}


def test_after_the_last_take_the_best_failure_is_given_with_its_reasons(booth):
    booth.fails = lambda text, delivery: 1 if (delivery.voice.name, delivery.speed) == ("bora", 1) else 3
    renderer = Renderer(booth.profile)
    (clip,) = renderer.render([Script("안녕", "ko", attributes=FEMALE)])
    assert len(set(booth.spoken)) == clip.rendering.takes == MOST_TAKES
    assert (clip.rendering.voice, clip.check.cer, clip.check.reasons) == ("bora", 0.1, ["other words"])
    assert renderer.tally.rejections["ko"] == 1


def test_an_edit_redoes_one_clip_and_a_repeat_none(booth):
    booth.fails = lambda text, delivery: text == "하나" and delivery.speed == 1
    scripts = [Script(text, "ko") for text in ("하나", "둘", "셋")]
    first = render(booth, *scripts)
    booth.spoken.clear()
    assert render(booth, *scripts) == first and not booth.spoken
    render(booth, Script("넷", "ko"), *scripts[1:])
    assert [text for text, _, _ in booth.spoken] == ["넷"]


def test_many_unsayable_texts_fail_alone_and_in_order(booth):
    scripts = [
        *(Script("별", "ko", spoken=f"별 ☆{number}") for number in range(30)),
        Script("달", "ko"),
        Script("…", "ko"),
    ]
    *failures, clip, empty = render(booth, *scripts)
    assert all(f"☆{number}" in str(failure) for number, failure in enumerate(failures))
    assert isinstance(clip, Clip) and isinstance(empty, CallFailed)


def test_every_script_passes_is_rejected_or_fails(booth):
    booth.fails = lambda text, delivery: text == "둘"
    rendered = render_all(Renderer(booth.profile), {text: Script(text, "ko") for text in ("하나", "둘", "…", "셋")})
    assert list(map(list, (rendered.passed, rendered.rejected, rendered.failed))) == [["하나", "셋"], ["둘"], ["…"]]
    assert list(map(rendered.reasons, ("하나", "둘", "…"))) == [[], ["other words"], ["there is nothing to say."]]


def test_all_voices_are_used_and_the_seed_decides_which(booth):
    scripts = [Script(f"문장 {number}", "ko") for number in range(24)]
    first, second = ([clip.rendering.voice for clip in render(booth, *scripts, seed=seed)] for seed in (0, 1))
    assert set(first) == {"ara", "bora", "chul", "dong"} and first != second


def test_a_named_voice_holds_for_its_whole_key(booth):
    scripts = [Script(text, "ko", voice_key="host") for text in ("하나", "둘")]
    clips = render(booth, *scripts, Script("셋", "ko", voice_key="host", voice="Dong"))
    assert {clip.rendering.voice for clip in clips} == {"dong"}
    with pytest.raises(BadInput, match="ara, bora"):
        render(booth, Script("넷", "ko", voice="nobody"))


def test_a_source_recording_sets_the_pitch_of_both_twins(booth, tmp_path):
    (source := tmp_path / "source.wav").write_bytes(hum(pitch=105).encoded())
    english = Script("Hi", "en", voice_key="k", reference=source, reference_text="one two three four")
    for clip in render(booth, Script("안녕", "ko", voice_key="k"), english):
        assert (clip.rendering.voice, clip.rendering.outcomes["pitch"]) == ("dong", "kept")
        assert clip.attributes.pitch == pytest.approx(105, abs=1)
        assert clip.rendering.requested.rate == pytest.approx(0.88, abs=0.03)


def test_a_source_that_cannot_be_measured_fails_its_script_only(booth, tmp_path):
    (silent := tmp_path / "silent.wav").write_bytes(hum(level=0).encoded())
    scripts = [Script("안녕", "ko", reference=path) for path in (silent, tmp_path / "gone.wav", None)]
    quiet, missing, clip = render(booth, *scripts)
    assert "no voice" in str(quiet) and "gone.wav" in str(missing) and clip.check.passed


def test_a_clip_is_copied_into_the_bench(booth, tmp_path):
    (clip,) = render(booth, Script("3시", "ko"))
    item = with_clip(Item(id="1", language="ko", task="t", family="f", scorer="rating"), clip, tmp_path)
    assert (tmp_path / item.audio).read_bytes() == clip.path.read_bytes()
    assert (item.spoken, item.rendering, item.check) == ("세 시", clip.rendering, clip.check)
