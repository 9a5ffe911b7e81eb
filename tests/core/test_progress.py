from types import SimpleNamespace

import pytest

from kspeech import progress


@pytest.mark.parametrize(
    ("finished_at", "lines"),
    [
        ([20, 40, 60], ["Work: 1/12", "Work: 2/12, 0:03:20 left", "Work: 3/12, 0:03:00 left"]),
        ([60] * 4 + [120] * 4, ["Work: 1/12", "Work: 5/12, 0:01:00 left"]),
        ([1, 500], ["Work: 2/12"]),
    ],
    ids=["one by one", "in batches", "long overdue"],
)
def test_a_log_gives_the_time_left_only_where_the_pace_is_known(monkeypatch, finished_at, lines):
    said, clock = [], iter([0, *finished_at])
    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=lambda: next(clock)))
    monkeypatch.setattr(progress, "say", said.append)
    with progress.progress("Work", 12) as advance:
        for _ in finished_at:
            advance()
    assert said == lines
