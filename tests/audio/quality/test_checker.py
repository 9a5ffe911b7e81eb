import numpy as np
import pytest

from kspeech.audio.effects import with_noise
from kspeech.audio.quality import Checker, Expected
from kspeech.audio.recognition import Heard
from kspeech.audio.sound import Sound
from kspeech.audio.voices.pieces import joined
from tests.support.quality import ToldRecognizer, speech_like

LONG = {
    "ko": "어제 저녁에 동네 시장에서 장을 보고 집으로 돌아오는 길에 친구를 만났는데 ",
    "en": "Yesterday evening on the way home from the market my neighbour told me that ",
}
TEXT = "오늘은 날씨가 맑고 바람이 붑니다"


def checked(text, heard, language="ko", options=(), sound=None):
    expected = Expected(lambda: sound or speech_like(text, language), text, language, options)
    return next(Checker(ToldRecognizer(heard)).check([expected]))


def kinds(check):
    return [reason.partition(":")[0] for reason in check.reasons]


@pytest.mark.parametrize(
    ("language", "text", "heard", "kind"),
    [
        ("ko", "사과 3개를 샀다", "사과 4개를 샀다", "changed number"),
        ("ko", "사과 세 개를 샀다", "사과 네 개를 샀다", "changed number"),
        ("ko", "이천 원을 냈다", "2만 원을 냈다", "changed number"),
        ("ko", "3.5kg을 샀다", "35kg을 샀다", "changed number"),
        ("ko", "기온이 -5도라고 했다", "기온이 5도라고 했다", "changed number"),
        ("ko", "3명이 2개를 샀다", "2명이 3개를 샀다", "changed number"),
        ("ko", "사과 3개를 샀다", "사과를 샀다", "changed number"),
        ("ko", "이 분 뒤에 왔다", "삼 분 뒤에 왔다", "changed number"),
        ("ko", "밥을 안 먹었다", "밥을 먹었다", "lost negation"),
        ("ko", "밥을 못 먹었다", "밥을 잘 먹었다", "lost negation"),
        ("ko", "돈이 없다고 했다", "돈이 있다고 했다", "lost negation"),
        ("ko", "가지 않는다고 했다", "간다고 했다", "lost negation"),
        ("ko", "없지 않다고 했다", "없다고 했다", "lost negation"),
        ("ko", "불가능하다고 했다", "가능하다고 했다", "lost negation"),
        ("ko", "밥을 먹었다", "밥을 안 먹었다", "added negation"),
        ("ko", "반갑게 인사했습니다", "반갑게 인사", "cut-off ending"),
        ("ko", "다음에 보자고 했다고 한다", "다음에 보자고 했다", "cut-off ending"),
        ("ko", "그 친구가 커다란 가방을 들고 있었다", "그 친구가 들고 있었다", "missing words"),
        ("en", "he has fifteen cats", "he has 50 cats", "changed number"),
        ("en", "he came 2nd today", "he came third today", "changed number"),
        ("en", "he can't come today", "he can come today", "lost negation"),
        ("en", "he does not like it", "he does like it", "lost negation"),
        ("en", "it is impossible now", "it is possible now", "lost negation"),
        ("en", "he sold his house", "he sold his", "cut-off ending"),
    ],
)
def test_a_small_change_fails_a_long_clip(language, text, heard, kind):
    check = checked(LONG[language] + text, LONG[language] + heard, language)
    assert (check.passed, kinds(check)) == (False, [kind])
    assert check.cer < 0.15


@pytest.mark.parametrize(
    ("language", "text", "heard"),
    [
        ("ko", "사과 세 개를 삼천오백 원에 샀다", "사과 3개를 3,500원에 샀다."),
        ("ko", "이 분은 누구인가요", "2분은 누구인가요"),
        ("ko", "사과 세 개", "사과 새 개"),
        ("ko", "10:30에 만나요", "10시 30분에 만나요"),
        ("ko", "그러면 안 돼요", "그러면 안돼요"),
        ("ko", "같이", "가치"),
        ("ko", "안경을 쓴 사람이 왔다", "한경을 쓴 사람이 왔다"),
        ("en", "I do not have two of them at all", "I don't have too of them at all"),
        ("en", "It cost $1,200 in 1984", "It cost twelve hundred dollars in nineteen eighty-four"),
    ],
)
def test_another_way_of_writing_passes(language, text, heard):
    assert checked(text, heard, language).reasons == []


