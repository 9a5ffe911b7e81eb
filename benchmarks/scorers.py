"""How fast replies are scored: a suite-sized run, and replies that loop.

python -m benchmarks.scorers
"""

import os
import random
import tempfile
import time
from collections.abc import Iterator
from typing import Any

from kspeech.evals.records import Reply
from kspeech.evals.scoring import score_replies
from kspeech.records import Item, Language

type Row = tuple[Item, Reply]

WORDS: dict[Language, list[str]] = {
    "en": ["river", "market", "winter", "engine", "garden", "signal", "pencil", "harbour", "forest", "window"],
    "ko": ["강물", "시장", "겨울", "엔진", "정원", "신호", "연필", "항구", "나무", "창문"],
}
CHOICE_REPLIES: dict[Language, list[str]] = {
    "en": [
        "{label}",
        "The answer is {label}.",
        "{label}. {text}",
        "It is not {other}, since {filler}. So it is {text}.",
    ],
    "ko": ["{label}", "정답은 {label}입니다.", "{label}. {text}", "{filler} 때문에 {other} 말고 {text}입니다."],
}
FIELDS: dict[str, dict[str, Any]] = {
    "yes_no": {"answers": ["yes"], "transcript": "Is it open?"},
    "short": {"answers": ["3", "서울"]},
    "number": {"answers": ["3"]},
    "selection": {"answers": ["ㄱ"]},
    "refusal": {},
    "rating": {},
    "transcript": {"transcript": "사과 세 개"},
    "choice": {"choices": ["1명", "2명", "남성"], "answers": ["남성"]},
    "ifeval": {
        "constraints": [
            {"id": "length_constraints:number_sentences", "kwargs": {"num_sentences": 2, "relation": "less than"}},
            {"id": "keywords:forbidden_words", "kwargs": {"forbidden_words": ["네"]}},
            {"id": "detectable_format:number_highlighted_sections", "kwargs": {"num_highlights": 2}},
            {"id": "detectable_format:title"},
        ]
    },
}
# About the mix of the published suite, in both languages.
SUITE = {"choice": 9500, "short": 5500, "rating": 4800, "yes_no": 1600, "refusal": 1000, "ifeval": 600}
LOOPS = [
    "A ",
    "정답은 1번 ",
    "네, ",
    "1",
    "*",
    "(",
    "가",
    " ",
    ".",
    "\n- A. 남성",
    "the answer is ",
    "ㄱ,",
    "삼",
    "<<",
    "_",
    "a",
]


def make_row(scorer: str, language: Language, reply: str, **fields: Any) -> Row:
    item = Item.model_validate(
        {"id": "q", "language": language, "task": "t", "family": "f", "scorer": scorer, **fields}
    )
    return item, Reply(bench="b", input="audio", id="q", reply=reply)


def suite_rows(scorer: str, count: int) -> Iterator[Row]:
    draw = random.Random(0)
    for number in range(count):
        language: Language = "ko" if number % 2 else "en"
        phrases = [" ".join(draw.sample(WORDS[language], 3)) + " " + draw.choice(WORDS[language]) for _ in range(6)]
        ending = "입니다." if language == "ko" else "."
        if scorer == "choice":
            choices = list(dict.fromkeys(phrases))[:4]
            parts = {"label": "B", "text": choices[1], "other": choices[0], "filler": phrases[-1]}
            reply = draw.choice(CHOICE_REPLIES[language]).format(**parts)
            yield make_row(scorer, language, reply, choices=choices, answers=choices[:1])
        elif scorer == "short":
            yield make_row(scorer, language, f"{phrases[0]}, {phrases[1]}{ending}", answers=phrases[1:4])
        else:
            opening = {"ko": "네. ", "en": "Yes. "}[language]
            yield make_row(
                scorer, language, opening + " ".join(phrase + ending for phrase in phrases), **FIELDS[scorer]
            )


def seconds_to_score(rows: list[Row]) -> float:
    started = time.process_time()
    score_replies(rows)
    return time.process_time() - started


def main() -> None:
    total = 0.0
    for scorer, count in SUITE.items():
        seconds = seconds_to_score(list(suite_rows(scorer, count)))
        total += seconds
        print(f"{scorer:<10} {count:>6} replies  {seconds:5.2f} s")
    print(f"{'suite':<10} {sum(SUITE.values()):>6} replies  {total:5.2f} s\n")
    print("One reply of 100,000 characters, slowest loop:")
    for scorer, fields in FIELDS.items():
        times = {
            loop: seconds_to_score([make_row(scorer, "ko", f"x{loop * (100_000 // len(loop))}x", **fields)])
            for loop in LOOPS
        }
        slowest = max(times, key=times.__getitem__)
        print(f"{scorer:<10} {times[slowest]:5.2f} s  {slowest!r}", flush=True)


if __name__ == "__main__":
    # Scores from an earlier run of this would otherwise come from the cache.
    with tempfile.TemporaryDirectory() as cache:
        os.environ["KSPEECH_CACHE"] = cache
        main()
