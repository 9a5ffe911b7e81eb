import pytest

from kspeech.audio.recognition import Heard
from kspeech.errors import BadInput, CallFailed
from kspeech.evals.models import cascade, read_entry
from kspeech.evals.models.cascade import Cascade
from kspeech.evals.models.interface import Access
from kspeech.settings import load_profile
from kspeech.text_models import Completion, Request

ACCESS = Access(profile=load_profile("cpu"))


class Ears:
    """A test's sound is the words themselves."""

    name, identity = "openai/whisper-tiny", "ears 1"

    def __init__(self):
        self.heard = []

    def transcribe(self, clips):
        for clip in clips:
            self.heard.append(clip.sound)
            yield Heard(clip.sound)


class Parrot:
    name, identity, concurrency = "parrot", "parrot 1", 2

    def complete(self, chat):
        return Completion(f"{chat.system}|{chat.text}", reply_tokens=chat.max_tokens)


@pytest.fixture
def ears(monkeypatch):
    ears = Ears()
    monkeypatch.setattr(cascade, "open_recognizer", lambda *_: ears)
    monkeypatch.setattr(cascade, "open_text_model", lambda *_: Parrot())
    return ears


def said(words, language="ko", text=None):
    return Request(text, language=language, max_tokens=7, sound=lambda: words)


def test_the_text_model_reads_the_transcript_in_the_items_language(ears):
    questions = [
        said("안녕", text="몇 명인가요?"),
        said("Hello", "en"),
        Request("글", language="ko", max_tokens=7),
        said(""),
    ]
    answers = dict(Cascade(read_entry("cascade"), ACCESS).ask(questions))
    replies = [answers[question] for question in questions]
    systems, users = zip(*(reply.text.split("|") for reply in replies), strict=True)
    assert users == ("받아쓴 글: 안녕\n\n몇 명인가요?", "Hello", "글", "")
    assert [reply.heard for reply in replies] == ["안녕", "Hello", None, ""]
    assert "transcript" in systems[1]
    assert "받아쓴" in systems[0]
    assert systems[0] == systems[2]


def test_replies_come_before_the_last_clip_is_heard_and_a_bad_clip_fails_alone(ears):
    def broken():
        raise CallFailed("damaged")

    questions = [said(str(n)) for n in range(10)]
    questions.insert(5, bad := Request(None, language="ko", max_tokens=7, sound=broken))
    answers = Cascade(read_entry("cascade"), ACCESS).ask(questions)
    first = next(answers)
    assert len(ears.heard) < 5
    outcomes = dict([first, *answers])
    assert str(outcomes.pop(bad)) == "damaged"
    assert {question.sound(): reply.heard for question, reply in outcomes.items()} == {
        str(n): str(n) for n in range(10)
    }


def test_the_identity_follows_both_models(ears):
    model = Cascade(read_entry("cascade"), ACCESS)
    before = model.identity
    assert before["recognizer"] == "openai/whisper-tiny"
    assert "parrot 1" in before.values()
    ears.identity = "ears 2"
    assert model.identity != before


def test_settings_that_would_be_ignored_are_refused():
    with pytest.raises(BadInput, match="--profile"):
        Cascade(read_entry("cascade").model_copy(update={"model": "other/weights"}), ACCESS)
