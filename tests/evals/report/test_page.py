import unicodedata

import pytest

from kspeech.evals.report import browser, write_report
from tests.support.benches import tone
from tests.support.runs import full_run, run_of, task


def show(page, folder, runs, **options):
    write_report(runs, folder, **options)
    page.goto((folder / "report.html").as_uri())
    page.wait_for_selector(".unit")


def shown_ids(page):
    return [text.split(" · ")[1] for text in page.locator(".side h4 small").all_inner_texts()]


def test_twins_that_korean_lost_play_on_demand_with_nothing_from_the_network(page, tmp_path):
    (tmp_path / "bench1").mkdir()
    for language in ("en", "ko"):
        name = unicodedata.normalize("NFD", f"소리 #{language}?.wav")
        (tmp_path / "bench1" / name).write_bytes(tone(seconds=0.5).encoded())
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    rows = task("a", en="1101", ko="10uf", audio=lambda language, _: f"소리 #{language}?.wav")
    show(page, tmp_path / "out", [run_of(rows, folder=tmp_path / "run")])
    assert shown_ids(page) == ["a-en-1", "a-ko-1"]
    assert page.locator("dd.reply").all_inner_texts() == ["audio a-en-1", "audio a-ko-1"]
    assert [url for url in requested if not url.startswith("data:")] == [page.url]
    for audio in page.locator("audio").all():
        assert audio.get_attribute("src").startswith("../bench1/")
        assert audio.evaluate("audio => audio.play().then(() => audio.duration)") == pytest.approx(0.5)


def test_a_missing_clip_says_where_it_was_expected(page, tmp_path):
    show(page, tmp_path / "out", [run_of(task("a", ko="0"), folder=tmp_path / "run")])
    page.locator("audio").evaluate("audio => audio.play().catch(() => {})")
    assert "../bench1/audio/a-ko-0.wav" in page.inner_text(".missing")


@pytest.mark.parametrize("compress_from", [0, 10**9])
def test_filters_pages_and_search(page, tmp_path, monkeypatch, compress_from):
    monkeypatch.setattr(browser, "COMPRESS_FROM_BYTES", compress_from)
    monkeypatch.setattr(browser, "CHUNK_ITEMS", 7)
    show(page, tmp_path, [run_of(task("a", en="1" * 12 + "0", ko="0" * 12 + "1") + task("b", ko="c"))])
    page.click("#next")
    page.wait_for_selector("text=11–12 of 12")
    assert shown_ids(page) == ["a-en-10", "a-ko-10", "a-en-11", "a-ko-11"]
    page.fill("#search", "AUDIO A-KO-7")
    page.wait_for_selector("text=1–1 of 1")
    assert shown_ids(page) == ["a-en-7", "a-ko-7"]
    page.fill("#search", "")
    page.select_option("#filter", "cut_off")
    page.wait_for_selector("text=b · b-ko-0")
    assert shown_ids(page) == ["b-ko-0"]


def test_replies_and_names_are_only_text(page, tmp_path):
    markup = "</script><!-- data --><img src=x onerror='window.ran = 1'>"
    rows = task(markup, ko="0", family=markup, prompt=markup)
    show(page, tmp_path, [run_of(rows, name=markup, reply=lambda *_: {"reply": markup})])
    assert page.inner_text("dd.reply") == markup
    assert (page.locator("img").count(), page.evaluate("window.ran")) == (0, None)


def test_sections_without_data_do_not_appear(page, tmp_path):
    show(page, tmp_path, [run_of(task("a", ko="10"))])
    assert page.locator("h2:visible").all_inner_texts() == ["Scores", "The replies", "Items"]


def test_the_language_and_the_run_can_be_switched(page, tmp_path):
    show(page, tmp_path, [full_run("x"), run_of(task("a", en="1", ko="0"), name="y")], language="ko")
    assert page.inner_text("h1:visible") == "영어–한국어 성능 격차"
    figures = {figure.get_attribute("data-figure") for figure in page.locator("figure:visible").all()}
    assert figures == {"heat-map", "dumbbell", "split", "difficulty"}
    assert page.evaluate("document.documentElement.scrollWidth") <= 1280
    page.click("[data-switch=en]")
    page.select_option("#run", label="y")
    page.wait_for_selector("text=1–1 of 1")
    assert page.locator("h2:visible").all_inner_texts() == ["Models compared", "The gap y", "The replies y", "Items"]
    with page.expect_download() as saved:
        page.locator("#gaps [data-save]:visible").click()
    assert "English and Korean by family: y" in saved.value.path().read_text(encoding="utf-8")
