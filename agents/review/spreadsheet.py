"""Drafts out to a spreadsheet, and the decisions and edits made there back in."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import batched
from pathlib import Path

from kspeech.agents.desk import Desk, Refused, changed_fields
from kspeech.agents.drafts import Draft, Filter
from kspeech.agents.review.findings import finding_in
from kspeech.agents.review.labels import LABELS
from kspeech.agents.store import Store
from kspeech.errors import BadInput
from kspeech.files import replacing
from kspeech.files.spreadsheets import inert
from kspeech.files.tables import Row, column_name, read_rows
from kspeech.progress import printable, tracked
from kspeech.records import Language
from kspeech.runtime.cache import content_key

_OWN_HEADINGS = {
    "decision": "결정",
    "comment": "의견",
    "reviewer": "검토자",
    "source": "원문",
    "back-translation": "역번역",
    "notes": "검사 결과와 근거",
}
_NOT_EDITED = ("id", "revision", "source", "back-translation", "notes")
_ROWS_AT_ONCE = 100
"""In one transaction: each waits for the disk, and keeps other reviewers waiting."""
_KOREAN_HEADINGS = {**LABELS["ko"]["field"], **_OWN_HEADINGS}
_DECISION_WORDS = {
    "approve": ("approve", "승인", "approved", "accept", "ok"),
    "reject": ("reject", "반려", "rejected", "거절"),
    "send-back": ("send back", "돌려보냄", "sent back", "돌려보내기"),
}
_ACTIONS = {column_name(word): action for action, words in _DECISION_WORDS.items() for word in words}
_REWRITTEN_BY_SPREADSHEETS = re.compile(r"[\d\s.,:/%$()eE+-]+|(?i:true|false)")
"""What a spreadsheet turns into a number, date or truth value when it opens a CSV file."""


@dataclass
class SheetResult:
    edited: int = 0
    decided: int = 0
    refused: list[str] = field(default_factory=list)
    """One line for each row that was not taken in full, with the reason."""


def write_sheet(store: Store, path: Path, which: Filter, language: Language) -> int:
    """Write the drafts, the riskiest first, as `.xlsx` or `.csv`. Returns how many."""
    if path.suffix.lower() not in (".xlsx", ".csv"):
        raise BadInput("name an .xlsx or .csv file.", path)
    if path.exists():
        raise BadInput("this file exists, and may hold someone's decisions. Name a new one.", path)
    drafts = [_cells(draft, language) for draft in store.drafts(which) if draft.kind != "clip" and not draft.stopped]
    fields = list(dict.fromkeys(name for cells in drafts for name in cells if name not in _NOT_EDITED))
    back = ["back-translation"] * any(cells["back-translation"] for cells in drafts)
    columns = ["id", "revision", "decision", "comment", "source", *back, *fields, "notes", "reviewer"]
    headings = [_KOREAN_HEADINGS.get(name, name) if language == "ko" else name for name in columns]
    rows = ([printable(cells.get(name, "")) for name in columns] for cells in drafts)
    with replacing(path) as unfinished:
        if path.suffix.lower() == ".xlsx":
            unfinished.write_bytes(_workbook(headings, rows, language))
        else:
            # Excel takes a CSV file for UTF-8 only when it has the byte order mark.
            with unfinished.open("w", encoding="utf-8-sig", newline="") as file:
                csv.writer(file).writerows([headings, *([_guarded(cell) for cell in row] for row in rows)])
    return len(drafts)


def apply_sheet(desk: Desk, path: Path, reviewer: str | None) -> SheetResult:
    """A fault in the file applies nothing. A row whose draft has changed since, or fails a gate, is refused alone."""
    if path.suffix.lower() not in (".xlsx", ".csv", ".tsv", ".txt"):
        raise BadInput("save the sheet as .xlsx or .csv.", path)
    aliases = {column_name(heading): name for name, heading in _KOREAN_HEADINGS.items()}
    rows = list(read_rows(path, ["id", "revision", "decision"], aliases=aliases))
    _require_sound(rows, desk.store, reviewer)
    result = SheetResult()
    for batch in batched(tracked(rows, "Taking in the sheet", len(rows)), _ROWS_AT_ONCE):
        with desk.store.transaction():
            for row in batch:
                try:
                    _apply(desk, row, row.values.get("reviewer") or reviewer or "", result)
                except Refused as refusal:
                    result.refused.append(f"line {row.line}, {_id_of(row)}: {refusal}")
    return result


def _cells(draft: Draft, language: Language) -> dict[str, str]:
    labels, said = LABELS[language], partial(finding_in, language)
    notes = [labels["kind"][draft.kind]]
    notes += [f"✗ {labels['gate'].get(gate.name, gate.name)}: {said(gate.reason)}" for gate in draft.failures]
    notes += [f"? {labels['mark']['unchecked']}"] * ("unchecked" in draft.marks)
    notes += [f"? {said(flag)}" for flag in draft.spoken_flags]
    notes += [f"{labels['reason'].get(name, name)}: {said(reason)}" for name, reason in draft.reasons.items()]
    beside = {
        column: "\n\n".join(f"[{labels['field'].get(name, name)}]\n{text}" for name, text in fields.items())
        for column, fields in {"source": draft.source, "back-translation": draft.back_translation}.items()
    }
    return {**draft.fields, **beside, "id": draft.id, "revision": _stamp(draft), "notes": "\n".join(notes)}


def _stamp(draft: Draft) -> str:
    """Also names the content, so that a sheet from another bench cannot pass for this one's."""
    return f"r{draft.revision}-{content_key(draft.source, draft.fields)[:6]}"


