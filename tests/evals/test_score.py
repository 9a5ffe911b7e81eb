import threading

import pytest

import kspeech
from kspeech.bench import Manifest, open_bench, write_bench
from kspeech.errors import BadInput
from tests.support.benches import edit_item, read_jsonl, twin_bench, write_jsonl

IDS = [f"{language}-{number}" for number in range(3) for language in ("en", "ko")]


@pytest.fixture
def bench(tmp_path):
    return twin_bench(tmp_path / "bench")


def scored(bench, name, wrong=(), missing=()):
    rows = [{"id": item, "reply": "A" if item in wrong else "B"} for item in IDS if item not in missing]
    out = bench.parent / name
    kspeech.score([bench], write_jsonl(bench.parent / f"{name}.jsonl", rows), out=out)
    return out


@pytest.mark.parametrize("name", ["replies.jsonl", "scores.jsonl"])
def test_a_run_that_lost_its_last_line_is_not_reported_but_can_be_scored_again(bench, name):
    run = scored(bench, "run")
    (run / name).write_bytes((run / name).read_bytes()[:-9].rpartition(b"\n")[0] + b"\n")
    with pytest.raises(BadInput, match="damaged"):
        kspeech.report([run], out=run.parent / "report")
    again = kspeech.score([bench], run / "replies.jsonl", out=run)
    assert (len(again.run.scores), again.failures.total()) == (6, name == "replies.jsonl")


def test_a_judge_that_hangs_is_given_up_after_the_timeout(cli, server, tmp_path):
    twin_bench(tmp_path / "bench", pairs=1, scorer="rating")
    write_jsonl(tmp_path / "replies.jsonl", [{"id": name, "reply": "Hello."} for name in IDS[:2]])
    released = threading.Event()
    server.respond = lambda request: released.wait() and "3"
    judge = ("--judge", "j", "--judge-base-url", server.url, "--timeout", 0.1)
    done = cli("score", "--bench", "bench", "--replies", "replies.jsonl", "--out", "run", *judge)
    released.set()
    assert done.returncode == 1 and "did not answer within 0.1 s" in done.stderr
    assert {row["status"] for row in read_jsonl(tmp_path / "run/scores.jsonl")} == {"unjudged"}


