"""Suspect twins, from runs to the review queue and back into reports and builds."""

import shutil
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

import kspeech
from kspeech.agents.desk import Desk, Refused
from kspeech.agents.drafts import Filter
from kspeech.agents.review.app import create_app
from kspeech.agents.review.views import draft_view
from kspeech.agents.store import Store
from kspeech.api.benches import find_benches
from kspeech.errors import BadInput
from kspeech.runtime.cache import cache_folder
from tests.support.agents import BOOK
from tests.support.benches import edit_item, twin_bench, write_jsonl
from tests.support.published import every_data_set


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def scored(bench, wrong, names="abc", published=None):
    """Runs of models that miss the same items."""
    (found,) = find_benches(bench, None, 0, published)
    rows = [
        {"id": item.id, "reply": "ABCD"[(item.choices.index(item.answers[0]) + (item.id in wrong)) % len(item.choices)]}
        for item in found.bench.items
        if item.scorer == "choice"
    ]
    replies = write_jsonl(Path("replies.jsonl"), rows)
    return [kspeech.score(bench, replies, out=name, published=published).run.folder for name in names]


def decide(folder, action, draft_id):
    with Store(Path(folder)) as store:
        return getattr(Desk(store), action)(draft_id, store.get(draft_id).revision, "Kim", comment="not the same")


def pairs_in(run):
    return kspeech.report(run).gaps[0].n_pairs


def test_a_rejection_counts_in_old_and_new_runs_until_it_is_undone(tmp_path, cli):
    bench = twin_bench(tmp_path / "bench", pairs=4)
    runs = scored(bench, {"ko-0", "en-1"})
    assert "Pairs to decide: 2. Kept so far: 0." in cli("suspects", *runs).stdout
    assert pairs_in(runs[0]) == 4
    decide(bench, "reject", "suspect-ko-0")
    decide(bench, "approve", "suspect-ko-1")
    assert pairs_in(runs[0]) == 3
    assert kspeech.score(bench, "replies.jsonl", out="new").report.gaps[0].n_pairs == 3
    assert kspeech.suspects(runs).queues == {bench.resolve(): {"approved": 1}}
    with Store(bench) as store:
        Desk(store).undo("Kim", "suspect-ko-0")
    assert pairs_in(runs[0]) == 4


def test_the_reviewer_gets_both_twins_their_clips_and_the_reason(tmp_path):
    bench = twin_bench(tmp_path / "bench")
    kspeech.suspects(scored(bench, {"ko-0"}))
    with Store(bench) as store:
        desk, draft = Desk(store), Desk(store).next_draft("Kim")
        assert draft.source["korean"] == "spoken words ko-0\n무엇? <ko-0>\nA. 소\nB. 말\nC. 양\n→ 말"
        assert draft.reasons == {"audio": "3 of 3 models were right in English and wrong in Korean."}
        assert "모델 3개 중 3개" in draft_view(draft, [])["korean"][draft.reasons["audio"]]
        with TestClient(create_app(store), base_url="http://127.0.0.1") as client:
            heard = [client.get("/api/media", params={"draft": draft.id, "clip": one.path}) for one in draft.clips]
        assert [one.content for one in heard] == [(bench / f"audio/{at}-0.wav").read_bytes() for at in ("en", "ko")]
        assert desk.approve_all("Kim", Filter()) == 0
        with pytest.raises(Refused, match="kept or rejected"):
            desk.send_back(draft.id, draft.revision, "Kim", comment="again")
    assert kspeech.drafts_to_sheet(bench, "sheet.csv") == 1


def test_a_mended_twin_counts_again(tmp_path):
    bench = twin_bench(tmp_path / "bench")
    kspeech.suspects(scored(bench, {"ko-0"}))
    decide(bench, "reject", "suspect-ko-0")
    edit_item(bench, "ko-0", prompt="어느 것?")
    runs = scored(bench, {"ko-0"}, "def")
    assert (pairs_in("a"), pairs_in(runs[0])) == (2, 3)
    assert kspeech.suspects(runs).queues == {bench.resolve(): {"waiting": 1}}


def test_a_published_set_gets_a_folder_that_outlasts_the_cache(tmp_path):
    copies = every_data_set(tmp_path / "copies")
    (found,) = find_benches("kvoicebench", None, 0, copies)
    doubted = next(
        item for item in found.bench.items if item.scorer == "choice" and item.language == "ko" and item.pair
    )
    runs = scored("kvoicebench", {doubted.id}, published=copies)
    (folder,) = kspeech.suspects(runs).queues
    assert folder == Path("reviews", found.bench.name)
    before = kspeech.report(runs[0])
    shutil.rmtree(cache_folder("benches"))
    draft = decide(folder, "reject", f"suspect-{doubted.id}")
    assert [(folder / clip.path).is_file() for clip in draft.clips] == [True, True]
    after = kspeech.report(runs[0])
    gaps = [next(gap for gap in report.tasks if gap.task == doubted.task) for report in (before, after)]
    assert (gaps[0].gap > 0, gaps[1].gap, gaps[0].n_pairs - gaps[1].n_pairs) == (True, 0, 1)
    assert after.official == before.official
    assert kspeech.status(folder).count("rejected") == 1


def test_the_next_build_leaves_a_rejected_pair_out(shop):
    shop.write(*BOOK).build()
    shop.approve_all()
    whole = {item.id for item in shop.build().bench.items}
    kspeech.suspects(scored(shop.out, {"openbookqa-legs-ko"}))
    assert len(shop.build().bench.items) == len(whole)
    decide(shop.out, "reject", "suspect-openbookqa-legs-ko")
    bench = shop.build().bench
    assert whole - {item.id for item in bench.items} == {"openbookqa-legs-ko", "openbookqa-legs-en"}
    assert [one.reason for one in bench.manifest.left_out if one.stage == "review"] == ["not the same"] * 2


def test_too_few_models_are_refused(tmp_path):
    with pytest.raises(BadInput, match=r"at least 3 models.*These have 2"):
        kspeech.suspects(scored(twin_bench(tmp_path / "bench"), {"ko-0"}, "ab"))
