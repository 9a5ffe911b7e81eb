"""A repeated build does no work while nothing has changed, and misses no change."""

import os

import pytest

from kspeech.api.build import build
from tests.support.agents import Workshop, use_scripted_voice
from tests.support.corpora import files_of, metadata_rows, plain_corpus, write, write_clip, write_metadata
from tests.support.exams import kmmlu, kmmlu_row


@pytest.fixture
def worked(capsys):
    """Whether the builds since it was last asked did their work."""
    return lambda: "Nothing has changed" not in capsys.readouterr().err


def test_an_exam_follows_its_source_its_options_and_its_own_files(tmp_path, worked):
    copy = kmmlu(tmp_path / "copy", [kmmlu_row("첫째")])

    def rebuilt(**options):
        return build("kmmlu", source=copy, out=copy / "bench", **options).bench

    first = rebuilt()
    assert worked()
    assert (rebuilt(), worked()) == (first, False)
    assert rebuilt(shots=0).items[0].prompt == "첫째"

    table = copy / "data/Korean-History-test.csv"
    times = table.stat()
    table.write_bytes(table.read_bytes().replace("첫째".encode(), "둘째".encode()))
    os.utime(table, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert rebuilt(shots=0).items[0].prompt == "둘째"

    whole = files_of(first.folder)
    (first.folder / "items.jsonl").unlink()
    rebuilt(shots=0)
    assert files_of(first.folder) == whole


@pytest.mark.parametrize("named", ["", "metadata.csv"])
def test_a_recording_that_arrives_later_is_used(tmp_path, worked, named):
    corpus = plain_corpus(tmp_path / "c", clips=1)
    write_metadata(corpus, [*metadata_rows(corpus), metadata_rows(corpus)[0] | {"file_name": "clips/late.wav"}])

    def left_out():
        manifest = build("kmmau", corpus=corpus / named, tasks=["gender"], out=tmp_path / "out").bench.manifest
        return [entry.id for entry in manifest.left_out], worked()

    assert [left_out(), left_out()] == [(["late"], True), (["late"], False)]
    write_clip(corpus / "clips/late.wav")
    assert left_out() == ([], True)


def test_so_is_one_outside_the_corpus_folder(tmp_path):
    names = {"a": "f", "b": "m", "c": "f", "d": "m"}
    rows = {"wav.scp": f"{tmp_path}/drive {{0}}/{{0}}.wav", "text": "그렇군요", "utt2spk": "{0}1"}
    for table, row in rows.items():
        write(tmp_path / "kaldi" / table, "".join(f"{name} {row.format(name)}\n" for name in names))
    write(tmp_path / "kaldi/spk2gender", "".join(f"{name}1 {gender}\n" for name, gender in names.items()))
    for arriving, items in (("ab", 2), ("cd", 4)):
        for name in arriving:
            write_clip(tmp_path / f"drive {name}/{name}.wav")
        assert (
            len(build("kmmau", corpus=tmp_path / "kaldi", tasks=["gender"], out=tmp_path / "out").bench.items) == items
        )


def test_a_transfer_follows_decisions_and_its_clips(tmp_path, server, monkeypatch):
    use_scripted_voice(monkeypatch)
    shop = Workshop(tmp_path, server).write("river", "tea")
    assert shop.build().waiting == shop.build().waiting == 2
    shop.approve_all()
    bench = shop.build().bench
    assert (len(bench.items), shop.build().bench) == (4, bench)

    bench.file(bench.items[0].audio).unlink()
    assert shop.build().bench.manifest.content_hash == bench.manifest.content_hash


def test_a_build_with_a_failure_is_tried_again(tmp_path, server, monkeypatch):
    use_scripted_voice(monkeypatch)
    shop = Workshop(tmp_path, server).write("river", "tea")
    shop.agent.overrides["Adaptation"] = lambda request: "rubbish" if "Cairo" in request.text else None
    assert len(shop.build().failed) == 1
    shop.agent.overrides.clear()
    assert shop.build().waiting == 2