def test_a_missing_reply_is_failed_and_an_unreadable_one_is_unparsed(cli, bench, tmp_path):
    write_jsonl(tmp_path / "replies.jsonl", [{"id": "en-0", "reply": "dog"}, {"id": "ko-0", "reply": "글쎄요."}])
    done = cli("score", "--bench", bench, "--replies", "replies.jsonl", "--out", "run")
    assert done.returncode == 1
    rows = [(row["status"], row["score"], row["extracted"]) for row in read_jsonl(tmp_path / "run/scores.jsonl")]
    assert rows == [("scored", 1, "dog"), ("unparsed", 0, None), *[("failed", None, None)] * 4]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"id": "en-0", "reply": "B"}, "repeated; its first reply is on line 1"),
        ({"id": "fr-0", "reply": "B"}, "no item with the id 'fr-0'"),
        ({"id": "ko-0"}, "`reply` is missing"),
        ({"id": "ko-0", "reply": ["B"]}, "`reply` is"),
        ({"id": "ko-0", "reply": "B", "bench": "other"}, "not among those named"),
        ({"id": "ko-0", "reply": "B", "input": "video"}, "not audio, text or silence"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_written(bench, tmp_path, row, message):
    replies = write_jsonl(tmp_path / "replies.jsonl", [{"id": "en-0", "reply": "A"}, row])
    with pytest.raises(BadInput, match=f"line 2: .*{message}"):
        kspeech.score([bench], replies, out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_replies_saved_by_a_spreadsheet_score_the_same(bench, tmp_path):
    lines = ["모델 답변", "ID;Response", *(f"{item};정답은 ②입니다" for item in IDS), ";"]
    (tmp_path / "replies.csv").write_bytes("\r\n".join(lines).encode("cp949"))
    scores = kspeech.score([bench], tmp_path / "replies.csv", out=tmp_path / "run").run.scores
    assert [score.score for score in scores] == [1] * 6


def test_several_benches_follow_one_option(cli, bench, tmp_path):
    other = twin_bench(tmp_path / "other", task="pets")
    rows = [{"bench": name, "id": item, "reply": "B"} for name in ("bench", "other") for item in IDS]
    write_jsonl(tmp_path / "replies.jsonl", rows)
    assert cli("score", "--bench", bench, other, "--replies", "replies.jsonl", "--out", "run").returncode == 0
    assert len(read_jsonl(tmp_path / "run/scores.jsonl")) == 12


def test_scoring_over_a_run_keeps_the_replies_that_it_replaces(bench):
    scored(bench, "run", wrong=["ko-0"])
    earlier = read_jsonl(scored(bench, "run") / "earlier-replies.jsonl")
    assert [(row["id"], row["reply"]) for row in earlier] == [("ko-0", "A")]


def test_a_runs_replies_are_not_scored_against_a_changed_question(bench):
    out = scored(bench, "run")
    edit_item(bench, "ko-1", choices=["말", "소", "양"])
    with pytest.raises(BadInput, match="`choices` of item 'ko-1' has changed"):
        kspeech.score([bench], out / "replies.jsonl", out=out)


@pytest.mark.parametrize(("keep", "pairs"), [("all-wrong", [0]), ("not-all-right", [0, 1])])
def test_filtering_keeps_twins_together(bench, tmp_path, keep, pairs):
    runs = [scored(bench, "one", wrong=["en-0", "ko-0", "ko-1"]), scored(bench, "two", wrong=["en-0", "ko-0", "ko-1"])]
    kspeech.filter_items(runs, out=tmp_path / "hard", keep=keep)
    hard = open_bench(tmp_path / "hard")
    assert [item.id for item in hard.items] == [f"{language}-{pair}" for pair in pairs for language in ("en", "ko")]
    assert all(hard.file(item.audio).is_file() for item in hard.items)
    assert len(hard.manifest.left_out) == 6 - len(hard.items)


def test_filtering_allows_for_a_tag_added_between_runs_but_not_for_another_question(bench, tmp_path):
    first = scored(bench, "one", wrong=IDS[:2])
    edit_item(bench, "ko-0", tags=["korean-specific"])
    hard = kspeech.filter_items([scored(bench, "two", wrong=IDS), first], out=tmp_path / "hard")
    assert [(item.id, item.tags) for item in hard.items] == [("en-0", []), ("ko-0", ["korean-specific"])]
    edit_item(bench, "ko-0", prompt="다른 질문")
    with pytest.raises(BadInput, match="'ko-0' differs"):
        kspeech.filter_items([first, scored(bench, "three")], out=tmp_path / "hard")


def test_filtering_writes_no_empty_bench_and_takes_one_run_by_name(bench, tmp_path):
    run = str(scored(bench, "one"))
    with pytest.raises(BadInput, match=r"No item of bench is left.*6 × a baseline got it"):
        kspeech.filter_items(run, out=tmp_path / "hard")
    with pytest.raises(BadInput, match="Did you mean 'all-wrong'"):
        kspeech.filter_items(run, out=tmp_path / "hard", keep="all_wrong")
    assert not (tmp_path / "hard/items.jsonl").exists()


def test_a_filtered_bench_does_not_repeat_its_sources_notes_as_its_own(bench, tmp_path):
    write_bench(bench, open_bench(bench).items, Manifest(recipe="own", notes=["A is right in 6 of 6 items."]))
    hard = kspeech.filter_items([scored(bench, "one", wrong=IDS[:2])], out=tmp_path / "hard")
    assert hard.manifest.notes[0] == "Before filtering: A is right in 6 of 6 items."


def test_filtering_does_not_take_a_failure_for_a_wrong_answer(bench, tmp_path):
    runs = [scored(bench, "one", wrong=IDS), scored(bench, "two", wrong=IDS, missing=["ko-2"])]
    assert [item.id for item in kspeech.filter_items(runs, out=tmp_path / "hard").items] == IDS[:4]
