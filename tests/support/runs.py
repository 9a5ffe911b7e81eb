"""Runs made in memory, with the outcomes that a test states."""

from pathlib import Path

from kspeech.bench import Bench, Manifest
from kspeech.evals.analysis.findings import analyse
from kspeech.evals.analysis.outcomes import line_up
from kspeech.evals.records import JudgeAgreement, ModelInfo, Reply, RunInfo, Score
from kspeech.evals.run import Run, describe_bench
from kspeech.records import KOREAN_SPECIFIC, Item

OUTCOMES = {
    "1": ("scored", 1.0),
    "0": ("scored", 0.0),
    "u": ("unparsed", 0.0),
    "f": ("failed", None),
    "s": ("skipped", None),
    "j": ("unjudged", None),
    "c": ("scored", 0.0),
    "q": ("scored", 0.25),
    "g": ("scored", 0.75),
}
"""One letter per item. `c` is a wrong reply that was cut off."""


def task(name, *, en="", ko="", family="knowledge", twins=True, **fields):
    """Items with the outcome of each. A field may be a function of the item's language and number."""
    rows = []
    for language, outcomes in (("en", en), ("ko", ko)):
        for number, outcome in enumerate(outcomes):
            item_id = f"{name}-{language}-{number}"
            values = {
                "id": item_id,
                "language": language,
                "task": name,
                "family": family,
                "scorer": "choice",
                "audio": f"audio/{item_id}.wav",
                "pair": f"pair-{number}" if twins else None,
                "transcript": f"question {item_id}",
                "choices": ["w", "x", "y", "z"],
                "answers": ["wxyz"[number % 4]],
                **{key: value(language, number) if callable(value) else value for key, value in fields.items()},
            }
            rows.append((Item.model_validate(values), outcome))
    return rows


def run_of(*benches, name="model", folder=Path("run"), manifest=None, model=None, inputs=None, **extras):
    """Each bench is a list of items with outcomes under `audio`; `inputs` gives the first bench's under others.

    `reply` and `score` are functions of an item and an input that give more fields. Other extras go to RunInfo.
    """
    more_reply, more_score = (extras.pop(key, lambda item, label: {}) for key in ("reply", "score"))
    described = Manifest(**{"recipe": "own", **manifest}) if manifest else None
    opened = [
        Bench(f"bench{number}", folder.resolve().parent / f"bench{number}", [item for item, _ in rows], described)
        for number, rows in enumerate(benches, 1)
    ]
    asked = [(bench.name, "audio", rows) for bench, rows in zip(opened, benches, strict=True)]
    asked += [("bench1", label, rows) for label, rows in (inputs or {}).items()]
    replies, scores = {}, []
    for bench, label, rows in asked:
        for item, outcome in rows:
            key, (status, value) = {"bench": bench, "input": label, "id": item.id}, OUTCOMES[outcome]
            said = {"reply": None, status: f"it {status}"} if outcome in "fs" else {"reply": f"{label} {item.id}"}
            reply = Reply(**key, **{**said, "cut_off": outcome == "c", **more_reply(item, label)})
            replies[reply.key] = reply
            scores.append(
                Score(**key, **{"status": status, "score": value, "extracted": None, **more_score(item, label)})
            )
    info = RunInfo(
        model=ModelInfo(name=name, **(model or {})),
        benches=[describe_bench(bench, len(bench.items), folder) for bench in opened],
        inputs=["audio", *(inputs or {})],
        **extras,
    )
    return Run(folder, info, opened, replies, scores)


def full_run(name):
    """A run with something for every section of the report."""

    def exam(outcomes):
        labels = {"tags": lambda _, number: [KOREAN_SPECIFIC] * (number < 2), "points": 2, "human_error_rate": 0.5}
        return task("word_frequency_counting", ko=outcomes, family="exam", **labels)

    def rows(korean):
        heard = task("gender", en="0000", ko="1111", family="speaker", speakers=lambda _, number: [str(number % 2)])
        spelt = task("asr", en="1", ko="1", family="transcription", scorer="transcript")
        return task("a", en="1111111111", ko=korean) + heard + spelt + exam(korean)

    usage = {"prompt_tokens": 9, "prompt_characters": 30, "reply_tokens": 3, "seconds": 0.5}
    labels = {"speech_level": "haeyo", "error_kind": "misheard", "extracted": "w", "metrics": {"characters": 9}}
    others = {label: rows("1111000000") for label in ("text", "silence", "audio+noise10")}
    return run_of(
        rows("0uc1fsj100"),
        name=name,
        manifest={"recipe": "kvoicebench", "sample": True},
        model={"backend": "cascade"},
        inputs={**others, "text+rotate1": exam("1100110011")},
        reply=lambda *_: usage,
        score=lambda *_: labels,
        judge_agreement=[JudgeAgreement(scorer="rating", items=9, agreement=0.5, kappa=0.25)],
    )


def found_in(*runs):
    return analyse(line_up(runs), Path("out"), "en")


def caveats_in(*runs):
    return {caveat.kind: dict(caveat.facts) for caveat in found_in(*runs).caveats}
