import json
import re

import datasets
import pyarrow.parquet as pq
import pytest
from PIL import Image

import kspeech
from kspeech.bench import LeftOut, Licence, Manifest, open_bench, write_bench
from kspeech.errors import BadInput
from tests.support.benches import edit_item, tone, twin_bench
from tests.support.corpora import files_of, metadata_rows, plain_corpus, write_metadata

LICENCES = [
    Licence(source="open", name="CC BY 4.0", credit="Someone | et al. <b>"),
    Licence(source="no re-hosting", name="CC0", share_audio=False),
    Licence(source="exam", name="CC BY-ND 4.0", share_audio=False, share_text=False),
]


@pytest.fixture
def bench(tmp_path):
    folder = twin_bench(tmp_path / "bench", pairs=3, licence="open")
    Image.new("RGB", (3, 2)).save(folder / "chart.png")
    approved = {"drafted_by": "some-model", "review": "bulk", "approved_by": ["홍길동"]}
    voice = {"engine": "kokoro", "voice": "mina", "licence": "Apache-2.0", "accented": True}
    edit_item(folder, "ko-0", provenance=approved, rendering=voice, images=["chart.png"], level=3)
    edit_item(folder, "ko-1", licence="no re-hosting", sources=["clip_17"])
    edit_item(folder, "ko-2", licence="exam", task="한국 역사/1", check={"heard": "spoken", "cer": 0, "passed": True})
    rejected = [LeftOut(id="x", stage="gates", reason="leak")] * 2
    write_bench(folder, open_bench(folder).items, Manifest(recipe="test", licences=LICENCES, left_out=rejected))
    return folder


def load(folder, config):
    rows = datasets.load_dataset(str(folder), config, split="test", cache_dir=folder.parent / "cache")
    assert isinstance(rows.features["audio"], datasets.Audio)
    return {row["id"]: row for row in rows.cast_column("audio", datasets.Audio(decode=False))}


def test_datasets_loads_each_task_with_only_what_may_be_shared(bench, tmp_path):
    done = kspeech.export(bench, out=tmp_path / "out")
    assert done.configs == {"animals": 5, "한국_역사_1": 1}
    rows = load(done.folder, "animals")
    assert rows["ko-0"]["audio"]["bytes"] == (bench / "audio/ko-0.wav").read_bytes()
    assert (rows["ko-0"]["choices"], rows["ko-0"]["images"][0].size) == (["소", "말", "양"], (3, 2))
    assert json.loads(rows["ko-0"]["details"])["level"] == 3
    assert "홍길동" not in str(rows)
    assert (rows["ko-1"]["audio"], rows["ko-1"]["sources"], rows["ko-1"]["withheld"]) == (None, ["clip_17"], "audio")
    exam = load(done.folder, "한국_역사_1")["ko-2"]
    assert {name for name, value in exam.items() if value} == {
        *("id", "language", "task", "family", "scorer", "pair", "licence", "withheld")
    }


def test_the_card_states_counts_rejections_review_voices_and_licences(cli, bench, tmp_path):
    assert cli("export", bench, "--out", "out").returncode == 0
    card = (tmp_path / "out/README.md").read_text(encoding="utf-8")
    for line in (
        "| animals | knowledge | 2 | 3 | 2 | 0 |",
        "| gates | 2 |",
        "| Approved in bulk, not looked at one by one | 1 | 100% |",
        "| Korean | kokoro | mina | Apache-2.0 | yes | 1 |",
        "CC BY-ND 4.0",
    ):
        assert line in card
    assert "<b>" not in card.replace("\\<", "")


def test_a_repeat_leaves_no_stale_config_and_other_folders_are_refused(bench, tmp_path):
    kspeech.export(bench, out=tmp_path / "out")
    edit_item(bench, "ko-2", task="animals")
    kspeech.export(bench, out=tmp_path / "out")
    assert [path.parent.name for path in (tmp_path / "out").rglob("*.parquet")] == ["animals"]
    with pytest.raises(BadInput, match="holds other files"):
        kspeech.export(bench, out=bench)


@pytest.mark.parametrize("container", ["WAV", "FLAC"])
def test_a_clip_that_is_cut_short_stops_the_export_and_leaves_the_last_one_whole(bench, tmp_path, container):
    before = files_of(kspeech.export(bench, out=tmp_path / "out").folder)
    edit_item(bench, "en-0", task="first")
    (bench / "audio/en-2.wav").write_bytes(tone(seconds=2).encoded(container)[:-2000])
    for out in ("out", "new"):
        with pytest.raises(BadInput, match=r"en-2\.wav: .*cut short"):
            kspeech.export(bench, out=tmp_path / out)
    assert files_of(tmp_path / "out") == before
    assert "did not finish" in (tmp_path / "new/README.md").read_text()
    (bench / "audio/en-2.wav").write_bytes(tone().encoded(container))
    assert kspeech.export(bench, out=tmp_path / "new").configs["first"] == 1


