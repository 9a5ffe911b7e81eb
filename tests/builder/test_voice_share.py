import json

import pytest

import kspeech
from kspeech.api import voice_share as command
from kspeech.audio import recognition
from kspeech.errors import BadInput
from tests.support.corpora import write_clip, write_metadata
from tests.support.quality import ToldRecognizer
from tests.support.runs import caveats_in, run_of, task
from tests.support.voices import booth  # noqa: F401

SENTENCES = {"ko": "가나다라마바사아자{}", "en": "the word is here {}"}
ENDINGS = {"ko": "차카타파하거", "en": "bcdfgh"}


@pytest.fixture
def measure(tmp_path, monkeypatch, booth):  # noqa: F811
    """The listener hears nine of ten Korean syllables from people, and half of them from the voice."""

    def run(sentences=5, speakers=5, **options):
        for language, frame in SENTENCES.items():
            rows = [
                {"file_name": f"{at}.wav", "text": frame.format(end), "speaker": at % speakers}
                for at, end in enumerate(ENDINGS[language][:sentences])
            ]
            for row in rows:
                write_clip(tmp_path / language / row["file_name"])
            write_metadata(tmp_path / language, rows)
        heard = ["가나다라마바사아자"] * sentences + ["가나다라마"] * (sentences - 1) + [""]
        listener = ToldRecognizer(*heard, *["the word is here"] * 2 * sentences)
        monkeypatch.setattr(recognition, "open_recognizer", lambda *_: listener)
        monkeypatch.setattr(command, "load_profile", lambda _: booth.profile)
        return kspeech.voice_share(tmp_path / "ko", tmp_path / "en", **options)

    return run


def quoted(engine="booth", voice="ara", model="booth"):
    rows = task("a", ko="10", rendering={"engine": engine, "voice": voice, "licence": "l"})
    return caveats_in(run_of(rows, manifest={"models": {"voice": model}}))


@pytest.mark.parametrize(("speakers", "resampled"), [(5, "speakers"), (1, "sentences")])
def test_the_share_is_what_the_voice_adds_in_korean_alone(measure, tmp_path, speakers, resampled):
    found = measure(speakers=speakers, out=tmp_path / "share.json")
    korean = found.languages["ko"]
    assert (korean.human, korean.rendered, korean.resampled, found.languages["en"].added) == (10, 60, resampled, 0)
    assert found.share.low == 40 < found.share.value == 50 < found.share.high
    assert json.loads((tmp_path / "share.json").read_text("utf-8"))["share"]["value"] == 50


def test_reports_quote_it_for_that_voice_alone(measure):
    assert "own_voice_share" not in quoted()
    measure()
    assert quoted()["own_voice_share"].items() >= {"value": 50, "sentences_ko": 5, "recognizer": "told"}.items()
    for other in ({"engine": "other"}, {"voice": "other"}, {"model": "other"}):
        assert "own_voice_share" not in quoted(**other)


def test_it_takes_the_place_of_the_bundled_figure(measure):
    assert quoted("kokoro").keys() == {"synthetic", "voice_share", "tuned_voice"}
    measure().model_copy(update={"engine": "kokoro"}).keep()
    assert quoted("kokoro").keys() == {"synthetic", "own_voice_share", "tuned_voice"}


def test_too_few_sentences_are_refused_and_nothing_is_kept(measure):
    with pytest.raises(BadInput, match=r"at least 5 different Korean sentences.*there are 4"):
        measure(sentences=4)
    assert "own_voice_share" not in quoted()
