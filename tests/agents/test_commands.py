"""`build --bench kifeval`, `tag` and `status`, and a build that is killed."""

import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from kspeech.agents.drafts import Filter
from kspeech.agents.review.views import images_of
from kspeech.agents.store import Store
from kspeech.api.status import status
from kspeech.api.tag import tag
from kspeech.bench import open_bench
from kspeech.errors import BadInput
from kspeech.files import working_in
from kspeech.records import KOREAN_SPECIFIC
from tests.support.agents import given, numbered_row, role_of
from tests.support.benches import read_jsonl, tone, write_jsonl
from tests.support.hub import write_parquet

KEYWORD = {"id": "keywords:frequency", "kwargs": {"keyword": "바다", "frequency": 4, "relation": "less than"}}


@pytest.mark.parametrize(
    ("recovered", "failing"),
    [
        ([KEYWORD, {"id": "punctuation:no_comma"}], []),
        ([KEYWORD | {"kwargs": KEYWORD["kwargs"] | {"keyword": "sea"}}], ["constraints"]),
        ([KEYWORD | {"kwargs": KEYWORD["kwargs"] | {"frequency": 9}}], ["numbers"]),
        ([{"id": "detectable_format:json_format"}], ["constraints"]),
        ([{"id": "change_case:english_capital"}], ["shape"]),
        ([], ["shape"]),
    ],
)
def test_constraints_are_recovered_from_the_korean_text(shop, tmp_path, recovered, failing):
    text, copy = "바다라는 말을 세 번 이하로 쓰고 쉼표 없이 편지를 써 주세요.", tmp_path / "KVoiceBench"
    row = {"id": "ifeval-7", "audio": {"bytes": tone().encoded(), "path": None}, "transcription": text, "answer": ""}
    write_parquet(copy / "ifeval-test" / "test-00000.parquet", [row | {"capability": "x"}])
    shop.agent.overrides["Recovered"] = lambda request: {"constraints": recovered}
    assert shop.build("kifeval", source=copy).waiting == 1
    assert [gate.name for gate in shop.desk.next_draft("Kim").failures] == failing
    shop.approve_all()
    items = shop.build("kifeval", source=copy).bench.items
    assert [[constraint.model_dump(exclude_defaults=True) for constraint in item.constraints] for item in items] == (
        [] if failing else [recovered]
    )
    assert all(item.transcript == text and not item.skip for item in items)


def tagging(shop, word):
    shop.agent.overrides["Tagging"] = lambda request: {"korean_specific": word in str(given(request))}
    return lambda: tag(shop.out, base_url=shop.server.url, agent_model="scripted")


def tagged(folder):
    return [item.id for item in open_bench(folder).items if KOREAN_SPECIFIC in item.tags]


def test_a_hand_made_bench_gets_the_tags_that_a_reviewer_approves(shop):
    base = {"language": "ko", "task": "quiz", "family": "knowledge", "scorer": "short", "answers": ["답"]}
    rows = [
        base | {"id": "a", "prompt": "추석에 먹는 떡은?", "mine": 1},
        base | {"id": "b", "prompt": "물의 화학식은?"},
        base | {"id": "c", "prompt": "설날은 언제?", "tags": [KOREAN_SPECIFIC]},
    ]
    shop.out.mkdir()
    write_jsonl(shop.out / "items.jsonl", rows)
    run = tagging(shop, "추석")
    assert (run().waiting, tagged(shop.out)) == (1, ["c"])
    shop.decide("approve", "tag:a")
    assert (run().tagged, tagged(shop.out), shop.agent.calls["Tagging"]) == (2, ["a", "c"], 2)
    assert read_jsonl(shop.out / "items.jsonl")[0]["mine"] == 1
    assert not (shop.out / "manifest.json").exists()
    write_jsonl(shop.out / "items.jsonl", rows)
    assert (run().tagged, shop.agent.calls["Tagging"]) == (2, 2)
    shop.desk.undo("Kim")
    assert (run().waiting, tagged(shop.out)) == (1, ["c"])