def everything_in(folder):
    rows = [row for path in folder.rglob("*.parquet") for row in pq.read_table(path).to_pylist()]
    return rows, str(rows) + (folder / "README.md").read_text() + (folder / "kspeech.json").read_text()


def test_the_card_has_the_hash_of_what_is_exported(bench, tmp_path):
    def exported():
        card = kspeech.export(bench, out=tmp_path / "out").folder / "README.md"
        return re.search(r"Content hash \| (\w+)", card.read_text())[1]

    hashes = [exported()]
    assert hashes == [open_bench(bench).manifest.content_hash]
    (bench / "audio/en-0.wav").write_bytes(tone(999).encoded())
    hashes.append(exported())
    edit_item(bench, "en-0", answers=["cat"])
    assert len({*hashes, exported()}) == 3
    assert "edited by hand" in (tmp_path / "out/README.md").read_text()


def test_edits_to_the_card_are_never_erased(bench, tmp_path):
    out = kspeech.export(bench, out=tmp_path / "out").folder
    card = out / "README.md"
    card.write_text(edited := card.read_text() + "Cite us.\n")
    with pytest.raises(BadInput, match="card was edited"):
        kspeech.export(bench, out=out)
    card.rename(out / "mine.md")
    kspeech.export(bench, out=out)
    # The first releases wrote no record to tell edits by.
    (out / "kspeech.json").unlink()
    (out / "mine.md").replace(card)
    kspeech.export(bench, out=out)
    assert (out / "README.old.md").read_text() == edited


def test_no_name_of_a_private_corpus_leaves_and_extra_fields_are_listed(cli, tmp_path):
    corpus = plain_corpus(tmp_path / "c", prefix="홍길동")
    write_metadata(corpus, [row | {"speaker": f"minsu{row['speaker']}"} for row in metadata_rows(corpus)])
    (corpus / "clips/홍길동male_7_0.wav").unlink()
    built = kspeech.build("kmmau", corpus=corpus, tasks=["gender"], limit=24, out=tmp_path / "bench").bench
    first = built.items[0]
    speaker = first.speakers[0].partition(":")[2]
    mine = {"id": f"{first.sources[0]}-q", "groups": {"who": speaker}, "memo": [f"{speaker}의 녹음"]}
    edit_item(built.folder, first.id, **mine)

    assert "go out with the items: groups.who, memo." in cli("export", built.folder, "--out", "out").stdout
    rows, text = everything_in(tmp_path / "out")
    assert not re.search("홍길동|minsu|male_", text)
    assert "groups.who, memo" in text
    assert len({tuple(row["speakers"]) for row in rows}) == len({tuple(item.speakers) for item in built.items})
    assert everything_in(kspeech.export(built.folder, out=tmp_path / "again").folder) == (rows, text)
    (built.folder / ".pseudonym-key").unlink()
    others, _ = everything_in(kspeech.export(built.folder, out=tmp_path / "other").folder)
    assert not {row["sources"][0] for row in rows} & {row["sources"][0] for row in others}


def test_twins_stay_paired_when_only_one_is_private(tmp_path):
    folder = twin_bench(tmp_path / "bench", pairs=1, licence="CC-BY-4.0", pair="kim-1")
    edit_item(folder, "ko-0", licence="our interviews", speakers=["kim"])
    rows, text = everything_in(kspeech.export(folder, out=tmp_path / "out").folder)
    assert (len({row["pair"] for row in rows}), "kim" in text) == (1, False)


@pytest.mark.parametrize(
    ("licence", "withheld"),
    [
        *((name, None) for name in ("Zeroth-Korean", "CC-BY-4.0", None)),
        *((name, "audio") for name in ("Common Voice", "Corpus folder ko1", "never heard of")),
        *((name, "content") for name in ("AI Hub ko1", "KMMLU", "CC-BY-ND-4.0")),
    ],
)
def test_without_a_manifest_the_items_licences_still_hold(tmp_path, licence, withheld):
    folder = twin_bench(tmp_path / "bench", pairs=1, licence=licence)
    rows, _ = everything_in(kspeech.export(folder, out=tmp_path / "out").folder)
    assert {(row["withheld"], row["audio"] is None) for row in rows} == {(withheld, bool(withheld))}
