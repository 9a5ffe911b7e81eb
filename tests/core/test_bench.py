import errno
import json
import unicodedata
from pathlib import Path

import pytest

from kspeech.bench import Manifest, open_bench, require_own_folder, sample_items, write_bench
from kspeech.errors import BadInput
from kspeech.files import working_in
from tests.support.benches import edit_item, read_jsonl, twin_bench, write_jsonl
from tests.support.corpora import files_of


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"id": "en-0"}, "already used, on line 1"),
        ({"language": "en"}, "already has its 'en' item"),
        ({"language": "fr"}, "`language` is 'fr'"),
        ({"answers": ["B"]}, "exactly one of the `choices`"),
        ({"task": "Animals"}, "spelled 'animals' above"),
        ({"answers": []}, "needs `answers`"),
        ({"audio": "../secret.wav"}, "leads outside"),
        ({"audio": "/etc/hostname"}, "leads outside"),
        ({"images": ["..\\secret.png"]}, "leads outside"),
    ],
)
def test_a_bad_item_is_named_by_its_line(tmp_path, changes, message):
    edit_item(twin_bench(tmp_path), "ko-0", **changes)
    with pytest.raises(BadInput, match=rf"items.jsonl, line 2: .*{message}"):
        open_bench(tmp_path)


def test_empty_cells_and_stray_spaces_make_no_difference(tmp_path):
    clean = open_bench(twin_bench(tmp_path)).items
    edit_item(tmp_path, "ko-0", task=" animals ", pair="pair-0 ", language="KO", images=None, spoken="")
    assert open_bench(tmp_path).items == clean


def test_a_link_cannot_lead_out_of_a_bench(tmp_path):
    bench = twin_bench(tmp_path / "bench")
    (bench / "outside").symlink_to(tmp_path)
    edit_item(bench, "ko-0", audio="outside/secret.wav")
    with pytest.raises(BadInput, match="leads outside"):
        open_bench(bench)


def test_a_file_named_in_jamo_is_found(tmp_path):
    on_disk = twin_bench(tmp_path / "한글 폴더") / unicodedata.normalize("NFD", "소리.wav")
    on_disk.write_bytes(b"clip")
    assert open_bench(on_disk.parent).file("소리.wav").read_bytes() == b"clip"


def test_a_users_own_fields_survive_and_the_hash_follows_the_audio(tmp_path):
    bench = open_bench(twin_bench(tmp_path, difficulty="어려움"))
    first = write_bench(tmp_path, bench.items, Manifest(recipe="test")).manifest.content_hash
    assert read_jsonl(tmp_path / "items.jsonl")[0]["difficulty"] == "어려움"
    (tmp_path / "audio/en-0.wav").write_bytes(b"other")
    assert write_bench(tmp_path, bench.items, Manifest(recipe="test")).manifest.content_hash != first


def test_a_later_format_is_refused(tmp_path):
    (twin_bench(tmp_path) / "manifest.json").write_text(json.dumps({"recipe": "x", "format_version": 99}))
    with pytest.raises(BadInput, match="later kspeech"):
        open_bench(tmp_path)


def test_a_sample_keeps_twins_together_and_grows_with_its_limit(tmp_path):
    items = open_bench(twin_bench(tmp_path, pairs=30)).items
    small, large, other = (sample_items(items, limit, seed) for limit, seed in ((5, 0), (12, 0), (5, 1)))
    assert (len(small), len({item.pair for item in small})) == (10, 5)
    assert {item.id for item in small} < {item.id for item in large}
    assert other != small
    assert sample_items(reversed(items), 5, 0) == small[::-1]


def test_two_commands_cannot_write_one_folder(tmp_path):
    with working_in(tmp_path), pytest.raises(BadInput, match="another kspeech command"), working_in(tmp_path):
        pass


def test_a_bench_stays_as_it_was_when_the_disk_fills(tmp_path, monkeypatch):
    bench = write_bench(twin_bench(tmp_path), open_bench(tmp_path).items, Manifest(recipe="test"))
    before = files_of(tmp_path)

    def full(path, data):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", full)
    with pytest.raises(OSError, match="No space"):
        write_bench(tmp_path, bench.items[:2], Manifest(recipe="test", seed=1))
    assert files_of(tmp_path) == before


def test_nothing_is_built_through_a_link_or_over_a_damaged_manifest(tmp_path):
    (tmp_path / "manifest.json").write_text('{"recipe": "km')
    with pytest.raises(BadInput, match=r"manifest\.json, line 1: .* delete it and items\.jsonl"):
        require_own_folder(tmp_path, "kmmau")
    (tmp_path / "audio").symlink_to(tmp_path.parent)
    with pytest.raises(BadInput, match="'audio' leads outside"):
        require_own_folder(tmp_path, "kmmau")


def test_edits_are_never_written_over_and_a_lost_clip_or_new_layout_is_no_edit(tmp_path):
    bench = write_bench(twin_bench(tmp_path), open_bench(tmp_path).items, Manifest(recipe="test"))
    (tmp_path / "audio/en-0.wav").unlink()
    write_jsonl(tmp_path / "items.jsonl", read_jsonl(tmp_path / "items.jsonl"))
    require_own_folder(tmp_path, "test")
    edit_item(tmp_path, "ko-1", answers=["소"])
    before = files_of(tmp_path)
    with pytest.raises(BadInput, match="would erase the edits"):
        require_own_folder(tmp_path, "test")
    with pytest.raises(BadInput, match="would erase the edits"):
        write_bench(tmp_path, bench.items, bench.manifest)
    assert files_of(tmp_path) == before
    (tmp_path / "items.jsonl").rename(tmp_path / "mine.jsonl")
    require_own_folder(tmp_path, "test")
