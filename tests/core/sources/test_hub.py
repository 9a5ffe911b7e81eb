import random
import socket

import pytest

from kspeech.errors import BadInput
from kspeech.sources.data_set import Media, read_media
from kspeech.sources.hub import HubDataSet, HubUnavailable
from kspeech.sources.local import LocalDataSet
from tests.support.hub import commit_of, fake_hub, write_parquet

REPO, FILE, CLIP_BYTES = "owner/speech", "part/test-0.parquet", 100_000


def noise(number):
    return random.Random(number).randbytes(CLIP_BYTES)


@pytest.fixture
def hub(tmp_path, monkeypatch):
    rows = [{"Text": f"row {number}", "audio": {"bytes": noise(number), "path": "x.wav"}} for number in range(1, 41)]
    write_parquet(tmp_path / REPO / FILE, rows)
    (tmp_path / REPO / "table.csv").write_text("a,b\n1,2\n")
    with fake_hub(tmp_path, monkeypatch) as server:
        yield server


def test_text_is_read_without_the_audio_and_only_once(hub):
    data_set = HubDataSet(REPO)
    assert [row.values for row in data_set.rows(FILE, ["text"])][2] == {
        "text": "row 3",
        "audio": Media(data_set, FILE, "audio", 3, name="x.wav"),
    }
    assert [row.values for row in data_set.rows("table.csv")] == [{"a": "1", "b": "2"}]
    assert data_set.revision == commit_of(REPO)
    assert hub.bytes_sent < CLIP_BYTES
    hub.requests.clear()
    again = HubDataSet(REPO)
    assert len(list(again.rows(FILE))) == 40 and len(list(again.rows("table.csv"))) == 1
    assert hub.requests == []


def test_only_the_row_groups_of_wanted_clips_are_fetched(hub):
    data_set = HubDataSet(REPO)
    wanted = [(name, Media(data_set, FILE, "audio", line)) for name, line in (("z", 40), ("a", 5), ("b", 8), ("c", 5))]
    assert dict(read_media(wanted)) == {"a": noise(5), "b": noise(8), "c": noise(5), "z": noise(40)}
    assert hub.bytes_sent < 9 * CLIP_BYTES


def test_clips_are_found_across_batches_of_one_large_row_group(tmp_path):
    write_parquet(tmp_path / "a.parquet", [{"audio": bytes([number])} for number in range(1, 101)], 1000)
    assert list(LocalDataSet(tmp_path).cells("a.parquet", "audio", [100, 16, 17, 1])) == [
        (line, bytes([line])) for line in (1, 16, 17, 100)
    ]


@pytest.mark.parametrize(
    ("repo", "revision", "said"),
    [(REPO, None, "gated. Accept its terms"), ("owner/none", None, "no such data set"), (REPO, "v9", "revision")],
)
def test_a_refusal_names_its_cause(hub, repo, revision, said):
    hub.gated.add(REPO)
    with pytest.raises(BadInput, match=said):
        HubDataSet(repo, revision).path("table.csv")


def test_an_outage_inside_a_parquet_file_is_not_called_damage(hub):
    hub.files_left = 1
    with pytest.raises(HubUnavailable, match="answered 410"):
        list(HubDataSet(REPO).rows(FILE))


def test_an_unreachable_hub_suggests_a_local_copy(monkeypatch):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{ours.getsockname()[1]}")
        with pytest.raises(HubUnavailable, match=r"cannot be reached.*local copy"):
            HubDataSet(REPO).matching("*")


def test_a_local_copy_tells_its_revision_and_its_faults(tmp_path):
    folder = tmp_path / "snapshots" / commit_of(REPO)
    whole = write_parquet(folder / "whole.parquet", [{"text": "a"}])
    (folder / "cut.parquet").write_bytes(whole.read_bytes()[:-20])
    (folder / "pointer.parquet").write_text("version https://git-lfs.github.com/spec/v1\n")
    copy = LocalDataSet(folder)
    assert copy.revision == commit_of(REPO)
    for name, said in (("cut.parquet", "cut short"), ("pointer.parquet", "git lfs pull"), ("../x.csv", "no file")):
        with pytest.raises(BadInput, match=said):
            list(copy.rows(name))
    with pytest.raises(BadInput, match=r"no column `answer`\. The file has: text"):
        list(copy.rows("whole.parquet", ["answer"]))
