"""From the approve key to the next draft on screen, in Chromium. It approves drafts, so give it a copy of a bench.

python benchmarks/review_page.py BENCH_WITH_WAITING_DRAFTS
"""

import shutil
import statistics
import sys
import threading
from pathlib import Path

from playwright.sync_api import sync_playwright

from kspeech.agents.web.serving import ReviewApp

PRESSES = 40
FLAGS = ["--disable-gpu", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
TIME_ONE_PRESS = """() => new Promise((resolve) => {
  const started = performance.now();
  const observer = new MutationObserver(() => {
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - started)));
  });
  observer.observe(document.getElementById("draft"), { childList: true });
  document.body.dispatchEvent(new KeyboardEvent("keydown", { code: "KeyA", bubbles: true }));
})"""


def main():
    app = ReviewApp(Path(sys.argv[1]), "127.0.0.1", 0)
    threading.Thread(target=app.serve, daemon=True).start()
    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS).new_page()
        page.add_init_script("localStorage.setItem('reviewer', 'benchmark')")
        page.goto(app.url)
        page.wait_for_selector("#queue button")
        page.select_option("select[name=passed]", "true")
        times = []
        for _ in range(PRESSES):
            page.wait_for_timeout(250)
            times.append(page.evaluate(TIME_ONE_PRESS))
        print(f"{page.inner_text('#matching')}: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms")


if __name__ == "__main__":
    main()
