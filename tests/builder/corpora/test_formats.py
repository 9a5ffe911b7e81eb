"""Each reader on files in its corpus's format. The sentences are made up."""

import gzip
import json
import unicodedata

import pyarrow
import pyarrow.parquet
import pytest

from kspeech.builder.corpora import read_corpora
from kspeech.errors import BadInput
from tests.support.benches import tone
from tests.support.corpora import files_of, write, write_clip
from tests.support.hub import fake_hub, write_parquet


@pytest.fixture
def root(tmp_path):
    return tmp_path / "downloads" / "unpacked" / "corpus"


def read(root, *fields, language="ko"):
    """These fields of each utterance, which must be the same from the root and from two levels above it."""
    before = files_of(root)
    corpus, from_above = (read_corpora([folder], language) for folder in (root, root.parents[1]))
    assert corpus == from_above
    assert all(each.sound().seconds for each in corpus.utterances)
    assert files_of(root) == before
    return [tuple(getattr(each, name) for name in fields) for each in corpus.utterances], corpus


def write_json(path, value):
    return write(path, json.dumps(value, ensure_ascii=False), "utf-8-sig")


def test_common_voice_takes_its_own_locale_and_keeps_stray_quotes(root):
    header = "client_id\tpath\tsentence_id\tsentence\tage\tgender\taccents\tlocale\n"
    for locale, sentence in (("ko", '"창문을 열어'), ("en", "Open it."), ("de", "Mach auf.")):
        row = f"{'ab' * 64}\t{locale}_1.mp3\tx\t{sentence}\tfourties\tfemale_feminine\t서울\t{locale}\n"
        write(root / locale / "validated.tsv", header + row)
        write(root / locale / "train.tsv", header + row)
        write_clip(root / locale / f"clips/{locale}_1.mp3")
    assert read(root, "id", "text", "speaker", "gender", "age", "accent")[0] == [
        ("ko_1", '"창문을 열어', "common-voice:abababababab", "female", "40s", "서울")
    ]
    assert read(root, "id", language="en")[0] == [("en_1",)]


def test_kss(root):
    spoken = '버스는 일곱 시에 "출발"해요.'
    line = f"1/1_0042.wav|버스는 7시에 출발해요.|{spoken}|{unicodedata.normalize('NFD', spoken)}|0.5|It leaves.\r\n"
    write(root / "transcript.v.1.4.txt", line + line.replace("0042", "0043"))
    write_clip(root / "kss/1/1_0042.wav")
    rows, corpus = read(root, "id", "text", "gender")
    assert rows == [("1_0042", spoken, "female")]
    assert [entry.id for entry in corpus.left_out] == ["1_0043"]


def test_zeroth(root):
    write(root / "AUDIO_INFO", "SPEAKERID|NAME|SEX|SCRIPTID|DATASET\n901|HongGilDong| M |003|train_data_01\n")
    write(root / "train_data_01/003/901/901_003.trans.txt", "901_003_0007 행사에는 삼백 명이 모였다\n")
    write_clip(root / "train_data_01/003/901/901_003_0007.flac")
    rows, corpus = read(root, "id", "text", "speaker", "gender")
    assert rows == [("901_003_0007", "행사에는 삼백 명이 모였다", "zeroth-korean:901", "male")]
    assert "HongGilDong" not in repr(corpus)


def test_librispeech(root):
    write(root / "SPEAKERS.TXT", ";ID |SEX| SUBSET |MINUTES| NAME\n9001 | F | test-clean | 8.04 | |Jane|Example\n")
    write(root / "test-clean/9001/12/9001-12.trans.txt", "9001-12-0003 SHE DIDN'T OPEN IT\n")
    write_clip(root / "test-clean/9001/12/9001-12-0003.flac")
    rows, corpus = read(root, "id", "speaker", "gender", language="en")
    assert rows == [("9001-12-0003", "librispeech:9001", "female")]
    assert "Jane" not in repr(corpus)


