"""Building each kind of bench, repeating the finished build, exporting it, and `normalize`, as whole processes.

    python -m benchmarks.repeat KOREAN_CORPUS [--items 12345] [--part NAME]... [--python]

The voice, recognizer and agent are scripted, so the times are kspeech's own. A repeat runs with the agent's server
gone and no voice to load: a call to either would end it with an error.
"""

import argparse
import csv
import math
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks.kmmau import enlarge
from benchmarks.timing import Timing, show, timed
from kspeech.korean.numerals import sino
from tests.support.agents import PROFILE, Workshop, numbered_row
from tests.support.server import FakeServer

SUBJECTS = 45
LINE = "{}번 버스는 6월 10일 15:30에 승객 3명을 태우고 60km/h로 달렸다.\n"
SCRIPTED_VOICE = "from tests.support.agents import ForGood, use_scripted_voice; use_scripted_voice(ForGood)\n"


class Trial:
    def __init__(self, folder: Path, options: argparse.Namespace) -> None:
        self.folder, self.items, self.corpus, self.from_python = folder, options.items, options.corpus, options.python

    def kmmau(self) -> None:
        enlarge(self.corpus.resolve(), self.folder / "corpus", as_wav=True, size=4 * self.items)
        # Rounds have two, three or four items.
        tasks, limit = "gender,age,number_of_speakers", 12 * math.ceil(self.items / 36)
        self._finish(self._build("kmmau", corpus=self.folder / "corpus", tasks=tasks, limit=limit))

    def exam(self) -> None:
        self._finish(self._build("kmmlu", source=self._exam_files()))

    def spoken_exam(self) -> None:
        (profile := self.folder / "scripted.yaml").write_text(PROFILE)
        self._finish(self._build("kmmlu", SCRIPTED_VOICE, source=self._exam_files(), spoken=True, profile=profile))

    def transfer(self) -> None:
        with FakeServer(keep_requests=False) as server:
            shop = Workshop(self.folder, server).write(*map(numbered_row, range(math.ceil(self.items / 2))))
            agent = {"base_url": server.url, "agent_model": "scripted", "review": "none"}
            built = self._build("kvoicebench", SCRIPTED_VOICE, source=shop.source, profile=shop.profile, **agent)
        self._finish(built)

    def normalize(self) -> None:
        for count in (1, self.items):
            (path := self.folder / "lines.txt").write_text("".join(map(LINE.format, range(count))), encoding="utf-8")
            code = f"import kspeech; list(kspeech.normalize(open({str(path)!r}, encoding='utf-8').read()))"
            self._measure(f"{count:,} lines", code if self.from_python else _command("normalize", path))

    def _exam_files(self) -> Path:
        (folder := self.folder / "KMMLU").mkdir()
        for subject in range(min(SUBJECTS, self.items)):
            for split, numbers in (("test", range(subject, self.items, SUBJECTS)), ("dev", range(5))):
                question = "다음 가운데 {} 번째 창고에 보관하기에 가장 알맞은 {}은 무엇인가?"
                thing = "물건" if split == "test" else "곡물"
                rows = ([question.format(sino(n + 1), thing), 2, "사과", "감자", "보리", "소금"] for n in numbers)
                with (folder / f"s{subject}-{split}.csv").open("w", newline="", encoding="utf-8") as file:
                    csv.writer(file).writerows([["question", "answer", *"ABCD"], *rows])
        return folder

    def _build(self, bench: str, setup: str = "", **options: object) -> str:
        """Gives the code that repeats it."""
        options["out"] = self.folder / "bench"
        flags = [f"--{name.replace('_', '-')}{'' if value is True else f'={value}'}" for name, value in options.items()]
        code = _call("build", bench, **options) if self.from_python else _command("build", "--bench", bench, *flags)
        self._measure("build", setup + code)
        return code

    def _finish(self, build: str) -> None:
        bench, out = self.folder / "bench", self.folder / "export"
        with (bench / "items.jsonl").open("rb") as items:
            work = f"{self.folder.name}, repeating the build of {sum(1 for _ in items):,} items"
        took = self._timed(build)
        show(work, f"{took.seconds:.1f} s, {took.megabytes:.0f} MB, no model call", "under 5 s", took.seconds < 5)
        export = _call("export", bench, out=out) if self.from_python else _command("export", bench, "--out", out)
        self._measure("export", export)

    def _measure(self, what: str, code: str) -> None:
        took = self._timed(code)
        print(f"       {self.folder.name}, {what}: {took.seconds:.1f} s, {took.megabytes:.0f} MB", flush=True)

    def _timed(self, code: str) -> Timing:
        return timed(sys.executable, "-c", code, cache=self.folder / "cache")


def _command(*arguments: object) -> str:
    return f"import sys; from kspeech.cli import main; sys.argv[1:] = {list(map(str, arguments))}; main()"


def _call(function: str, first: object, **options: object) -> str:
    plain = {name: str(value) if isinstance(value, Path) else value for name, value in options.items()}
    return f"import kspeech; kspeech.{function}({str(first)!r}, **{plain})"


PARTS: dict[str, Callable[[Trial], None]] = {
    part.__name__: part for part in (Trial.kmmau, Trial.exam, Trial.spoken_exam, Trial.transfer, Trial.normalize)
}


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--items", type=int, default=12_345)
    parser.add_argument("--part", choices=PARTS, action="append")
    parser.add_argument("--python", action="store_true", help="call the Python functions, not the commands")
    options = parser.parse_args(arguments)
    for name in options.part or PARTS:
        with tempfile.TemporaryDirectory() as scratch:
            (folder := Path(scratch, name)).mkdir()
            PARTS[name](Trial(folder, options))


if __name__ == "__main__":
    main()
