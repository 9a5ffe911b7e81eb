"""Rows of the tables that users save: CSV, TSV, Excel, JSON Lines and JSON lists."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

import orjson
from pydantic import BaseModel, ValidationError

from kspeech.errors import BadInput
from kspeech.files import read_text
from kspeech.progress import say
from kspeech.records import composed

if TYPE_CHECKING:
    from kspeech.files.excel import Cells

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", *JSON_SUFFIXES)

MAX_DEPTH = 100
"""Of lists and objects inside one another, in JSON and YAML."""

_DELIMITERS = ",\t;|"
_HEADER_SEARCH_ROWS = 20
_MAX_CELL_CHARACTERS = 2**24
_NOT_IN_A_NAME = re.compile(r"[\s_-]+")
_SYNONYMS = [
    names.split()
    for names in (
        "prompt question instruction query question_text 질문 문제",
        "answers answer ground_truth gt gold gold_answer gold_label correct correct_answer answer_key label target"
        " reference reference_answer expected expected_answer solution 정답 답",
        "choices options option choice candidates 보기 선택지",
        "reply response prediction pred output model_output model_answer model_response completion generation"
        " hypothesis 응답 답변",
        "transcript text transcription sentence utterance 문장 전사",
        "audio file_name audio_path audio_file audio_filepath wav wav_path recording 음성",
        "images image image_path img 이미지",
        "language lang locale 언어",
        "speakers speaker speaker_id speaker_name spk spk_id 화자",
        "pair pair_id twin",
        "failed error failure 오류",
        "gender sex speaker_gender 성별",
        "age age_group speaker_age 나이 연령",
        "accent dialect speaker_accent 억양 방언",
        "emotion 감정",
        "role 역할",
        "topic 주제",
    )
]
"""Names for one thing. The first that a reader uses is the right one."""


type _Naming = Callable[[str], str]
"""From a heading to the caller's name for its column."""


@dataclass(frozen=True, slots=True)
class Row:
    """One row, keyed by `column_name`. Cells of CSV and Excel files are stripped, composed text."""

    path: Path
    line: int
    values: dict[str, Any]

    def error(self, problem: str) -> BadInput:
        return BadInput(problem, self.path, self.line)

    def parsed[R: BaseModel](self, record: type[R]) -> R:
        try:
            return record.model_validate(self.values)
        except ValidationError as error:
            raise self.error(explain(error)) from error


def explain(error: ValidationError) -> str:
    """Pydantic's findings as one line."""
    problems = []
    for finding in error.errors()[:3]:
        field = ".".join(map(str, finding["loc"]))
        message = finding["msg"].removeprefix("Value error, ")
        if finding["type"] == "missing":
            problems.append(f"`{field}` is missing")
        elif finding["type"] == "extra_forbidden":
            # Its value may be a key that was put in the wrong place.
            problems.append(f"`{field}` is not a known key")
        else:
            problems.append(f"`{field}` is {finding['input']!r:.60}: {message}" if field else message)
    return "; ".join(problems) + "."


def column_name(heading: str) -> str:
    """`File Name`, `file-name` and `file_name` are one column."""
    return _NOT_IN_A_NAME.sub("_", composed(heading).strip().lower())


def mistaken_names(given: Iterable[str], used: Collection[str]) -> dict[str, str]:
    """Each column name that a reader does not use but that looks meant, with the used name that it stands for.

    It looks meant when it is a usual synonym, a slip of the keys, or one of these with a number or letter (`option_1`).
    """
    unused = [name for name in given if name not in used]
    meanings = {name: name for name in used}
    for synonyms in _SYNONYMS:
        if right := next((name for name in synonyms if name in used), None):
            meanings = dict.fromkeys(synonyms, right) | meanings
    spellings = {_letters(name): right for name, right in meanings.items()}
    return {name: right for name in unused if (right := _meaning(name, spellings))}


def rename_hint(given: Iterable[str], missing: Collection[str]) -> str:
    """To follow a message about missing columns."""
    return "".join(f" Is `{name}` meant as `{right}`?" for name, right in mistaken_names(given, missing).items())


def unused_note(meant: Mapping[str, str], table: Path | str) -> str:
    return f"{table}: not used: {', '.join(f'`{name}` (meant as `{right}`?)' for name, right in meant.items())}."


def say_mistaken(meant: Mapping[str, str], path: Path) -> None:
    if meant:
        _say_once(unused_note(meant, path))


@cache
def _say_once(note: str) -> None:
    """A command may read one file several times."""
    say(note, "yellow")


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name)


def _meaning(name: str, spellings: Mapping[str, str]) -> str | None:
    from rapidfuzz.distance import OSA

    typed = _letters(name)
    if right := spellings.get(typed) or spellings.get(_letters(re.sub(r"(?:\d\d?|_[a-j])$", "", name))):
        return right
    for known, right in spellings.items():
        # A short name with one letter changed is mostly another word: `test` and `text`, `rule` and `role`.
        telling = len(known) > 5 or sorted(typed) == sorted(known) or typed.rstrip("s") == known.rstrip("s")
        if telling and typed[:1] == known[:1] and OSA.distance(typed, known, score_cutoff=1) <= 1:
            return right
    return None


