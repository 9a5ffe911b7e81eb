"""Every request of the review page, and the approve key in Chromium, on made-up drafts.

python -m benchmarks.review_page [--drafts 12345]
"""

import argparse
import random
import resource
import shutil
import statistics
import tempfile
import threading
import time
from pathlib import Path

import urllib3

from benchmarks.report import text
from kspeech.agents.drafts import Draft, gate
from kspeech.agents.review.serving import ReviewApp
from kspeech.agents.store import Store
from kspeech.api.status import status
from kspeech.records import Item
from tests.support.browser import FLAGS

PRESSES = 40
GATES = ("refusal", "korean", "asks", "politeness", "length", "spoken", "gold", "leak")
TIME_ONE_PRESS = """() => new Promise((resolve) => {
  const started = performance.now();
  const observer = new MutationObserver(() => {
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - started)));
  });
  observer.observe(document.getElementById("draft"), { childList: true });
  document.body.dispatchEvent(new KeyboardEvent("keydown", { code: "KeyA", bubbles: true }));
})"""


def write_drafts(folder, count):
    """One in ten fails a gate."""
    draws = random.Random(0)
    with Store(folder, building=True) as store, store.transaction():
        for number in range(count):
            names = {"id": f"draft-{number}", "task": f"task-{number % 9}"}
            english, korean = text(draws, "en", 25), text(draws, "ko", 20) + "인가요?"
            problem = None if number % 10 else "A minus sign is missing."
            content = Draft(
                **names,
                kind="transfer",
                source={"question": english},
                fields={"question": korean, "spoken": korean},
                gates=[*(gate(name, None) for name in GATES), gate("numbers", problem)],
                reasons={"agent": text(draws, "en", 15)},
                item=Item(**names, language="en", family="open-ended", scorer="rating", transcript=english),
            )
            store.put(content)


def timed(what, function, *arguments, **options):
    started = time.perf_counter()
    result = function(*arguments, **options)
    print(f"{what:44} {(time.perf_counter() - started) * 1000:9,.0f} ms", flush=True)
    return result


def time_requests(url, folder):
    def send(route, method="POST", **options):
        response = urllib3.request(method, f"{url}api/{route}", timeout=600, retries=False, **options)
        assert response.status == 200, response.data
        return response

    def ask(route, **values):
        return send(route, json={"reviewer": "Kim", **values}).json()

    timed("setup", send, "setup", "GET")
    for name, which in {"no filter": {}, "a task": {"task": "task-3"}, "absent text": {"text": "qqq"}}.items():
        timed(f"next draft, {name}", ask, "next", filter=which)
        timed(f"queue, {name}", ask, "queue", filter=which)
    timed("queue, text in most drafts", ask, "queue", filter={"text": "인가요"})
    draft = ask("next", filter={"passed": True})["draft"]
    timed("approve", ask, "decide", id=draft["id"], revision=draft["revision"], action="approve")
    draft = timed("undo", ask, "undo")["draft"]
    for name in ("first edit", "later edit"):
        changes = {"question": f"{draft['fields']['question']} 왜요?"}
        draft = timed(name, ask, "edit", id=draft["id"], revision=draft["revision"], changes=changes)["draft"]
    sheet = timed("download the sheet", send, "sheet/out", json={"reviewer": "Kim"}).data
    headers = {"Content-Type": "application/octet-stream"}
    timed("upload it", send, "sheet/in?reviewer=Kim&name=drafts.xlsx", body=sheet, headers=headers)
    as_of = timed("count a bulk approval", ask, "bulk")["as_of"]
    timed("approve in bulk", ask, "approve-all", as_of=as_of)
    timed("coverage", send, "coverage", "GET")
    timed("kspeech.status", status, folder)
    timed("undo the bulk approval", ask, "undo")


def time_the_key(url):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS).new_page()
        page.add_init_script("localStorage.setItem('reviewer', 'benchmark')")
        timed("open the page", lambda: (page.goto(url), page.wait_for_selector("#queue button")))
        page.select_option("select[name=passed]", "true")
        # A key that is pressed while the page is busy is ignored.
        page.wait_for_selector("#draft .failure", state="detached")
        times = []
        for _ in range(PRESSES):
            page.wait_for_timeout(250)
            times.append(page.evaluate(TIME_ONE_PRESS))
        print(f"approve key to next draft: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--drafts", type=int, default=12_345, help="At least 100.")
    parser.add_argument("--no-browser", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        write_drafts(Path(scratch), options.drafts)
        app = ReviewApp(Path(scratch), "127.0.0.1", 0)
        serving = threading.Thread(target=app.serve, daemon=True)
        serving.start()
        print(f"{options.drafts:,} drafts")
        if shutil.which("chromium") and not options.no_browser:
            time_the_key(app.url)
        time_requests(app.url, scratch)
        app.stop()
        serving.join()
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")


if __name__ == "__main__":
    main()
