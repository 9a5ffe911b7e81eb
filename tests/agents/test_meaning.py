"""The critics of meaning, what reviewers see of them, and the faults that measure them."""

import csv
import shutil
import sys
from pathlib import Path

import pytest

import kspeech
from kspeech.agents.drafts import Filter
from kspeech.agents.nodes import Context
from kspeech.agents.nodes.gates import gated
from kspeech.agents.transfer.faults import with_fault
from kspeech.errors import BadInput
from tests.support import translations
from tests.support.agents import BOOK, given, request_schema, role_of

WRONG = {"question": "홍차 우리는 법을 알려 주세요."}
RIGHT = BOOK["tea"][1]["question"]


def careful(shop, wrong_until=None):
    """An author that writes black tea for green, and critics that notice."""
    shop.agent.overrides |= {
        "Adaptation": lambda request: (
            WRONG
            if "green tea" in given(request)["question"] and not (wrong_until and wrong_until in request.text)
            else None
        ),
        "BackTranslation": lambda request: {"question": "How is black tea brewed?"} if "홍차" in request.text else None,
        "Comparison": lambda request: (
            {"reason": "Black for green.", "verdict": "different"} if "black" in request.text else None
        ),
    }
    return shop


def asked(shop, role):
    return [request for request in shop.server.requests if role_of(request) == role]


def failed(draft):
    return [failure.name for failure in draft.failures]


def test_a_difference_returns_to_the_author_with_its_reason(shop):
    careful(shop, wrong_until="Black for green.").write("tea").build()
    draft = shop.draft("tea")
    assert (draft.passed, draft.fields["question"], draft.caught[0].name) == (True, RIGHT, "meaning")
    assert draft.back_translation == {"question": "Tell me how to brew green tea."}


def test_the_translator_sees_no_source_and_the_solver_no_key(shop):
    shop.write("legs", "river").build()
    assert [
        all(word not in str(r.json) for word in ("spider", "Nile", "Cairo")) for r in asked(shop, "BackTranslation")
    ] == [
        True,
        True,
    ]
    solved = [given(request) for request in asked(shop, "Solution")]
    assert [list(item) for item in solved] == [["question"]] * 4
    assert not any(answer in str(solved) for answer in ("Nile", "나일"))


def test_what_remains_comes_first_is_in_the_sheet_and_is_not_approved_in_bulk(shop, tmp_path):
    careful(shop).write("tea", "ice", "order").build()
    assert (shop.desk.next_draft("Kim").id, failed(shop.draft("tea"))) == ("commoneval-tea", ["meaning"])
    kspeech.drafts_to_sheet(shop.out, tmp_path / "drafts.csv", language="ko")
    first = next(csv.DictReader((tmp_path / "drafts.csv").read_text("utf-8-sig").splitlines(keepends=True)))
    assert "How is black tea brewed?" in first["역번역"]
    assert "뜻이 달라집니다: Black for green." in first["검사 결과와 근거"]
    assert (shop.approve_all(), shop.draft("tea").state) == (2, "waiting")


def test_an_edit_of_the_text_ends_the_back_translation_and_one_of_the_reading_does_not(shop):
    careful(shop).write("tea").build()
    read = shop.decide("edit", "tea", {"spoken": "홍차 우리는 법을 알려 주세요"})
    assert (failed(read), bool(read.back_translation)) == (["meaning"], True)
    edited = shop.decide("edit", "tea", {"question": RIGHT})
    assert (failed(edited), edited.back_translation, shop.approve_all()) == ([], {}, 0)
    calls = shop.agent.calls["Adaptation"]
    shop.decide("approve", "tea")
    assert "Twins whose text was not checked by back-translation: 1 of 1." in shop.build().bench.manifest.notes
    assert shop.agent.calls["Adaptation"] == calls


@pytest.mark.parametrize(
    ("english", "korean", "stopped"),
    [
        ("the Nile", "나일강입니다", []),
        ("the Nile", "한강", ["solver"]),
        ("Thames", "나일", ["solver"]),
        ("Thames", "한강", []),
    ],
)
def test_the_solver_objects_when_only_one_twin_is_answered(shop, english, korean, stopped):
    shop.agent.overrides["Solution"] = lambda request: {"answer": english if "Cairo" in request.text else korean}
    shop.write("river").build()
    assert failed(shop.draft("river")) == stopped


@pytest.mark.parametrize("role", ["BackTranslation", "Comparison", "Solution"])
def test_a_malformed_critic_leaves_the_draft_unchecked_until_a_later_build(shop, role, capsys):
    shop.agent.overrides[role] = lambda request: "Looks fine to me."
    result = shop.write("legs").build(review="none")
    assert (result.bench.items, result.waiting, shop.draft("legs").marks) == ([], 1, ["unchecked"])
    assert (shop.approve_all(), "meaning is unchecked" in capsys.readouterr().err) == (0, True)
    shop.agent.overrides.clear()
    assert (len(shop.build(review="none").bench.items), shop.agent.calls["Adaptation"]) == (2, 1)
    assert "unchecked" not in shop.draft("legs").reasons


