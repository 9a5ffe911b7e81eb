import csv
import io
import json
import unicodedata

import openpyxl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from kspeech.errors import BadInput
from kspeech.files import decode_text
from kspeech.files.tables import mistaken_names, read_rows

CLEAN = 'file_name,text\na.wav,"안녕, 친구"\nb.wav,세 개\n'
ROWS = [{"file_name": "a.wav", "text": "안녕, 친구"}, {"file_name": "b.wav", "text": "세 개"}]
SAVED_AS = {
    "clean": CLEAN.encode(),
    "cp949": CLEAN.encode("cp949"),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16 with tabs": "file_name\ttext\r\na.wav\t안녕, 친구\r\nb.wav\t세 개\r\n".encode("utf-16"),
    "semicolons": "file_name;text\na.wav;안녕, 친구\nb.wav;세 개\n".encode(),
    "letter case": CLEAN.replace("file_name,text", "File Name, TEXT ").encode(),
    "empty rows": CLEAN.replace("\n", "\n,\n\n").encode(),
    "title row": f"녹음 목록, 1월,\n\n{CLEAN}".encode(),
    "separator hint": "sep=;\nfile_name;text\na.wav;안녕, 친구\nb.wav;세 개\n".encode(),
    "empty columns": CLEAN.replace("\n", ",,\n").encode(),
    "old line ends": CLEAN.replace("\n", "\r").encode(),
    "decomposed": unicodedata.normalize("NFD", CLEAN).encode(),
}


def rows_of(path, data, required=("file_name", "text"), **options):
    path.write_bytes(data)
    return [row.values for row in read_rows(path, required, **options)]


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, form):
    assert rows_of(tmp_path / "table.csv", SAVED_AS[form]) == ROWS


@pytest.mark.parametrize("escaped", [False, True])
@pytest.mark.parametrize("as_list", [False, True])
def test_json_rows_are_composed_and_their_keys_folded(tmp_path, as_list, escaped):
    rows = [{"File_Name": row["file_name"], "text": unicodedata.normalize("NFD", row["text"])} for row in ROWS]
    lines = (
        [json.dumps(rows, indent=1, ensure_ascii=escaped)]
        if as_list
        else [json.dumps(row, ensure_ascii=escaped) for row in rows]
    )
    assert rows_of(tmp_path / "table.json", "\n\n".join(lines).encode("utf-8-sig")) == ROWS


def test_a_workbook_reads_like_its_csv(tmp_path):
    book = openpyxl.Workbook()
    for cells in (["Title"], [], ["File Name", "Text"], *(list(row.values()) for row in ROWS)):
        book.active.append(cells)
    book.save(tmp_path / "table.xlsx")
    assert [row.values for row in read_rows(tmp_path / "table.xlsx", ["file_name"])] == ROWS


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("t.csv", 'file_name,text\na.wav,"open\nb.wav,x\n', "line 2: a quotation mark"),
        ("t.csv", "file_name,text\na.wav,x\nb.wav,one, two\n", "line 3: 3 cells under 2 headings"),
        ("t.csv", "file_name,words\na.wav,x\n", "no column `text`"),
        ("t.csv", "file_name,text,Text\n", "line 1: two columns mean `text`"),
        ("t.csv", "", "empty"),
        ("t.jsonl", '{"file_name": "a", "text": "x"}\n{"file_name": "b",\n', "line 2: not valid JSON"),
        ("t.json", '[\n{"file_name": "a", "text": "[,"},\n\n{"file_name": "b"}]', "line 4: `text` is missing"),
        ("t.jsonl", "3\n", "line 1: each row must be a JSON object"),
    ],
)
def test_bad_input_names_the_file_and_line(tmp_path, name, text, message):
    with pytest.raises(BadInput, match=f"{name}.*{message}"):
        rows_of(tmp_path / name, text.encode())


def test_unquoted_tables_keep_stray_quotation_marks(tmp_path):
    rows = rows_of(tmp_path / "t.tsv", b'file_name\ttext\na\t"So she said\nb\tno.\n', quoted=False)
    assert [row["text"] for row in rows] == ['"So she said', "no."]


COMMON_KOREAN = "가나다라마바사아자차카타파하개명살세한두네을를은는이의에서요니습 123abcAB.,?"


@example("Bië Bîsî-Muçbâgö", "utf-8")
@example("", "utf-8-sig")
@given(st.text(COMMON_KOREAN + "éçü’", max_size=30), st.sampled_from(["utf-8", "utf-8-sig"]))
def test_unicode_text_is_never_misread(text, encoding):
    assert decode_text(text.encode(encoding), "test") == text


def test_a_damaged_file_is_refused_at_its_line():
    with pytest.raises(BadInput, match="test, line 2: this is not UTF-8"):
        decode_text("첫 줄입니다\n둘째 줄".encode()[:-1], "test")


@given(st.lists(st.text(COMMON_KOREAN + ';"\t\n', max_size=12), min_size=1, max_size=6), st.sampled_from(",;\t"))
def test_any_cells_survive_a_spreadsheet_on_korean_windows(tmp_path_factory, cells, delimiter):
    saved = io.StringIO()
    csv.writer(saved, delimiter=delimiter).writerows([["file_name", "text"], *(["녹음", cell] for cell in cells)])
    rows = rows_of(tmp_path_factory.getbasetemp() / "cells.csv", saved.getvalue().encode("cp949"))
    assert [row["text"] for row in rows] == [cell.strip() for cell in cells]


USED = ("id", "prompt", "choices", "answers", "task", "text", "role", "language", "file_name")


@pytest.mark.parametrize(
    ("name", "right"),
    [
        *[(name, "prompt") for name in ("question", "questions", "promt", "pormpt", "prompt2", "질문")],
        *[(name, "answers") for name in ("answer", "ground_truth", "groundtruth", "gold", "anwsers", "answer_1")],
        *[(name, "choices") for name in ("options", "option_a", "choice1", "choises")],
        ("tasks", "task"),
        ("tsak", "task"),
        ("lang", "language"),
        ("audio_path", "file_name"),
    ],
)
def test_a_name_that_looks_meant_is_given_its_right_name(name, right):
    assert mistaken_names(["id", name], USED) == {name: right}


def test_used_names_and_users_own_are_not_mistaken():
    own = ("notes", "test", "rule", "mask", "idx", "prompt_version", "question_type", "speaker", "비고", "", "#")
    assert mistaken_names([*USED, *own], USED) == {}
    assert mistaken_names(["question", "prompt"], ["question", "prompt"]) == {}