def _guarded(cell: str) -> str:
    return f"'{cell}" if _REWRITTEN_BY_SPREADSHEETS.fullmatch(cell) else inert(cell)


def _unguarded(cell: str) -> str:
    return cell[1:] if cell[1:] and cell == _guarded(cell[1:]) else cell


def _id_of(row: Row) -> str:
    return _unguarded(row.values["id"])


def _workbook(headings: Sequence[str], rows: Iterable[Sequence[str]], language: Language) -> bytes:
    import xlsxwriter

    # In memory, because XlsxWriter hides a failed write behind an error of its own.
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True}) as book:
        sheet = book.add_worksheet("drafts")
        text = book.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})
        for column in range(len(headings)):
            sheet.set_column(column, column, 13 if column < 3 else 42, text)
        sheet.write_row(0, 0, headings, book.add_format({"bold": True, "bottom": 1}))
        last = 1
        for last, row in enumerate(rows, 1):
            for column, cell in enumerate(row):
                sheet.write_string(last, column, cell, text)
        choices = [words[language == "ko"] for words in _DECISION_WORDS.values()]
        sheet.data_validation(1, 2, last, 2, {"validate": "list", "source": choices})
        sheet.freeze_panes(1, 3)
    return data.getvalue()


def _require_sound(rows: Sequence[Row], store: Store, reviewer: str | None) -> None:
    lines: dict[str, int] = {}
    known = store.entries()
    for row in rows:
        draft_id, decision = _id_of(row), row.values["decision"]
        if draft_id not in known:
            raise row.error(f"this bench has no draft {draft_id!r}.")
        if lines.setdefault(draft_id, row.line) != row.line:
            raise row.error(f"the draft {draft_id!r} is also on line {lines[draft_id]}.")
        if decision and column_name(decision) not in _ACTIONS:
            allowed = ", ".join(" or ".join(words[:2]) for words in _DECISION_WORDS.values())
            raise row.error(f"the decision {decision!r} is not one of: {allowed}.")
        if decision and not (reviewer or row.values.get("reviewer")):
            raise row.error("whose decision is this? Fill in the `reviewer` column, or give --reviewer.")


def _apply(desk: Desk, row: Row, reviewer: str, result: SheetResult) -> None:
    draft, comment = desk.store.get(_id_of(row)), row.values.get("comment", "")
    action = _ACTIONS.get(column_name(row.values["decision"]))
    cells = {name: row.values[name] for name in draft.fields if name in row.values}
    typed = {name: _unguarded(cell) for name, cell in cells.items() if cell != printable(draft.fields[name])}
    changes = changed_fields(draft, typed)
    if not (action or changes):
        return
    if row.values["revision"].lower() != _stamp(draft):
        raise Refused("stale", f"it has changed since this sheet was written, and is now {draft.state}.")
    if changes:
        draft = desk.edit(draft.id, draft.revision, reviewer, changes, comment=comment)
        result.edited += 1
    if action:
        decide = desk.approve if action == "approve" else desk.reject if action == "reject" else desk.send_back
        decide(draft.id, draft.revision, reviewer, comment=comment)
        result.decided += 1
