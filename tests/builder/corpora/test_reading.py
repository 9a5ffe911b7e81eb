import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kspeech.audio.sound import BrokenAudio
from kspeech.builder.corpora import read_corpora, refuse_output_inside
from kspeech.builder.corpora.labels import age_band_of
from kspeech.builder.corpora.marks import resolve_ai_hub, resolve_kmsav
from kspeech.errors import BadInput
from kspeech.records import gender_of
from tests.support.corpora import metadata_rows, plain_corpus, write, write_clip, write_metadata


def folder_of(root, *rows):
    """Each row is file name, text, speaker, gender, age."""
    for name, *_ in rows:
        write_clip(root / name)
    return write_metadata(
        root, [dict(zip(("file_name", "text", "speaker", "gender", "age"), row, strict=True)) for row in rows]
    )


@pytest.mark.parametrize(
    ("label", "band"),
    [
        *{
            "teens": "teens",
            "Twenties": "20s",
            "fourties": "40s",
            "nineties": "60+",
            "34": "30s",
            "34.0": "30s",
        }.items(),
        *{
            "20대": "20s",
            "만 19세": "teens",
            "30~39": "30s",
            "40s": "40s",
            "60대 이상": "60+",
            "20대 후반": "20s",
        }.items(),
        *((label, None) for label in ("50(추정)", "25-34", "50대 이상", "7", "1987", "adult")),
    ],
)
def test_ages(label, band):
    assert age_band_of(label) == band


@given(st.integers(10, 119))
def test_every_age_in_years_falls_in_its_decade(years):
    assert age_band_of(str(years)) == ("teens" if years < 20 else "60+" if years >= 60 else f"{years // 10}0s")


def test_genders():
    labels = ["female_feminine", "MALE", "여성", "남", "F", "other", "transgender", "1"]
    assert list(map(gender_of, labels)) == ["female", "male", "female", "male", "female", None, None, None]


@pytest.mark.parametrize(
    ("marked", "text", "exact"),
    [
        ("b/ 어/ 내일 (7시)/(일곱 시)에 보자. l/", "어 내일 일곱 시에 보자.", True),
        ("(일곱 시)/(7시)에 (@세 명) / (3명)", "일곱 시에 세 명", True),
        ("(PC방)/(피씨방) 가자", "피씨방 가자", True),
        ("(머라카노)/(뭐라고 하니)", "머라카노", True),
        ("오늘은 (FP:음) 일찍 (NO:)", "오늘은 음 일찍", True),
        ("{laughing} 좋아요", "좋아요", True),
        ("만+ 만나자", "만 만나자", False),
        ("거기* 알지 u/", "거기 알지", False),
        ("&name1& 씨가 (()) 왔어", "씨가 왔어", False),
        ("(7시/(일곱 시)에", "7시 일곱 시에", False),
    ],
)
def test_ai_hub_marks(marked, text, exact):
    assert resolve_ai_hub(marked)[:2] == (text, exact)


@given(st.text("가나 ()/+*bluon7@{}"))
def test_no_ai_hub_mark_survives(marked):
    assert not set(resolve_ai_hub(marked).text) & set("()/+*@")


def test_kmsav_marks():
    assert resolve_kmsav("n/ [A] f/음 A/S는 2/3 l/하하")[:2] == ("음 A/S는 2/3 하하", True)
    assert resolve_kmsav("그래서 b/네 u/")[:2] == ("그래서 네", False)


def test_a_table_as_excel_saves_it_gives_the_clean_result(tmp_path):
    clean = folder_of(tmp_path / "clean", ("소리/가.wav", "안녕, 친구야", "a", "female", "24"))
    write_clip(tmp_path / "saved" / unicodedata.normalize("NFD", "소리/가.WAV"))
    table = "녹음 목록\r\n\r\nFile Name;Text;Speaker;성별;Age\r\n소리\\가.wav;안녕, 친구야;a;여;20대\r\n;;;;\r\n"
    write(tmp_path / "saved/metadata.csv", table, "cp949")
    (first,), (second,) = (read_corpora([folder], "ko").utterances for folder in (clean, tmp_path / "saved"))
    assert (second.id, second.text, second.speaker, second.attributes) == (
        "가",
        first.text,
        first.speaker,
        first.attributes,
    )
    assert second.sound().seconds == 0.5


