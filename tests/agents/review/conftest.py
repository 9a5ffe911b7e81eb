import threading

import pytest

from kspeech.agents.review.serving import ReviewApp


@pytest.fixture
def app(shop):
    """The running app, once the test has drafted its bench."""
    running = []

    def start():
        started = ReviewApp(shop.out, "127.0.0.1", 0)
        running.append((started, threading.Thread(target=started.serve)))
        running[-1][1].start()
        return started.url

    start.running = running
    yield start
    for started, thread in running:
        started.stop()
        thread.join()
