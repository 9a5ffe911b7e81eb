"""What users stored with a released kspeech opens whole. The folders under `stored/` are never edited."""

import shutil
from pathlib import Path

import pytest

import kspeech
from kspeech.agents.desk import Desk
from kspeech.agents.store import Store
from kspeech.bench import is_edited, open_bench, write_bench
from kspeech.errors import BadInput
from kspeech.evals.run import open_runs


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(Path(__file__).parent / "stored" / "format-1", tmp_path / "stored")


def test_a_bench_keeps_its_items_and_its_hash(stored):
    bench = open_bench(stored / "bench")
    assert {item.language: item.transcript for item in bench.items} == {
        "ko": "얼음은 물에 뜨나요?",
        "en": "Does ice float on water?",
    }
    assert all(item.provenance.approved_by == ["Kim"] for item in bench.items if item.language == "ko")
    assert not is_edited(bench.folder)
    assert write_bench(bench.folder, bench.items, bench.manifest).manifest.content_hash == bench.manifest.content_hash


def test_an_edit_to_it_stops_a_build(stored):
    items = stored / "bench/items.jsonl"
    items.write_text(edited := items.read_text().replace("얼음은", "얼음이"))
    with pytest.raises(BadInput, match="would erase the edits"):
        kspeech.build(open_bench(stored / "bench").manifest.recipe, out=stored / "bench")
    assert items.read_text() == edited


def test_a_review_store_keeps_its_decisions_and_takes_more(stored):
    with Store(stored / "bench") as store:
        assert [(decision.draft, decision.action) for decision in store.decisions()] == [
            ("bbh-ice", "approve"),
            ("commoneval-tea", "reject"),
            ("llamaqa-river", "edit"),
        ]
        assert store.get("commoneval-tea").comment == "어색합니다"
        waiting = Desk(store).next_draft("Lee")
        assert waiting.fields["question"] == "카이로를 지나가는 강은 무엇인가요?"
        assert Desk(store).approve(waiting.id, waiting.revision, "Lee").state == "approved"


def test_a_run_keeps_its_replies_and_is_reported_again(stored):
    [run] = open_runs([stored / "run"])
    assert [reply.reply for reply in run.replies.values()] == ["네", "네"]
    (gap,) = kspeech.report([stored / "run"], stored / "report").gaps
    assert (gap.family, gap.basis, gap.ko, gap.n_pairs) == ("reasoning", "twins", 100, 1)