def test_pansori(root):
    for speaker, gender in (("7J207", "M"), ("8K100", "M, F")):
        talk = root / f"data/{speaker}/-a_B3x9QzLk"
        write(talk / f"{speaker}--a_B3x9QzLk.trans.txt", f"{speaker}--a_B3x9QzLk-0001 반갑습니다\n")
        write(talk / "README.md", f"# 강연 | 홍길동\n- Speaker: 홍길동\n- Gender: {gender}\n")
        write_clip(talk / f"{speaker}--a_B3x9QzLk-0001.flac")
    rows, corpus = read(root, "speaker", "gender", "speaker_is_sure")
    assert rows == [("pansori-tedxkr:7J207", "male", True), ("pansori-tedxkr:8K100", None, False)]
    assert "홍길동" not in repr(corpus)
    assert not corpus.licences[0].share_audio


def test_seoul_corpus_joins_across_silence_but_not_across_the_interviewer(root):
    said = ["주말에는", "<SIL>", "<LAUGH-정말> 쉬어요", "<IVER>", "네", "집은 <PRIVATE.INFO>", "멀어요", "<NEW>"]
    intervals = "".join(
        f'intervals [{n + 1}]:\r\n xmin = {n / 2} \r\n xmax = {n / 2 + 0.5} \r\n text = "{text}" \r\n'
        for n, text in enumerate(said)
    )
    tiers = [("utt.prono.", intervals.replace("주말에는", "주마레는")), ("utt.ortho.", intervals)]
    grid = "".join(f'item [1]:\r\n class = "IntervalTier"\r\n name = "{name}"\r\n{rows}' for name, rows in tiers)
    write(root / "label/s17f24m3.TextGrid", 'File type = "ooTextFile"\r\n' + grid, "utf-16")
    write(root / "label/__MACOSX/s17f24m3.TextGrid", b"\0\5")
    write(root / "label/._s17f24m3.TextGrid", b"\0\5")
    write_clip(root / "sound/s17f24m3.flac", seconds=4)
    rows, corpus = read(root, "text", "start", "end")
    assert rows == [("주말에는 정말 쉬어요", 0, 1.5), ("네", 2, 2.5), ("멀어요", 3, 3.5)]
    first = corpus.utterances[0]
    assert (first.source, first.speaker, first.gender, first.age) == ("s17f24m3", "seoul-corpus:s17", "female", "20s")
    assert first.sound().seconds == 1.5
    write(root / "label/s17f24m3.TextGrid", grid.replace('ortho."', 'ortho."\n intervals: size = 8')[:-30])
    with pytest.raises(BadInput, match=r"s17f24m3\.TextGrid: only 7 intervals"):
        read_corpora([root], "ko")


def test_kmsav_cropped_and_from_whole_audio(root):
    write(
        root / "data/list.txt",
        "# id domain n len split\n-aB3_x9QzLk inte 2 1320 train\nZz81kPq0_aa issu 4 9 pretrain x\n",
    )
    label = "# Script: 주제: f/어 날씨\n# FPS: 25\n# Audio Duration(ms): 500 1250\n309 811 204 260 260\n"
    for video in ("-aB3_x9QzLk", "Zz81kPq0_aa", "not_fetched"):
        write(root / f"kmsav_asd_v0.2/{video}/000012.txt", label)
    write(root / "cropped/-aB3_x9QzLk/utts/000012.txt", "오늘은 f/어 맑아요\n")
    write_clip(root / "cropped/-aB3_x9QzLk/utts/000012.wav")
    write_clip(root / "audio/Zz81kPq0_aa.wav", seconds=2)
    assert read(root, "id", "text", "topic", "speaker")[0] == [
        ("000012", "오늘은 어 맑아요", "inte", None),
        ("Zz81kPq0_aa@0.50-1.25", "주제: 어 날씨", "issu", None),
    ]
    write(root / "kmsav_asd_v0.2/Zz81kPq0_aa/000012.txt", label.replace(" ", "\xa0"))
    write(root / "kmsav_asd_v0.2/Zz81kPq0_aa/000013.txt", label[:30])
    rows, corpus = read(root, "text")
    assert (rows[1], [entry.id for entry in corpus.left_out]) == (("주제: 어 날씨",), ["Zz81kPq0_aa-000013"])