def test_what_differs_on_purpose_is_no_fault(shop):
    pun = {"id": "pun", "task": "commoneval", "question": "Explain the idiom about spilt milk."}
    swap = {"rule": "wordplay", "question": "엎질러진 물이라는 관용구를 설명해 주세요."}
    shop.agent.overrides["Adaptation"] = lambda request: swap if "idiom" in given(request)["question"] else None
    shop.agent.overrides["Comparison"] = lambda request: {
        "verdict": "same" if "Swap an English idiom" in str(given(request).get("allowed")) else "different"
    }
    shop.write("order", pun).build()
    assert (shop.draft("order").passed, shop.draft("commoneval-pun").passed) == (True, True)
    assert (shop.agent.calls["Comparison"], shop.agent.calls["Solution"]) == (1, 0)


def test_drafts_of_the_last_release_are_not_sent_to_the_critics(shop):
    shutil.copytree(Path(__file__).parents[1] / "stored/format-1/unfinished", shop.out)
    shop.write("river", "ice", "legs", "exam").build()
    assert shop.agent.calls.keys() <= {"Proposal", "Reading"}


class TeaEmbedder:
    def similarity(self, korean, english):
        return 0.1 if "홍차" in korean else 0.6 if "얼음" in korean else 0.95


def test_the_embedding_stops_another_text_before_any_call_and_orders_the_queue(shop, monkeypatch):
    monkeypatch.setattr(Context, "embedder", lambda self: TeaEmbedder())
    careful(shop, wrong_until="about something else").write("tea").build()
    assert (shop.draft("tea").caught[0].name, shop.agent.calls["BackTranslation"]) == ("similar", 1)
    shop.write("river", "ice", "legs").build()
    assert next(iter(shop.desk.store.matching(Filter()))) == "bbh-ice"


def test_the_embedder_reads_a_long_text_to_its_end(tmp_path):
    transformers = pytest.importorskip("transformers")
    from kspeech.runtime.local.embedder import Embedder

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "tea", "ice"]
    transformers.BertTokenizer(vocab={word: number for number, word in enumerate(words)}).save_pretrained(tmp_path)
    transformers.set_seed(0)
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    transformers.BertModel(transformers.BertConfig(vocab_size=len(words), **sizes)).save_pretrained(tmp_path)
    embedder, start = Embedder(str(tmp_path)), "tea " * 600
    assert embedder.similarity(start, start) == pytest.approx(1)
    assert embedder.similarity(start, start + "ice " * 600) < 0.99


def test_without_the_embedding_a_build_says_so_once_and_records_it(shop, monkeypatch, capsys, tmp_path):
    monkeypatch.setitem(sys.modules, "transformers", None)
    monkeypatch.setenv("KSPEECH_EMBEDDER", str(tmp_path))
    notes = shop.write("tea", "ice").build(review="none").bench.manifest.notes
    assert capsys.readouterr().err.count("without the sentence embedding") == 1
    assert "Twins whose text was not checked by the sentence embedding: 2 of 2." in notes


def test_no_gate_stops_a_good_twin_and_those_that_stopped_a_wrong_one_still_do():
    assert [draft.id for draft in translations.good() if not gated(draft).passed] == []
    assert [draft.id for draft in translations.wrong() if not gated(draft).passed] == ["m03", "m11", "s07"]


@pytest.mark.parametrize(
    ("kind", "name", "field", "planted"),
    [
        ("negation", "m03", "question", "다음 중 포유류인 것은 무엇인가요?"),
        ("negation", "s05", "question", "아이폰을 만들지 않는 회사는 어디인가요?"),
        ("number", "s07", "question", "300의 4분의 3은 얼마인가요?"),
        ("entity", "s01", "question", "페루의 수도는 어디인가요?"),
        ("swapped option", "m01", "choices", "토성\n화성\n금성\n지구"),
        ("swapped option", "m01", "answers", "화성"),
        ("lost condition", "m04", "question", "이제 인구는 몇 명인가요?"),
        ("lost condition", "m02", "question", "판매 가격은 얼마인가요?"),
        ("number", "s01", "question", None),
    ],
)
def test_a_fault_is_planted_where_the_twin_has_a_place_for_it(kind, name, field, planted):
    faulty = with_fault(kind, next(draft for draft in translations.good() if draft.id == name), ["페루"])
    assert (faulty and faulty.fields[field]) == planted


def test_the_command_counts_what_the_model_catches_and_changes_no_draft(shop, cli):
    shop.write("legs", "river", "ice").build()
    with pytest.raises(BadInput, match="no translated twin is approved"):
        kspeech.plant(shop.out, base_url=shop.server.url)
    shop.approve_all()
    before = shop.desk.store.newest()
    shop.agent.overrides["Comparison"] = lambda request: {
        "verdict": "different" if "choices" not in request.text and "Cairo" in request.text else "same"
    }
    shop.agent.overrides["Solution"] = lambda request: (
        {"answer": "A" if "A. 거미" in request.text else "B"} if "B" in str(request_schema(request)) else None
    )
    done = cli("plant", shop.out, "--base-url", shop.server.url, "--agent-model", "other")
    rows = {line[:14].strip(): line[14:].split() for line in done.stdout.splitlines()}
    assert rows["swapped option"] == ["1", "0", "-", "0", "1", "1", "1", "0"]
    assert rows["number"] == ["1", "1", "-", "0", "0", "0", "1", "0"]
    assert "False alarms: 1 of 3 (33%) by other" in done.stdout
    assert (done.returncode, shop.desk.store.newest()) == (0, before)
