import pytest

import kspeech
from kspeech.bench import Licence, Manifest, open_bench, write_bench
from kspeech.errors import BadInput
from tests.support.benches import edit_item, twin_bench
from tests.support.exams import picture
from tests.support.hub import commit_of, fake_hub


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def built(folder, **terms):
    twin_bench(folder, 4, licence="ours", groups={"area": "pets"})
    (folder / "a.png").write_bytes(picture())
    edit_item(folder, "en-0", images=["a.png"], prompt="Which?\xa0 ")
    edit_item(folder, "ko-3", audio=None, task="other")
    items = open_bench(folder).items
    (folder / "items.jsonl").unlink()
    write_bench(
        folder, items, Manifest(recipe="kmmau", review="none", licences=[Licence(source="ours", name="MIT", **terms)])
    )
    return folder


def evaluated(bench, server, out):
    server.requests.clear()
    server.respond = lambda request: "B" if "-1>" in request.text or "Which" in request.text else "A"
    result = kspeech.evaluate("any", bench, base_url=server.url, out=out)
    return result, sorted(str(request.json) for request in server.requests)


@pytest.mark.parametrize("where", ["folder", "hub", "without its record"])
def test_an_export_gives_the_result_of_its_bench(tmp_path, server, monkeypatch, where):
    export = kspeech.export(built(tmp_path / "pets"), out="hub/owner/name").folder
    if where == "without its record":
        (export / "kspeech.json").unlink()
    with fake_hub(tmp_path / "hub", monkeypatch):
        again, sent = evaluated("hf:owner/name" if where == "hub" else export, server, "again")
    first, sent_first = evaluated("pets", server, "first")
    assert sent == sent_first and sorted(map(str, again.run.scores)) == sorted(map(str, first.run.scores))
    assert (again.report.gaps, again.report.official) == (first.report.gaps, first.report.official)
    assert again.run.info.benches[0].manifest.revisions == (
        {"owner/name": commit_of("owner/name")} if where == "hub" else {}
    )


@pytest.mark.parametrize(("terms", "what", "asked"), [("share_audio", "audio", 1), ("share_text", "content", 0)])
def test_what_was_withheld_is_skipped_and_said(tmp_path, server, terms, what, asked):
    kspeech.export(built(tmp_path / "pets", **{terms: False}), out="export")
    result, sent = evaluated("export", server, "run")
    skipped = [score.reason for score in result.run.scores if score.status == "skipped"]
    assert (
        len(sent) == asked and len(skipped) == 8 - asked and all(f"its {what} was withheld" in each for each in skipped)
    )
    assert f"their {what} was withheld" in (tmp_path / "run/report.md").read_text()


def test_an_export_on_the_hub_names_no_code(tmp_path, server, monkeypatch):
    kspeech.export(twin_bench(tmp_path / "pets", 1, scorer="operator:eq"), out="hub/owner/name")
    with fake_hub(tmp_path / "hub", monkeypatch), pytest.raises(BadInput, match="'operator:eq' is code"):
        evaluated("hf:owner/name", server, "run")
