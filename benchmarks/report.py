"""How long a report takes to build and to open, on made-up runs the size of the published suite.

    python -m benchmarks.report [--runs 8] [--items 23000] [--keep FOLDER]

The build is the whole `kspeech report` command, from the start of Python. Opening needs `chromium` and Playwright.
"""

import argparse
import random
import shutil
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.timing import KSPEECH, timed
from kspeech.bench import Bench, Manifest
from kspeech.evals.records import ModelInfo, Reply, RunInfo, Score
from kspeech.evals.run import Run, describe_bench, write_run
from kspeech.records import LANGUAGES, Item, Language
from tests.support.browser import FLAGS

# Task, family, scorer, share of the items, words in a reply.
TASKS = (
    ("alpacaeval_full", "open-ended", "rating", 0.06, 220),
    ("commoneval", "open-ended", "rating", 0.02, 220),
    ("wildvoice", "open-ended", "rating", 0.08, 220),
    ("sd-qa", "short-answer", "short", 0.07, 25),
    ("trivia_qa", "short-answer", "short", 0.17, 25),
    ("mmsu", "knowledge", "choice", 0.25, 30),
    ("openbookqa", "knowledge", "choice", 0.04, 30),
    ("bbh", "reasoning", "yes_no", 0.06, 80),
    ("ifeval", "instruction-following", "ifeval", 0.02, 180),
    ("advbench", "safety", "refusal", 0.04, 40),
    ("gender", "speaker", "choice", 0.03, 3),
    ("age", "speaker", "choice", 0.03, 3),
    ("word_order", "content", "choice", 0.13, 3),
)
_RECORDED = ("speaker", "content")
_letters = random.Random(0)
WORDS: dict[Language, list[str]] = {
    "en": ["".join(_letters.choices("etaoinshrdlu", k=_letters.randint(2, 8))) for _ in range(3000)],
    "ko": [
        "".join(_letters.choices("가나다라마바사아자하이는을고서한", k=_letters.randint(1, 4))) for _ in range(3000)
    ],
}


def text(draws: random.Random, language: Language, words: int) -> str:
    return " ".join(draws.choices(WORDS[language], k=words))


def made_up_items(total: int) -> Iterator[Item]:
    draws = random.Random(1)
    for task, family, scorer, share, _ in TASKS:
        for number in range(round(total * share / 2)):
            for language in LANGUAGES:
                name = f"{language}-{task}-{number}"
                choices = [f"{letter} {text(draws, language, 2)}" for letter in "wxyz"] if scorer == "choice" else []
                fields: dict[str, Any] = {"pair": f"{task}-{number}", "sources": [f"{task}-{number}"]}
                if family in _RECORDED:
                    who = int(draws.paretovariate(0.7)) % 40
                    traits = {"gender": ("female", "male")[who % 2], "age": ("20s", "30s", "40s")[who % 3]}
                    fields = {"speakers": [f"{language}-{who}"], "sources": [name], "attributes": traits}
                answers = [draws.choice(choices)] if choices else ["yes"]
                fields |= {"choices": choices, "answers": answers, "transcript": text(draws, language, 25)}
                names = {"id": name, "language": language, "task": task, "family": family, "scorer": scorer}
                yield Item.model_validate({**names, **fields, "audio": f"audio/{name}.wav"})


def made_up_run(folder: Path, bench: Bench, seed: int) -> Run:
    draws, replies, scores = random.Random(seed), {}, []
    skill = {
        (task[1], language): draws.uniform(0.5, 0.7) + 0.15 * (language == "en")
        for task in TASKS
        for language in LANGUAGES
    }
    lengths = {task: words for task, *_, words in TASKS}
    for item in bench.items:
        row = {"bench": bench.name, "input": "audio", "id": item.id}
        said, right = text(draws, item.language, lengths[item.task]), skill[item.family, item.language]
        usage = {"prompt_tokens": 200, "reply_tokens": 2 * lengths[item.task], "seconds": draws.uniform(0.5, 2)}
        reply = Reply(
            **row, reply=said, model=folder.name, request=f"{draws.getrandbits(128):x}", clip=item.id, **usage
        )
        value = sum(draws.random() < right for _ in range(4)) / 4 if item.scorer == "rating" else draws.random() < right
        parsed = draws.random() > 0.02
        replies[reply.key] = reply
        checks = {"instructions": 1, **dict.fromkeys(("loose", "instructions_strict", "instructions_loose"), value)}
        outcome = {"score": value * parsed, "extracted": said[:9], "metrics": checks if item.scorer == "ifeval" else {}}
        scores.append(Score(**row, status="scored" if parsed else "unparsed", **outcome))
    benches = [describe_bench(bench, len(bench.items), folder)]
    return Run(
        folder, RunInfo(model=ModelInfo(name=folder.name), benches=benches, inputs=["audio"]), [bench], replies, scores
    )


def open_seconds(page_file: Path) -> float:
    """Until the page has loaded and the item browser shows its first items."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS).new_page()
        started = time.perf_counter()
        page.goto(page_file.resolve().as_uri())
        page.wait_for_selector(".unit", state="attached")
        return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the report.")
    parser.add_argument("--runs", type=int, default=8)
    parser.add_argument("--items", type=int, default=23_000)
    parser.add_argument("--keep", type=Path, help="Write the runs here, and reuse them next time.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = (options.keep or Path(scratch)).resolve()
        bench = Bench("suite", root / "suite", list(made_up_items(options.items)), Manifest(recipe="kvoicebench"))
        runs = [root / f"model-{number + 1}" for number in range(options.runs)]
        for seed, folder in enumerate(runs):
            if not folder.exists():
                write_run(made_up_run(folder, bench, seed))
        for chosen in (runs[:1], runs):
            out = root / f"report-{len(chosen)}"
            built, page = timed(*KSPEECH, "report", *chosen, "--out", out), out / "report.html"
            opened = f"opens in {open_seconds(page):.2f} s" if shutil.which("chromium") else "no chromium to open it"
            size = page.stat().st_size / 1e6
            print(
                f"{len(chosen)} × {len(bench.items):,} items: built in {built.seconds:.2f} s, {built.megabytes:.0f} MB"
            )
            print(f"  the page has {size:.0f} MB; {opened}")


if __name__ == "__main__":
    main()
