import pytest

from benchmarks.spoken_form import es_hangul_cases
from kspeech.spoken import with_spoken_particle
from kspeech.text.korean import numerals
from kspeech.text.korean.pronunciation import pronounced


@pytest.mark.parametrize(
    ("spell", "number", "spelled"),
    [
        (numerals.sino, 0, "영"),
        (numerals.sino, 11_111, "만 천백십일"),
        (numerals.sino, 100_010_000, "일억 일만"),
        (numerals.native, 20, "스물"),
        (numerals.native, 44, "마흔넷"),
        (numerals.ordinal, 12, "열두째"),
        (numerals.days, 3, "사흘"),
        (numerals.month, 10, "시월"),
    ],
)
def test_numerals(spell, number, spelled):
    assert spell(number) == spelled


def test_numerals_written_by_others(real_data):
    cases = es_hangul_cases(real_data("ko-tn") / "es-hangul" / "numbers.tsv")
    assert [ours.replace(" ", "") for _, _, ours, convention in cases if not convention] == [
        theirs for _, theirs, _, convention in cases if not convention
    ]


@pytest.mark.parametrize(
    ("word", "particle", "joined"),
    [
        ("책", "이/가", "책이"),
        ("나무", "은/는", "나무는"),
        ("책", "와/과", "책과"),
        ("나무", "과/와", "나무와"),
        ("서울", "으로/로", "서울로"),
        ("부산", "로/으로", "부산으로"),
        ("책", "이라고/라고", "책이라고"),
        ("‘책’", "을/를", "‘책’을"),
        ("3", "이/가", "3이"),
        ("5kg", "을/를", "5kg을"),
        ("TV", "은/는", "TV는"),
    ],
)
def test_particles(word, particle, joined):
    assert with_spoken_particle(word, particle) == joined


@pytest.mark.parametrize(
    ("written", "sound"),
    [
        ("옷이", "오시"),
        ("값이", "갑씨"),
        ("국물", "궁물"),
        ("신라", "실라"),
        ("독립", "동닙"),
        ("좋다", "조타"),
        ("많아", "마나"),
        ("입학", "이팍"),
        ("굳이", "구지"),
        ("닫혀", "다처"),
        ("학교", "학꾜"),
        ("개", "게"),
        ("강아지 a", "강아지 a"),
    ],
)
def test_sound_changes(written, sound):
    assert pronounced(written) == sound