def test_ksponspeech(root):
    write(
        root / "scripts/eval_clean.trn", "KsponSpeech_eval/eval_clean/KsponSpeech_E00001.pcm :: (7시)/(일곱 시)야 b/\n"
    )
    odd = write_clip(root / "eval_clean/KsponSpeech_E00001.pcm")
    odd.write_bytes(odd.read_bytes() + b"\0")
    write(root / "KsponSpeech_01/KsponSpeech_0001/KsponSpeech_000001.txt", "똠+ 똠얌꿍 먹자", "cp949")
    write_clip(root / "KsponSpeech_01/KsponSpeech_0001/KsponSpeech_000001.pcm")
    rows, corpus = read(root, "text", "exact", "speaker")
    assert rows == [("똠 똠얌꿍 먹자", False, None), ("일곱 시야", True, None)]
    assert corpus.utterances[1].sound().samples == pytest.approx(tone(seconds=0.5).samples, abs=1e-4)
    assert not corpus.licences[0].share_audio


def test_ai_hub_files_of_one_utterance(root):
    conversation = {
        "발화정보": {"stt": "오늘은 (FP:음) 일찍", "fileNm": "a_1.wavp", "recrdTime": "0.50"},
        "대화정보": {"convrsThema": "일상"},
        "녹음자정보": {"recorderId": "1234567890", "gender": "여", "age": 34},
    }
    command = {
        "전사정보": {"LabelText": "불 좀 꺼 줘"},
        "화자정보": {"SpeakerName": "QXZ", "Gender": "Male", "Age": "20~29", "Region": "N/A"},
        "파일정보": {"FileName": "b_1.wav", "DirectoryPath": "/stale", "FileLength": "0.5"},
    }
    for name, label in (("a_1", conversation), ("b_1", command), ("c_1", {"발화정보": {}})):
        write_json(root / f"[라벨]자료/{name}.json", label)
        write_clip(root / f"[원천]자료/{name}.WAV")
    write(root / "[라벨]자료/d_1.json", '{"발화정보": ')
    rows, corpus = read(root, "text", "gender", "age", "topic", "speaker_is_sure")
    assert rows == [("오늘은 음 일찍", "female", "30s", "일상", True), ("불 좀 꺼 줘", "male", "20s", None, False)]
    assert [entry.id for entry in corpus.left_out] == ["c_1", "d_1"]
    assert "QXZ" not in repr(corpus)


def test_ai_hub_calls_match_on_session_and_stem(root):
    people = [
        {"id": "1", "gender": "여", "type": "상담사", "age": "30대"},
        {"id": "2", "gender": "남", "age": "50(추정)"},
    ]
    for session in ("S01", "S02"):
        turns = [
            {"speaker": n, "audioPath": f"Ktel/D61/{session}/000{n}.wav", "textPath": f"Ktel/D61/{session}/000{n}.txt"}
            for n in "12"
        ]
        label = {"dataSet": {"typeInfo": {"category": "금융", "speakers": people}, "dialogs": turns}}
        write_json(root / f"TL_D61/{session}/{session}.json", label)
        for n in "12":
            write(root / f"TL_D61/{session}/000{n}.txt", "네/ 카드요", "cp949")
    for name in ("S01/0001", "S02/0001", "S02/0002"):
        write_clip(root / f"TS_D61/{name}.wav", rate=8000)
    rows, corpus = read(root, "id", "session", "role", "gender", "age")
    assert rows == [
        ("S01/0001", "S01", "상담원", "female", "30s"),
        ("S02/0001", "S02", "상담원", "female", "30s"),
        ("0002", "S02", None, "male", None),
    ]
    assert [entry.id for entry in corpus.left_out] == ["S01-0002"]