def read_rows(
    path: Path, required: Sequence[str] = (), *, aliases: Mapping[str, str] | None = None, quoted: bool = True
) -> Iterator[Row]:
    """The rows of a table, by its extension.

    `required` columns locate the header below any title rows. `aliases` maps other column names to the
    caller's. With `quoted` false, quotation marks are ordinary characters unless a spreadsheet added them.
    """
    names = cache(lambda heading: (aliases or {}).get(name := column_name(heading), name))
    suffix = path.suffix.lower()
    if suffix == ".xlsx":
        return _workbook_rows(path, required, names)
    text = read_text(path)
    if suffix in JSON_SUFFIXES:
        return json_rows(path, text, required, names)
    top = text[:100_000].split("\n")[:_HEADER_SEARCH_ROWS]
    delimiter = max(_DELIMITERS, key=lambda mark: _header_fit(top, mark, required, names))
    return _rows_below_header(path, _csv_cells(path, text, delimiter, quoted), required, names)


def read_json(path: Path) -> Any:
    """A whole JSON document that is not a list of rows."""
    return _parse_json(composed(read_text(path)), path)


def _parse_json(text: str, path: Path, line: int | None = None) -> Any:
    try:
        value = orjson.loads(text)
    except orjson.JSONDecodeError as error:
        problem = f"not valid JSON ({error.msg}, at column {error.colno})."
        raise BadInput(problem, path, line or error.lineno) from error
    if len(text) > 2 * MAX_DEPTH and text.count("[") + text.count("{") > MAX_DEPTH and _is_too_deep(value):
        place = line or next(number for number, depth, _ in _tokens(text) if depth > MAX_DEPTH)
        raise BadInput(f"lists and objects are nested over the limit of {MAX_DEPTH} deep.", path, place)
    # Jamo that were written as escapes can be composed only now.
    return orjson.loads(composed(orjson.dumps(value).decode())) if "\\u11" in text else value


def _is_too_deep(value: Any) -> bool:
    level = [value] if type(value) in (dict, list) else []
    for _ in range(MAX_DEPTH):
        inner = chain.from_iterable(one.values() if type(one) is dict else one for one in level)
        level = [one for one in inner if type(one) in (dict, list)]
    return bool(level)


def json_rows(path: Path, text: str, required: Sequence[str], names: _Naming = column_name) -> Iterator[Row]:
    text = composed(text)
    numbered: Iterable[tuple[int, Any]]
    if re.match(r"\s*\[", text):
        numbered = zip(_element_lines(text), _parse_json(text, path), strict=False)
    else:
        lines = enumerate(text.split("\n"), 1)
        numbered = ((number, _parse_json(line, path, number)) for number, line in lines if line.strip())
    for line, value in numbered:
        if not isinstance(value, dict):
            raise BadInput("each row must be a JSON object.", path, line)
        row = Row(path, line, {names(key): cell for key, cell in value.items()})
        if len(row.values) < len(value):
            raise row.error(f"two of these keys mean the same column: {', '.join(value)}.")
        for column in required:
            if column not in row.values:
                raise row.error(f"`{column}` is missing.{rename_hint(row.values, [column])}")
        yield row


def _element_lines(text: str) -> Iterator[int]:
    """The line on which each element of a JSON list starts, which the JSON parser does not tell."""
    pairs = pairwise(_tokens(text))
    return (line for (_, depth, token), (line, _, _) in pairs if depth == 1 and token in "[,")


def _tokens(text: str) -> Iterator[tuple[int, int, str]]:
    """Each piece of JSON, with its line and the depth after it."""
    line, depth = 1, 0
    for match in re.finditer(r'"[^"\\]*(?:\\.[^"\\]*)*"|\n|\S', text):
        token = match[0]
        if token == "\n":
            line += 1
            continue
        depth += (token in "[{") - (token in "]}")
        yield line, depth, token


def _header_fit(top: list[str], delimiter: str, required: Sequence[str], names: _Naming) -> tuple[int, int]:
    headers = ([names(cell.strip().strip('"')) for cell in line.split(delimiter)] for line in top)
    return max((len(set(required) & set(header)), len(header) if not required else 0) for header in headers)


def _csv_cells(path: Path, text: str, delimiter: str, quoted: bool) -> Iterator[tuple[int, list[str]]]:
    lines = io.StringIO(composed(text))
    if not quoted:
        for number, line in enumerate(lines, 1):
            yield number, [_unquoted(cell) for cell in line.rstrip("\n").split(delimiter)]
        return
    csv.field_size_limit(max(csv.field_size_limit(), _MAX_CELL_CHARACTERS))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    start = 1
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        problem = f'a quotation mark is not closed or not doubled ({error}). Write " inside a quoted cell as "".'
        raise BadInput(problem, path, start) from error


