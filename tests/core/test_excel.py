from pathlib import Path

import openpyxl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from kspeech.errors import BadInput
from kspeech.files.tables import read_rows
from kspeech.records import composed

FAULTS = Path(__file__).parents[1] / "faults/files"


def cells_of(path, required="question"):
    return [list(row.values.values()) for row in read_rows(path, [required])]


@pytest.mark.parametrize(
    ("name", "last_cells"),
    [
        ("typed", ["25%", "July 20, 1969", "12:00", "TRUE", "1/3"]),
        ("merged", ["reading", "reading"]),
        ("crlf", ["two"]),
        ("stale_dimension", ["harbour"] * 5),
        ("hidden_first", ["two"]),
        ("second_empty_first", ["two"]),
        ("far_cell", ["x"]),
    ],
)
def test_workbooks_as_users_save_them(name, last_cells):
    rows = cells_of(FAULTS / f"{name}.xlsx", "id" if name == "far_cell" else "question")
    assert [row[-1] for row in rows] == last_cells


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("error", "line 2: cell B2 .* #N/A"),
        ("formula", "line 2: cell B2 .* never computed. Open the file in Excel and save it"),
        ("two_sheets", "the sheets 'Sheet', 'more' each hold a table"),
        ("cut_xml", "cut short"),
    ],
)
def test_a_workbook_that_cannot_be_read_in_full_is_refused(name, message):
    with pytest.raises(BadInput, match=f"{name}.xlsx.*{message}"):
        cells_of(FAULTS / f"{name}.xlsx")


def test_a_workbook_cut_anywhere_is_refused(tmp_path):
    data = (FAULTS / "pct_options.xlsx").read_bytes()
    for size in range(0, len(data), 97):
        (tmp_path / "t.xlsx").write_bytes(data[:size])
        with pytest.raises(BadInput, match="cut short"):
            cells_of(tmp_path / "t.xlsx")


SHOWN = [
    (3.0, "General", "3"),
    (0.1 + 0.2, "General", "0.3"),
    (821012345678, "General", "821012345678"),
    (0.3, 9, "30%"),
    (2.5, "0.00", "2.50"),
    (1234567, 3, "1,234,567"),
    (7, "000", "007"),
    (1200, '_-"₩"* #,##0_-;\\-"₩"* #,##0_-', "₩1,200"),
    (1200, '#,##0"원"', "1,200원"),
    (2.5, "# ?/?", "2 1/2"),
    (45000, 14, "2023-03-15"),
    (45000, 31, "2023년 03월 15일"),
    (45000, "yyyy.mm.dd (aaa)", "2023.03.15 (수)"),
    (0.75, "[$-412]AM/PM\\ h:mm;@", "오후 6:00"),
    (0.75, "h:mm AM/PM", "6:00 PM"),
]


@pytest.mark.parametrize("from_1904", [False, True])
def test_numbers_are_read_as_displayed(tmp_path, from_1904):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx", {"date_1904": from_1904}) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "question")
        for row, (value, code, _) in enumerate(SHOWN, 1):
            sheet.write(row, 0, value - 1462 * (from_1904 and value == 45000), book.add_format({"num_format": code}))
    assert cells_of(tmp_path / "t.xlsx") == [[shown] for _, _, shown in SHOWN]


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["_x000D_", "_x005F_", "\x01", "가", "\u1100\u1161", "😀", "\n", "<t>", " "])))
def test_text_comes_back_as_it_was_written(tmp_path_factory, pieces):
    path, text = tmp_path_factory.mktemp("book") / "t.xlsx", f"a{'-'.join(pieces)}z"
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["question", text])
        sheet.write_rich_string(2, 0, "in ", book.add_format({"bold": True}), "bold")
    assert cells_of(path) == [[composed(text)], ["in bold"]]


def test_a_formula_is_read_by_its_saved_result_but_not_by_a_placeholder(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "question")
        sheet.write_formula(1, 0, "=6*7", None, 42)
        sheet.write_formula(2, 0, "=6*8")
    rows = read_rows(tmp_path / "t.xlsx", ["question"])
    assert next(rows).values == {"question": "42"}
    with pytest.raises(BadInput, match=r"cell A3 .* never computed"):
        next(rows)


def test_merged_titles_headings_and_tall_rows_add_no_rows(tmp_path):
    book = openpyxl.Workbook()
    for cells in (["Quiz"], ["question", "options"], [None, "A", "B"], ["Which?", "x", "y"], [], ["And?", "z", "w"]):
        book.active.append(cells)
    for span in ("A1:C1", "A2:A3", "B2:C2", "A4:A5", "B4:B5", "C4:C5"):
        book.active.merge_cells(span)
    book.save(tmp_path / "t.xlsx")
    assert [row.values for row in read_rows(tmp_path / "t.xlsx", ["question"])] == [
        {"question": "Which?", "a": "x", "b": "y"},
        {"question": "And?", "a": "z", "b": "w"},
    ]


def test_other_sheets_and_cells_without_a_heading_are_named(tmp_path, capsys):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        book.add_worksheet("안내").write(0, 0, "Read me")
        sheet = book.add_worksheet("items")
        sheet.write_column(0, 0, ["question", "Why?"])
        sheet.write("XFD1048576", "stray")
    assert cells_of(tmp_path / "t.xlsx") == [["Why?"]]
    said = capsys.readouterr().err
    assert "reading the sheet 'items', and not '안내'" in said
    assert "XFD1048576" in said
