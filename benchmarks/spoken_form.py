"""Accuracy of the Korean spoken form on cases written by others, and its speed.

    python -m benchmarks.spoken_form --nemo DIR [--es-hangul FILE] [--click DIR] [--verbose]

--nemo is NeMo's tests/nemo_text_processing/ko/data_text_normalization, with lines of `written~spoken`.
--es-hangul is a table of `kind`, `number` and `reading`. --click is CLIcK's Dataset folder, as real mixed text.
"""

import argparse
import re
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from kspeech.files import read_text
from kspeech.files.tables import read_json, read_rows
from kspeech.spoken import spoken_form
from kspeech.text.korean import numerals

# Where NeMo's reading is its own convention: a pattern for the written form, and one for NeMo's reading.
CONVENTIONS = {
    "영 for the zero of a phone or card number": (r"\d{3}\D+\d{4}|자리 \d", "영"),
    "added words (국가번호, 신용카드)": ("", "국가번호|신용카드"),
    "부터 without 까지 in a range": ("〜", "부터"),
    "Latin letters left in an address": ("", "[A-Za-z]"),
    "퍼 for a speed": (r"k?m/[hs]", "퍼"),
    "분당회전수 for rpm": ("rpm", ""),
    "정오 and 자정 as hours": ("정오|자정", ""),
    "a spaced particle left as it is": (r"/\d+ [이가은는을를] ", ""),
}
SPELLERS: dict[str, Callable[[int], str]] = {
    "native_standalone": numerals.native,
    "native_before_counter": partial(numerals.native, before_counter=True),
    "native_ordinal": numerals.ordinal,
    "native_days": numerals.days,
}


def korean(text: str) -> str:
    return spoken_form(text, "ko").text


def nemo_cases(folder: Path) -> list[tuple[str, str]]:
    lines = (line.strip() for path in sorted(folder.glob("*.txt")) for line in read_text(path).split("\n"))
    return [(line.partition("~")[0], line.partition("~")[2]) for line in lines if "~" in line]


def nemo_convention(written: str, spoken: str) -> str | None:
    found = (
        name for name, (left, right) in CONVENTIONS.items() if re.search(left, written) and re.search(right, spoken)
    )
    return next(found, None)


def es_hangul_cases(path: Path) -> list[tuple[str, str, str, str | None]]:
    """A bare number does not say that it is native or ordinal, so those kinds go to the spellers."""
    cases = []
    for row in read_rows(path, ["kind", "number", "reading"]):
        kind, number, reading = (row.values[column] for column in ("kind", "number", "reading"))
        ours = SPELLERS[kind](int(number)) if kind in SPELLERS else korean(number)
        cases.append((number, reading, ours, "일만 for 만" if re.match("(?:마이너스)?일만", reading) else None))
    return cases


def accuracy(name: str, cases: Sequence[tuple[str, str, str, str | None]], verbose: bool) -> None:
    """A case is the written form, their reading, ours, and the convention that it falls under, if any."""
    right = [theirs.replace(" ", "") == ours.replace(" ", "") for _, theirs, ours, _ in cases]
    others = [is_right for is_right, case in zip(right, cases, strict=True) if not case[3]]
    print(f"{name}: {sum(right)}/{len(right)} raw, {sum(others)}/{len(others)} apart from conventions")
    for is_right, (written, theirs, ours, convention) in zip(right, cases, strict=True):
        if not is_right and (verbose or not convention):
            print(f"  {written}: {ours} (theirs: {theirs}; {convention or 'a real difference'})")


def speed(name: str, lines: Sequence[str]) -> None:
    """Processor time of the second pass: the first also loads tables and compiles rules."""
    for _ in range(2):
        started = time.process_time()
        flagged = sum(bool(spoken_form(line, "ko").flags) for line in lines)
        seconds = time.process_time() - started
    length = sum(map(len, lines)) / len(lines)
    print(
        f"{name}: {len(lines) / seconds:,.0f} lines/s, {length:.0f} characters a line, {flagged}/{len(lines)} flagged"
    )


def click_lines(folder: Path) -> list[str]:
    items = (item for path in sorted(folder.rglob("*.json")) for item in read_json(path))
    texts = (text for item in items for text in (item["paragraph"], item["question"], *item["choices"]))
    return list(dict.fromkeys(line for text in texts for line in text.split("\n") if line.strip()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--nemo", type=Path, required=True)
    parser.add_argument("--es-hangul", type=Path)
    parser.add_argument("--click", type=Path)
    parser.add_argument("--verbose", action="store_true", help="also list the differences of convention")
    arguments = parser.parse_args()
    nemo = nemo_cases(arguments.nemo)
    accuracy("NeMo", [(*case, korean(case[0]), nemo_convention(*case)) for case in nemo], arguments.verbose)
    if arguments.es_hangul:
        accuracy("es-hangul", es_hangul_cases(arguments.es_hangul), arguments.verbose)
    speed("NeMo", [written for written, _ in nemo] * 50)
    if arguments.click:
        lines = click_lines(arguments.click)
        speed("CLIcK", lines)
        speed("CLIcK, lines with digits, letters or Hanja", [line for line in lines if re.search(r"[^\W가-힣]", line)])


if __name__ == "__main__":
    main()
