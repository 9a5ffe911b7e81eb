import csv

import openpyxl
import pytest

import kspeech
from kspeech.errors import BadInput


def as_csv(shop, path, language="en"):
    kspeech.drafts_to_sheet(shop.out, path, language=language)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


def save(path, rows, encoding="utf-8", delimiter=","):
    with path.open("w", encoding=encoding, errors="replace", newline="") as file:
        writer = csv.DictWriter(file, list(next(iter(rows.values()))), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows.values())
    return path


def test_decisions_and_edits_come_back_from_korean_excel(shop, tmp_path):
    shop.write("river", "legs", "ice", "tea").build()
    rows = as_csv(shop, tmp_path / "out.csv", "ko")
    rows["llamaqa-river"] |= {"결정": "승인", "질문": "카이로를 지나가는 강은 무엇인가요?"}
    rows["bbh-ice"] |= {"결정": "Send Back", "의견": "너무 쉬움"}
    rows["openbookqa-legs"] |= {"결정": "approve", "질문": "다리가 6개인 동물은 무엇인가요?"}
    sheet = save(tmp_path / "back.csv", rows, "cp949", ";")
    result = kspeech.decisions_from_sheet(shop.out, sheet, reviewer="Kim")
    assert (result.edited, result.decided) == (2, 2)
    assert [shop.draft(name).state for name in ("river", "ice", "legs", "tea")] == [
        "approved",
        "sent-back",
        "waiting",
        "waiting",
    ]
    assert "지나가는" in shop.draft("river").fields["spoken"]
    assert ["openbookqa-legs" in line and "fails a gate" in line for line in result.refused] == [True]


def test_a_row_whose_draft_has_moved_on_is_refused_alone(shop, cli, tmp_path):
    shop.write("ice", "tea").build()
    rows = {name: row | {"decision": "approve"} for name, row in as_csv(shop, tmp_path / "out.csv").items()}
    shop.decide("reject", "ice", reviewer="Lee")
    done = cli("review", shop.out, "--from-sheet", save(tmp_path / "back.csv", rows), "--reviewer", "Kim")
    assert (done.returncode, shop.draft("ice").state, shop.draft("tea").state) == (1, "rejected", "approved")
    assert "bbh-ice: it has changed" in done.stderr


@pytest.mark.parametrize(("change", "message"), [({"decision": "maybe"}, "'maybe'"), ({"id": "other"}, "no draft")])
def test_a_fault_in_the_file_applies_nothing(shop, tmp_path, change, message):
    shop.write("ice", "tea").build()
    rows = {name: row | {"decision": "approve"} for name, row in as_csv(shop, tmp_path / "out.csv").items()}
    rows[list(rows)[-1]] |= change
    with pytest.raises(BadInput, match=rf"back.csv, line \d+: .*{message}"):
        kspeech.decisions_from_sheet(shop.out, save(tmp_path / "back.csv", rows), reviewer="Kim")
    assert shop.desk.store.decisions() == []


@pytest.mark.parametrize("text", ["=HYPERLINK(1)", "3/4", "'가을'이라는 말", "-5"])
def test_text_stays_text_and_an_untouched_sheet_changes_nothing(shop, tmp_path, text):
    shop.write("river").build()
    shop.decide("edit", "river", {"answers": text})
    assert as_csv(shop, tmp_path / "out.csv")["llamaqa-river"]["answers"].startswith("'")
    kspeech.drafts_to_sheet(shop.out, tmp_path / "out.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active[2]
    assert [cell.data_type for cell in cells if cell.value == text] == ["s"]
    for name in ("out.csv", "out.xlsx"):
        result = kspeech.decisions_from_sheet(shop.out, tmp_path / name, reviewer="Kim")
        assert (result.edited, result.decided, result.refused) == (0, 0, [])
    with pytest.raises(BadInput, match="exists"):
        kspeech.drafts_to_sheet(shop.out, tmp_path / "out.csv")


def test_a_korean_sheet_explains_a_failed_check_in_korean(shop, tmp_path):
    shop.write("legs").build()
    shop.decide("edit", "legs", {"question": "다리가 6개인 동물은 무엇인가요?"})
    (row,) = as_csv(shop, tmp_path / "out.csv", "ko").values()
    assert "✗ 숫자와 단위가 같음: 빠지거나 바뀐 숫자가 있습니다: 8" in row["검사 결과와 근거"]
    with pytest.raises(BadInput, match=r"save the sheet as \.xlsx"):
        kspeech.decisions_from_sheet(shop.out, tmp_path / "old.xls", reviewer="Kim")