def test_ai_hub_long_recordings(root):
    turns = [
        {"speaker_id": "1", "start": "0.2", "end": 1.0, "form": "7시에", "original_form": "(일곱 시)/(7시)에"},
        {"speaker_id": "", "start": 1.0, "end": 1.5, "form": "그래"},
        {"speaker_id": "1", "start": 1.5, "end": 2, "form": "o/ 맞아"},
    ]
    person = {"id": "1", "name": "홍길동", "sex": "남성", "age": "20대", "role": "사회자"}
    write_json(root / "label/M1.json", {"metadata": {"topic": "여행"}, "speaker": [person], "utterance": turns})
    write_clip(root / "audio/M1.wav", seconds=2)
    rows, corpus = read(root, "text", "end", "gender", "role")
    assert rows == [("일곱 시에", 1, "male", "사회자"), ("그래", 1.5, None, None), ("맞아", 2, None, None)]
    assert "홍길동" not in repr(corpus)


def test_fleurs_has_no_speakers(root):
    for locale, text in (("ko_kr", '"다리는 2011년에'), ("en_us", "The bridge")):
        write(root / f"data/{locale}/dev.tsv", f"1701\t12{locale}.wav\t{text}\tx\tx |\t8000\tFEMALE\n")
        write_clip(root / f"data/{locale}/audio/dev/12{locale}.wav")
    rows, corpus = read(root, "text", "speaker", "gender")
    assert (rows, corpus.left_out) == ([('"다리는 2011년에', None, "female")], [])


def test_kaldi_takes_files_from_commands_and_runs_none(root):
    clip, marker = write_clip(root / "audio/rec 1.flac", seconds=2), root / "ran"
    write_clip(root / "audio/rec2.wav", seconds=2)
    entries = [
        f"flac -c -d -s '{clip}' |",
        "audio/rec2.wav",
        f"touch {marker} |",
        "sox audio/rec2.wav -t wav - speed 0.9 |",
        "x.ark:12",
    ]
    data = root / "data/train"
    write(data / "wav.scp", "".join(f"r{n} {entry}\n" for n, entry in enumerate(entries)))
    write(data / "segments", "".join(f"u{n} r{n} 0.5 {-1 if n else 1}\n" for n in range(5)))
    write(data / "text", "u0 날씨가 좋네요\nu1 <unk> 그렇죠\nu2 셋\nu3 넷\nu4\n")
    write(data / "utt2spk", "u0 spk1\nu1 u1\n")
    write(data / "spk2gender", "spk1 f\n")
    rows, corpus = read(root, "id", "text", "exact", "speaker", "gender")
    assert rows == [
        ("rec 1@0.50-1.00", "날씨가 좋네요", True, "kaldi-folder-ko1:spk1", "female"),
        ("rec2@0.50-", "그렇죠", False, None, None),
    ]
    assert [entry.id for entry in corpus.left_out] == ["u2", "u3", "u4"]
    assert not marker.exists()


@pytest.mark.parametrize("kind", ["cuts", "supervisions"])
def test_lhotse(root, kind):
    clip = write_clip(root / "audio/talk.wav", seconds=3)
    sources = {"r1": {"type": "file", "source": str(clip)}, "r2": {"type": "command", "source": "echo"}}
    recordings = [{"id": key, "sources": [source], "duration": 3.0} for key, source in sources.items()]
    said = {"start": 1.0, "duration": 0.5, "text": "안녕", "speaker": "a", "gender": "F", "custom": {"age": "twenties"}}
    supervisions = [{"id": f"s-{key}", "recording_id": key, **said} for key in sources]
    cuts = [
        {"id": "c", "start": 0.75, "supervisions": [supervision | {"start": 0.25}], "recording": recording}
        for supervision, recording in zip(supervisions, recordings, strict=True)
    ]
    manifests = {"cuts": cuts} if kind == "cuts" else {"recordings": recordings, "supervisions": supervisions}
    for name, rows in manifests.items():
        write(root / f"manifests/x_{name}_train.jsonl.gz", gzip.compress("\n".join(map(json.dumps, rows)).encode()))
    rows, corpus = read(root, "id", "gender", "age")
    assert rows == [("talk@1.00-1.50", "female", "20s")]
    assert [entry.id for entry in corpus.left_out] == ["s-r2"]


