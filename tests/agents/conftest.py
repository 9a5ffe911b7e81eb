import pytest

from tests.support.agents import Workshop, use_scripted_voice


@pytest.fixture
def shop(tmp_path, server, monkeypatch):
    use_scripted_voice(monkeypatch)
    return Workshop(tmp_path, server)