@pytest.mark.parametrize(
    ("language", "options", "heard", "missing"),
    [
        ("ko", ["사과", "배추", "무"], "A. 사과, C. 무", ["B (배추)"]),
        ("ko", ["소", "말", "양"], "A. 소 B. C. 양", ["B (말)"]),
        ("ko", ["빨간 모자", "파란 모자", "노란 모자"], "B. 파란 모자 C. 노란 모자", ["A (빨간 모자)"]),
        ("ko", ["친구", "동생", "누나"], "에이 친구 비 동생 씨 누나", []),
        ("ko", ["친구", "동생", "누나"], "A. 친구 B. 동생 C.", ["C (누나)"]),
        ("en", ["yes", "no", "maybe"], "A, yes. C, maybe.", ["B (no)"]),
        ("en", ["the market", "home", "school"], "B. Home. C. School.", ["A (the market)"]),
    ],
)
def test_every_option_must_be_heard(language, options, heard, missing):
    text = LONG[language] + "\n".join(f"{label}. {option}" for label, option in zip("ABC", options, strict=True))
    reasons = checked(text, LONG[language] + heard, language, options).reasons
    assert [reason.partition(": ")[2] for reason in reasons if reason.startswith("missing option")] == missing


@pytest.mark.parametrize(
    ("heard", "kind"),
    [
        ("내일 회의는 취소되었다고 들었어요", "other words"),
        ("시청해 주셔서 감사합니다.", "recognizer sign-off"),
        (f"{TEXT} MBC 뉴스 김철수입니다.", "recognizer sign-off"),
        ("감사합니다.", "recognizer sign-off"),
        ("오늘은 날씨가 날씨가 날씨가 날씨가 날씨가", "recognizer loop"),
        (Heard("오늘은", looped=True), "recognizer loop"),
        ("...", "no words"),
    ],
)
def test_what_is_not_a_transcript_is_named(heard, kind):
    assert kinds(checked(TEXT, heard)) == [kind]


@pytest.mark.parametrize("text", ["시청해 주셔서 감사합니다", "감사합니다", "빨리 빨리 빨리 빨리 빨리 와"])
def test_a_clip_may_really_say_such_things(text):
    assert checked(text, text).passed


def changed(change):
    sound = speech_like(TEXT)
    return Sound(change(sound.samples).astype(np.float32), sound.rate)


@pytest.mark.parametrize(
    ("sound", "kind"),
    [
        (changed(lambda samples: np.clip(samples * 6, -1, 1) / 2), "clipping"),
        (changed(lambda samples: samples / 100), "too quiet"),
        (changed(lambda samples: np.tile(samples, 5)), "implausible length"),
        (changed(lambda samples: np.insert(samples, 20_000, np.zeros(90_000))), "silence"),
        (changed(lambda samples: samples[:-5_400]), "cut-off ending"),
        (changed(lambda samples: np.pad(samples[:-5_400], (0, 8_000))), "cut-off ending"),
    ],
)
def test_a_bad_signal_fails_whatever_is_heard(sound, kind):
    assert kinds(checked(TEXT, TEXT, sound=sound)) == [kind]


@pytest.mark.parametrize("batch", [1, 8])
def test_hopeless_clips_keep_their_place_and_are_never_recognized(tmp_path, batch):
    good = speech_like(TEXT)
    sounds = [changed(np.zeros_like), good, with_noise(good, 0, 0), changed(lambda samples: samples[:3]), good]
    clips = [Expected(lambda sound=sound: sound, TEXT, "ko") for sound in sounds]
    clips += [Expected(tmp_path / "absent.wav", TEXT, "ko"), Expected(lambda: good, "?", "ko")]
    recognizer = ToldRecognizer(TEXT, TEXT, batch=batch)
    checks = list(Checker(recognizer).check(clips))
    assert list(map(kinds, checks)) == [["silence"], [], ["noise"], ["silence"], [], ["broken audio"], ["no text"]]
    assert [check.cer for check in checks] == [None, 0, None, None, 0, None, None]
    assert len(recognizer.clips) == 2


def test_a_verdict_alone_needs_no_recognition_of_a_failed_signal():
    recognizer, quiet = ToldRecognizer(), changed(lambda samples: samples / 100)
    check = next(Checker(recognizer, verdicts_only=True).check([Expected(lambda: quiet, TEXT, "ko")]))
    assert (kinds(check), recognizer.clips) == (["too quiet"], [])


def test_long_silence_around_the_speech_is_not_sent():
    recognizer, padded = ToldRecognizer(TEXT), changed(lambda samples: np.pad(samples, 160_000))
    assert next(Checker(recognizer).check([Expected(lambda: padded, TEXT, "ko")])).passed
    assert speech_like(TEXT).seconds < recognizer.clips[0].sound.seconds < 7


@pytest.mark.parametrize("lost", [1, 2, 3, 4])
def test_a_voice_that_clips_its_final_word_fails_though_its_clip_ends_in_silence(lost):
    text = LONG["ko"] + "반갑게 인사했습니다"
    assert kinds(checked(text, text[:-lost], sound=joined([speech_like(text[:-lost])]))) == ["cut-off ending"]


def test_a_clipped_final_word_fails_though_the_recognizer_completes_it():
    whole = speech_like(TEXT)
    clipped = joined([whole.between(0, whole.seconds - 0.25 - 1 / 12)])
    assert kinds(checked(TEXT, TEXT, sound=clipped)) == ["cut-off ending"]
