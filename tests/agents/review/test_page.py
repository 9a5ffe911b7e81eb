import openpyxl
from playwright.sync_api import expect

from tests.support.agents import BOOK, ScriptedVoice, given

expect.set_options(timeout=30_000)


def sign_in(page, url, name="김하나"):
    page.goto(url)
    page.fill("dialog input", name)
    page.keyboard.press("Enter")
    page.wait_for_selector(".heading")


def shown_id(page):
    return page.inner_text(".id").split(" · ")[0]


def press_in_korean(page, code, notice):
    """As a browser reports a key while the Korean input method is on."""
    page.dispatch_event("body", "keydown", {"key": "Process", "code": code, "keyCode": 229})
    expect(page.locator("#notice")).to_contain_text(notice)


def test_each_decision_takes_one_key_and_nothing_leaves_the_machine(shop, app, page):
    shop.write("river", "legs", "ice", "order").build()
    url, requests = app(), []
    page.on("request", lambda request: requests.append(request.url))
    sign_in(page, url)
    assert shown_id(page) == "bbh-order"

    press_in_korean(page, "KeyA", "Approved bbh-order")
    rejected = shown_id(page)
    press_in_korean(page, "KeyR", "Rejected")
    assert shop.draft(rejected).state == "rejected"
    press_in_korean(page, "KeyU", "Undid 1")
    assert (shown_id(page), shop.draft(rejected).state) == (rejected, "waiting")

    page.keyboard.press("s")
    page.fill("dialog input", "더 자연스럽게")
    page.keyboard.press("Enter")
    expect(page.locator("#notice")).to_contain_text("Sent back")
    assert (shop.draft(rejected).state, shop.draft(rejected).comment) == ("sent-back", "더 자연스럽게")
    assert shop.draft("order").approved_by == ["김하나"]
    assert all(request.startswith((url, "data:")) for request in requests)


def test_an_edit_is_checked_again_and_survives_a_stale_save(shop, app, page):
    shop.write("legs").build()
    sign_in(page, app())
    page.keyboard.press("e")
    page.fill("textarea[name=question]", "다리가 6개인 동물은 무엇인가요?")
    page.keyboard.type(" a")
    page.keyboard.press("Backspace")
    shop.decide("approve", "legs", reviewer="Lee")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#notice")).to_contain_text("changed while you were looking")
    assert "6개" in page.input_value("textarea[name=question]")

    page.keyboard.press("Control+Enter")
    expect(page.locator(".failure")).to_contain_text("Keeps numbers and units")
    expect(page.locator("main")).to_contain_text("여섯 개")
    page.click("#language")
    expect(page.locator(".failure")).to_contain_text("빠지거나 바뀐 숫자가 있습니다: 8")
    page.click("#language")
    page.keyboard.press("a")
    expect(page.locator("dialog")).to_contain_text("fails a check")
    page.keyboard.press("Escape")
    assert shop.draft("legs").state == "waiting"


def test_a_decision_that_cannot_be_saved_says_so_and_can_be_repeated(shop, app, page):
    shop.write("ice", "tea").build()
    sign_in(page, app())
    page.click("#language")
    shown, comment = shown_id(page), "길다 " * 5000
    db = app.running[0][0]._store._db
    db.execute(f"PRAGMA max_page_count={db.execute('PRAGMA page_count').fetchone()[0]}")
    page.fill("#comment", comment)
    page.click("#reject")
    expect(page.locator("#notice.problem")).to_contain_text("저장하지 못했습니다 (database or disk is full)")
    assert (shown_id(page), page.input_value("#comment"), shop.desk.store.decisions()) == (shown, comment, [])
    db.execute("PRAGMA max_page_count=100000")
    page.click("#reject")
    expect(page.locator("#notice")).to_contain_text("반려함")
    assert shop.draft(shown).comment == comment.strip()


def test_listening_shows_both_waveforms_and_what_was_misheard(shop, app, page):
    ScriptedVoice.mumbles.add("카이로")
    shop.write("river").build()
    sign_in(page, app())
    page.keyboard.press("l")
    expect(page.locator("canvas.drawn")).to_have_count(2)
    english, korean = page.locator(".clip").all()
    expect(english.locator("mark")).to_have_count(0)
    expect(korean).to_contain_text("Failed its check")
    assert "".join(korean.locator("mark").all_inner_texts()).startswith("카이로")
    page.wait_for_function("() => document.querySelectorAll('audio')[1].currentTime > 0")


def test_a_filter_is_approved_in_bulk_in_korean_and_markup_stays_text(shop, app, page):
    markup = '<img src=x onerror="document.title=1">'
    shop.agent.overrides["Adaptation"] = lambda request: (
        {"rule": "translate", **BOOK["tea"][1], "reason": markup} if "tea" in given(request)["question"] else None
    )
    shop.write("ice", "order", "tea").build()
    sign_in(page, app())
    page.click("#language")
    page.select_option("select[name=task]", "bbh")
    expect(page.locator("#matching")).to_contain_text("2건")
    page.click("#bulk")
    page.click("dialog .main")
    expect(page.locator("#notice")).to_contain_text("2건을 일괄 승인했습니다")
    assert [shop.draft(name).review for name in ("ice", "order", "tea")] == ["bulk", "bulk", "none"]
    page.wait_for_selector(".empty")
    page.select_option("select[name=task]", "")
    expect(page.locator("main")).to_contain_text(markup)
    assert page.locator("main img").count() == 0


def test_a_sheet_goes_out_and_comes_back_through_the_page(shop, app, page, tmp_path):
    shop.write("ice").build()
    sign_in(page, app())
    with page.expect_download() as download:
        page.click("#sheet-out")
    download.value.save_as(tmp_path / "sheet.xlsx")
    book = openpyxl.load_workbook(tmp_path / "sheet.xlsx")
    book.active["C2"] = "승인"
    book.save(tmp_path / "sheet.xlsx")
    page.set_input_files("#sheet-file", tmp_path / "sheet.xlsx")
    expect(page.locator("#notice")).to_contain_text("1 decisions")
    assert shop.draft("ice").approved_by == ["김하나"]


def test_the_back_translation_stands_beside_the_draft_until_it_is_edited(shop, app, page):
    shop.agent.overrides["BackTranslation"] = lambda request: (
        given(request) | {"question": "Which animal has <6> legs?"}
    )
    shop.agent.overrides["Comparison"] = lambda request: {"reason": "Six for eight.", "verdict": "different"}
    shop.write("legs").build()
    sign_in(page, app())
    expect(page.locator("main")).to_contain_text("Which animal has <6> legs?")
    page.get_by_role("button", name="한국어").click()
    expect(page.locator("main > .failure")).to_contain_text("영어로 다시 옮기면 뜻이 달라집니다: Six for eight.")
    page.keyboard.press("e")
    page.fill("textarea[name=question]", "다리가 8개 달린 동물은 무엇인가요?")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".heading")).to_contain_text("뜻 검사 안 됨")
    expect(page.locator("main")).not_to_contain_text("<6>")