def test_missing_outside_disputed_and_foreign_rows_are_listed(tmp_path):
    rows = [(f"{name}.wav", "좋은 아침", "a", "male", "") for name in ("good", "good", "gone", "../outside", "twice")]
    root = folder_of(tmp_path / "c", *rows, ("twice.wav", "다른 말", "a", "male", ""), ("en.wav", "Hello", "a", "", ""))
    (root / "gone.wav").unlink()
    corpus = read_corpora([root], "ko")
    assert [each.id for each in corpus.utterances] == ["good"]
    assert [entry.id for entry in corpus.left_out] == ["en", "gone", "outside", "twice"]


def test_a_speaker_with_conflicting_labels_has_none(tmp_path):
    rows = [("1.wav", "하나", "a", "male", "24"), ("2.wav", "둘", "a", "male", "51"), ("3.wav", "셋", "b", "?", "성인")]
    corpus = read_corpora([folder_of(tmp_path, *rows)], "ko")
    assert [(each.gender, each.age, each.speaker_is_sure) for each in corpus.utterances] == [
        ("male", None, False),
        ("male", None, False),
        (None, None, True),
    ]
    assert "more than one age label" in str(corpus.notes)
    assert "성인" in str(corpus.notes)


def test_two_corpora_share_no_id_and_their_order_does_not_matter(tmp_path):
    first = folder_of(tmp_path / "x", ("1.wav", "하나", "s1", "male", ""))
    second = folder_of(tmp_path / "y", ("1.wav", "둘", "s1", "female", ""))
    corpus = read_corpora([first, second], "ko")
    assert len({each.speaker for each in corpus.utterances}) == len({each.id for each in corpus.utterances}) == 2
    assert {each.gender for each in corpus.utterances} == {"male", "female"}
    assert corpus == read_corpora([second, first, second], "ko") == read_corpora([tmp_path], "ko")


def test_repeated_stems_get_their_folder_and_names_are_hashed(tmp_path):
    rows = [("a/1.wav", "하나", "홍길동", "", ""), ("b/1.wav", "둘", "Jane", "", "")]
    utterances = read_corpora([folder_of(tmp_path, *rows)], "ko").utterances
    assert [each.source for each in utterances] == ["a/1", "b/1"]
    assert not any(name in each.speaker for each in utterances for name in ("홍길동", "Jane"))


def test_audio_shorter_than_the_corpus_states_is_broken(tmp_path):
    write_clip(tmp_path / "1.mp3")
    (utterance,) = read_corpora(
        [write_metadata(tmp_path, [{"file_name": "1.mp3", "text": "말", "duration": 3}])], "ko"
    ).utterances
    with pytest.raises(BrokenAudio, match="cut short"):
        utterance.sound()


def test_bad_input_names_its_cause(tmp_path):
    english = plain_corpus(tmp_path / "en", "en", [("male", 30)], clips=1)
    write(tmp_path / "packed/sound.tgz", "x")
    write_metadata(tmp_path / "no-audio", metadata_rows(english))
    write_metadata(tmp_path / "no-text", [{"file_name": "1.wav", "words": "말"}])
    write(tmp_path / "json/1.json", '{"발화정보": ')
    write_clip(tmp_path / "json/1.wav")
    causes = {
        "json": "not valid JSON",
        "en": "not Korean",
        "packed": "Unpack",
        "none": "no such folder",
        "no-audio": "is missing",
        "no-text": "`text`",
    }
    for name, cause in causes.items():
        with pytest.raises(BadInput, match=cause):
            read_corpora([tmp_path / name], "ko")


def test_output_inside_a_corpus_is_refused(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "corpus")
    refuse_output_inside(tmp_path / "corpus-bench", [tmp_path / "corpus", "hf:owner/name"])
    with pytest.raises(BadInput, match="inside a corpus"):
        refuse_output_inside(tmp_path / "link/bench", [tmp_path / "corpus"])


def test_real_common_voice_gives_the_same_speakers_from_either_table(real_data):
    folder = real_data("common_voice_ko")
    both, table = (read_corpora([source], "ko") for source in (folder, folder / "validated.tsv"))
    assert len(both.utterances) == 664
    assert [(u.id, u.speaker, u.gender, u.age) for u in both.utterances] == [
        (u.id, u.speaker, u.gender, u.age) for u in table.utterances
    ]
    assert both.licences == table.licences
    assert not both.licences[0].share_audio


def test_linked_folders_are_followed_but_not_in_circles(tmp_path):
    root = write_metadata(tmp_path / "corpus", [{"file_name": "clips/1.wav", "text": "말"}])
    write_clip(tmp_path / "disk/1.wav")
    for link, target in {"also": "disk", "clips": "disk", "clips/back": "corpus", "up": "."}.items():
        (root / link).symlink_to(tmp_path / target)
    assert [each.id for each in read_corpora([root], "ko").utterances] == ["1"]