def _unquoted(cell: str) -> str:
    if cell.startswith('"') and re.fullmatch(r'"(?:[^"]|"")*"', cell):
        return cell[1:-1].replace('""', '"')
    return cell


def _workbook_rows(path: Path, required: Sequence[str], names: _Naming) -> Iterator[Row]:
    sheet, top, rest = _sheet_with_table(path, required, names)
    headed = [_heads(cells, required, names) for _, cells in top]
    start = headed.index(True)
    # Headings that are merged over two rows are complete only in the lower one.
    if required and headed[start + 1 : start + 2] == [True]:
        start += 1
    line, headings = top[start]
    header = _find_header(path, iter([(line, [*headings.values()])]), required, names)
    columns = dict(zip(headings, header, strict=True))
    unheaded: dict[str, int] = {}
    for line, cells in chain(top[start + 1 :], rest):
        values = dict.fromkeys(columns.values(), "")
        for column, text in cells.items():
            if column not in columns:
                unheaded.setdefault(column, line)
            elif type(text) is str:
                values[columns[column]] = text
            else:
                raise BadInput(f"cell {column}{line} of the sheet {sheet!r} {text}.", path, line)
        if any(values.values()):
            yield Row(path, line, values)
    if unheaded:
        first = ", ".join(f"{column}{line}" for column, line in unheaded.items())
        _say_once(f"{path}: columns without a heading are not read. Their first cells: {first:.200}.")


def _sheet_with_table(
    path: Path, required: Sequence[str], names: _Naming
) -> tuple[str, list[tuple[int, Cells]], Iterator[tuple[int, Cells]]]:
    """The name, the top rows and the other rows of the one visible sheet that has the columns."""
    from kspeech.files.excel import read_sheets

    sheets = read_sheets(path)
    tops = ((sheet, list(islice(sheet.rows, _HEADER_SEARCH_ROWS))) for sheet in sheets)
    filled = [(sheet, top) for sheet, top in tops if top]
    shown = [(sheet, top) for sheet, top in filled if not sheet.hidden]
    if filled and not shown:
        raise BadInput(f"only the hidden sheet {filled[0][0].name!r} holds anything. Unhide it.", path)
    fitting = [(sheet, top) for sheet, top in shown if any(_heads(cells, required, names) for _, cells in top)]
    if not fitting:
        tried = [[names(text) for text in cells.values()] for _, top in shown for _, cells in top]
        raise _no_header(path, tried, required)
    if len(fitting) > 1:
        # One may as well be an old copy of the other as its continuation.
        named = ", ".join(repr(sheet.name) for sheet, _ in fitting)
        raise BadInput(f"the sheets {named} each hold a table. Put the rows on one, and hide or delete the rest.", path)
    ((chosen, top),) = fitting
    if others := [repr(sheet.name) + " (hidden)" * sheet.hidden for sheet, _ in filled if sheet is not chosen]:
        _say_once(f"{path}: reading the sheet {chosen.name!r}, and not {', '.join(others)}.")
    return chosen.name, top, chosen.rows


def _heads(cells: Cells, required: Sequence[str], names: _Naming) -> bool:
    return set(required) <= {names(text) for text in cells.values()}


def _rows_below_header(
    path: Path, numbered: Iterator[tuple[int, list[str]]], required: Sequence[str], names: _Naming
) -> Iterator[Row]:
    filled = ((line, cells) for line, cells in numbered if any(map(str.strip, cells)))
    header = _find_header(path, filled, required, names)
    for line, cells in filled:
        if any(map(str.strip, cells[len(header) :])):
            problem = f"{len(cells)} cells under {len(header)} headings. Quote any cell that holds the separator."
            raise BadInput(problem, path, line)
        cells += [""] * (len(header) - len(cells))
        yield Row(path, line, {name: cell.strip() for name, cell in zip(header, cells, strict=False) if name})


def _find_header(
    path: Path, filled: Iterator[tuple[int, list[str]]], required: Sequence[str], names: _Naming
) -> list[str]:
    tried = []
    for line, cells in islice(filled, _HEADER_SEARCH_ROWS):
        header = [names(cell) for cell in cells]
        if set(required) <= set(header):
            if repeated := [name for name, count in Counter(header).items() if name and count > 1]:
                raise BadInput(f"two columns mean `{repeated[0]}`. Keep one.", path, line)
            return header
        tried.append(header)
    raise _no_header(path, tried, required)


def _no_header(path: Path, tried: Sequence[list[str]], required: Sequence[str]) -> BadInput:
    if not tried:
        return BadInput("the file is empty.", path)
    nearest = max(tried, key=lambda header: (len(set(required) & set(header)), len(mistaken_names(header, required))))
    missing = [name for name in required if name not in nearest]
    named = ", ".join(f"`{name}`" for name in missing)
    hints = rename_hint(nearest, missing)
    return BadInput(f"no column {named}. The nearest thing to a header has: {', '.join(nearest):.200}.{hints}", path)
