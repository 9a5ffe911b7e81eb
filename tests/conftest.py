import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from tests.support.server import FakeServer

pytest_plugins = ["tests.support.browser"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and so would the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

DATA = Path(os.environ.get("KSPEECH_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("KSPEECH_CACHE", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("KSPEECH_EMBEDDER", "none")
    for variable in ("KSPEECH_API_KEY", "KSPEECH_JUDGE_API_KEY", "OPENAI_API_KEY"):
        monkeypatch.delenv(variable, raising=False)


@pytest.fixture(scope="session")
def real_data():
    """Real recordings and items, which the repository may not hold."""

    def folder(name):
        if not (DATA / name).exists():
            pytest.skip(f"the real data '{name}' is absent; set KSPEECH_TEST_DATA to its folder")
        return DATA / name

    return folder


@pytest.fixture
def server():
    with FakeServer() as fake:
        yield fake


@pytest.fixture
def cli(tmp_path):
    """Run the real command in a process of its own, in the test's folder."""

    def run(*arguments, stdin=None):
        command = [sys.executable, "-m", "kspeech", *map(str, arguments)]
        return subprocess.run(command, input=stdin, capture_output=True, text=True, cwd=tmp_path, check=False)

    return run
