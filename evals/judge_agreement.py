"""The judge against people's verdicts on a sample of the same replies."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from kspeech.errors import BadInput
from kspeech.evals.judge_prompts import VERDICTS, Question, as_verdict
from kspeech.evals.records import JudgeAgreement, Reply, RowKey, Score
from kspeech.files.tables import Row, read_rows
from kspeech.progress import say
from kspeech.records import Item, composed
from kspeech.runtime.cache import Cache, content_key, file_digest
from kspeech.scorers import scorer_named
from kspeech.scorers.agreement import cohens_kappa

_COLUMNS = {"rating": "verdict", "판정": "verdict", "response": "reply", "응답": "reply"}
_MARKS = {"1": "correct", "1.0": "correct", "o": "correct", "0": "incorrect", "0.0": "incorrect", "x": "incorrect"}


def judge_agreement(
    path: Path, rows: Sequence[tuple[Item, Score]], replies: Mapping[RowKey, Reply], before: Mapping[RowKey, Reply]
) -> list[JudgeAgreement]:
    """κ for each scorer, from a table of `id` and `verdict`, with `bench` and `input` where the id is not enough.

    A verdict is about the table's `reply`, or else about the reply that the run had `before` the table's first use.
    """
    by_id: dict[str, list[tuple[Item, Score]]] = defaultdict(list)
    for item, score in rows:
        by_id[item.id].append((item, score))
    pairs: dict[str, list[tuple[str, str]]] = defaultdict(list)
    lines: dict[RowKey, int] = {}
    left_out = changed = 0
    table = list(read_rows(path, required=("id", "verdict"), aliases=_COLUMNS))
    cache, sheet = Cache("verdict-sheets"), file_digest(path)
    for row in table:
        item, score = _meant_by(row, by_id)
        if score.key in lines:
            raise row.error(f"{item.id!r} already has a verdict, on line {lines[score.key]}.")
        lines[score.key] = row.line
        if not (question := scorer_named(item.scorer).judge):
            raise row.error(f"{item.id!r} is a '{item.scorer}' item, which is scored by rule and not by the judge.")
        persons, judges = _persons_verdict(row, question), _judges_verdict(item, score)
        about, text = content_key(sheet, score.key), _words(replies[score.key].reply)
        if (seen := cache.get(about)) is None:
            cache.put(about, seen := _words(before.get(score.key, replies[score.key]).reply))
        if text != (_words(_cell(row, "reply")) if "reply" in row.values else seen):
            changed += 1
        elif persons and judges:
            pairs[item.scorer].append((persons, judges))
        else:
            left_out += 1
    if not lines:
        raise BadInput("there are no verdicts in this file.", path)
    if changed:
        say(
            f"{changed} of the {len(lines)} verdicts in {path} are about replies that have since changed, and do not "
            "count. Have the new replies judged, and put each one's text in a `reply` column.",
            style="yellow",
        )
    if left_out:
        say(
            f"{left_out} of the {len(lines)} rows of {path} lack the person's or the judge's verdict, and do not count."
        )
    return [_agreement(scorer, pairs[scorer]) for scorer in sorted(pairs)]


def _words(reply: str | None) -> bytes:
    return " ".join(composed(reply or "").split()).encode()


def _cell(row: Row, column: str) -> str:
    value = row.values.get(column)
    return "" if value is None else str(value).strip()


def _meant_by(row: Row, by_id: dict[str, list[tuple[Item, Score]]]) -> tuple[Item, Score]:
    name, bench, given_input = _cell(row, "id"), _cell(row, "bench"), _cell(row, "input").lower()
    found = [
        (item, score)
        for item, score in by_id.get(name, ())
        if bench in ("", score.bench) and given_input in ("", score.input)
    ]
    if len(found) > 1 and not given_input:
        found = [(item, score) for item, score in found if score.input == "audio"] or found
    if not found:
        where = "".join(
            f", {column} {value!r}" for column, value in (("bench", bench), ("input", given_input)) if value
        )
        raise row.error(f"the run has no reply with the id {name!r}{where}.")
    if len(found) > 1:
        raise row.error(f"several replies have the id {name!r}. Add the columns `bench` and `input`.")
    return found[0]


def _persons_verdict(row: Row, question: Question) -> str | None:
    if not (written := _cell(row, "verdict")):
        return None
    verdict = as_verdict(question, written) or (_MARKS.get(written.lower()) if question == "reference" else None)
    if verdict is None:
        raise row.error(f"the verdict {written!r:.60} is not one of: {', '.join(VERDICTS[question])}.")
    return verdict


def _judges_verdict(item: Item, score: Score) -> str | None:
    if not scorer_named(item.scorer).mark:
        return score.extracted if score.status == "scored" else None
    return ("correct" if score.metrics["judge"] else "incorrect") if "judge" in score.metrics else None


def _agreement(scorer: str, pairs: list[tuple[str, str]]) -> JudgeAgreement:
    persons, judges = zip(*pairs, strict=True)
    agreed = sum(person == judge for person, judge in pairs)
    return JudgeAgreement(
        scorer=scorer, items=len(pairs), agreement=agreed / len(pairs), kappa=cohens_kappa(persons, judges)
    )