def audio_rows(text, count):
    audio = ({"bytes": tone(seconds=(n + 1) / 10).encoded(), "path": f"x/{n}.wav"} for n in range(count))
    return [{"audio": cell, "sentence": text, "speaker_id": n % 2, "gender": n % 2} for n, cell in enumerate(audio)]


def test_a_parquet_copy_with_class_labels(root):
    features = {"info": {"features": {"gender": {"names": ["male", "female"], "_type": "ClassLabel"}}}}
    table = pyarrow.Table.from_pylist(audio_rows("안녕", 9)).replace_schema_metadata(
        {"huggingface": json.dumps(features)}
    )
    root.mkdir(parents=True)
    pyarrow.parquet.write_table(table, root / "train-0.parquet", row_group_size=4)
    rows, corpus = read(root, "id", "speaker", "gender")
    assert rows[:2] == [("0", "parquet-data-set-ko1:0", "male"), ("1", "parquet-data-set-ko1:1", "female")]
    assert [each.sound().seconds for each in corpus.utterances] == [(n + 1) / 10 for n in range(9)]


def test_a_hub_data_set_is_indexed_without_its_audio(tmp_path, monkeypatch):
    shard = write_parquet(tmp_path / "owner/speech/ko_kr/train-0.parquet", audio_rows("안녕", 100), row_group_size=10)
    write_parquet(tmp_path / "owner/speech/other/train-0.parquet", audio_rows("다른 말", 1))
    with fake_hub(tmp_path, monkeypatch) as hub:
        corpus = read_corpora(["hf:owner/speech"], "ko")
        assert (len(corpus.utterances), corpus.utterances[1].sound().seconds) == (100, 0.2)
        assert hub.bytes_sent < shard.stat().st_size / 4
        assert [each.text for each in read_corpora(["hf:owner/speech/other"], "ko").utterances] == ["다른 말"]
        with pytest.raises(BadInput, match="ko_kr, other"):
            read_corpora(["hf:owner/speech/nothing"], "ko")


def test_parts_that_overlap_lose_their_labels(root):
    write_clip(root / "talk.wav", seconds=5)
    spans = ["0 3", "1 1.5", "2 2.9", "2.9 4"]
    tables = {"segments": [f"talk {span}" for span in spans], "text": ["네"] * 4, "utt2spk": ["s1"] * 4}
    for name, values in tables.items():
        write(root / name, "".join(f"u{n} {value}\n" for n, value in enumerate(values)))
    write(root / "wav.scp", "talk talk.wav")
    write(root / "spk2gender", "s1 m")
    assert read(root, "gender", "exact")[0] == [(None, False)] * 3 + [("male", True)]


@pytest.mark.parametrize(
    "cell",
    [{"path": "a.wav"}, {"path": "data/a.wav"}, {"path": "a.wav", "array": [0.25] * 4000, "sampling_rate": 8000}],
)
def test_a_parquet_row_may_hold_a_path_or_samples(root, cell):
    write_parquet(root / "data/train-0.parquet", [{"Audio": cell, "Text": "안녕"}])
    if "array" not in cell:
        write_clip(root / "data/a.wav")
    rows, corpus = read(root, "id")
    assert (rows, corpus.utterances[0].sound().seconds) == ([("a",)], 0.5)