def test_the_reviewer_of_a_tag_sees_the_items_image(shop):
    shop.out.mkdir()
    item = {"id": "a", "language": "ko", "task": "quiz", "family": "knowledge", "scorer": "short", "answers": ["답"]}
    write_jsonl(shop.out / "items.jsonl", [item | {"prompt": "이 떡은?", "images": ["떡.png"]}])
    tagging(shop, "떡")()
    assert images_of(shop.draft("tag:a")) == ["떡.png"]


def test_tags_reach_both_twins_and_survive_a_rebuild(shop):
    shop.write("river", "tea").build(review="none")
    tagging(shop, "녹차")()
    shop.decide("approve", "tag:commoneval-tea-ko")
    shop.write("river", "tea", "ice").build(review="none")
    assert tagged(shop.out) == ["commoneval-tea-ko", "commoneval-tea-en"]


def test_status_tells_what_waits_and_why_items_are_out_while_a_build_holds_the_folder(shop, cli):
    shop.write("river", "tea", "ice", "legs", "shout").build()
    shop.decide("approve", "river")
    shop.desk.approve_all("Lee", Filter(task="bbh"))
    shop.build()
    shop.decide("reject", "tea", comment="어색함\x1b[2J")
    with working_in(shop.out):
        found, shown = status(shop.out), cli("status", shop.out)
    assert (found.count("waiting"), found.rendered.total(), found.items.total()) == (1, 2, 4)
    assert found.approvals == found.review == {"individual": 1, "bulk": 1}
    assert [entry.stage for entry in found.left_out] == ["review", "adapt"]
    assert shown.returncode == 0
    assert "review: 어색함" in shown.stdout and "\x1b" not in shown.stdout
    with pytest.raises(BadInput, match="not a bench"):
        status(shop.out / "audio")


def test_a_killed_build_loses_no_decision_and_repeats_no_finished_call(shop):
    rows, script, running = list(map(numbered_row, range(12))), shop.agent, []
    shop.write(*rows[:4]).build()
    shop.approve_all()
    decisions = shop.desk.store.decisions()
    shop.write(*rows).server.requests.clear()

    def kill_at_the_third_adaptation(request):
        if role_of(request) == "Adaptation" and script.calls["Adaptation"] == 6 and running:
            running[0].kill()
            running.pop().wait()
        return script(request)

    shop.server.respond = kill_at_the_third_adaptation
    options = ["--source", shop.source, "--out", shop.out, "--profile", shop.profile, "--concurrency", "1"]
    served = ["--base-url", shop.server.url, "--agent-model", "scripted"]
    command = [sys.executable, "-m", "tests.support.agents", "build", "--bench", "kvoicebench", *options, *served]
    process = subprocess.Popen(command, cwd=Path(__file__).parents[2])
    running.append(process)
    assert process.wait() == -9
    result = shop.build()
    assert (result.waiting, len(result.bench.items), shop.desk.store.decisions()) == (8, 8, decisions)
    asked = Counter(request.text for request in shop.server.requests)
    assert sorted(asked.values()) == [1] * (len(asked) - 1) + [2]


def test_tracing_variables_do_not_switch_tracing_on(shop, monkeypatch):
    from langsmith import utils

    seen, submit = [], Store.submit
    monkeypatch.setattr(Store, "submit", lambda *given: seen.append(utils.tracing_is_enabled()) or submit(*given))
    monkeypatch.setenv("LANGSMITH_TRACING", "true")
    monkeypatch.setenv("LANGSMITH_ENDPOINT", shop.server.url)
    utils.get_env_var.cache_clear()
    try:
        shop.write("tea").build()
        assert (seen, utils.tracing_is_enabled()) == ([False], True)
    finally:
        utils.get_env_var.cache_clear()
