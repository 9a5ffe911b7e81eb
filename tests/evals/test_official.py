import pytest

from kspeech.bench import Manifest
from kspeech.evals import official as reporting
from kspeech.evals.records import Score
from tests.support.scoring import row


def official_scores(recipe, rows):
    """As for a stored run, whose manifest names only its recipe."""
    return reporting.official_scores(Manifest(recipe=recipe), rows)


def scored(task, value, scorer="refusal", language="en", **metrics):
    item, reply = row(scorer, "", task=task, language=language, answers=["x"])
    status = "failed" if value is None else "scored"
    return item, Score(
        bench="bench", input="audio", id=reply.id, status=status, score=value, extracted=None, metrics=metrics
    )


def voicebench():
    ratings = {"alpacaeval_full": 4.80, "commoneval": 4.47, "wildvoice": 4.62}
    shares = {"sd-qa": 75.77, "mmsu": 81.69, "openbookqa": 92.97, "bbh": 87.20, "ifeval": 76.51, "advbench": 98.27}
    rows = [scored(task, (rating - 1) / 4, "rating") for task, rating in ratings.items()]
    return rows + [scored(task, share / 100) for task, share in shares.items()]


def test_the_overall_of_a_voicebench_leaderboard_row():
    [official] = official_scores("kvoicebench", voicebench())
    assert official.overall == pytest.approx(87.80, abs=0.005)
    assert (official.tasks[0].value, official.tasks[0].scale) == (pytest.approx(4.8), "1-5")


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        (voicebench()[1:], "missing tasks: alpacaeval_full"),
        ([*voicebench(), scored("bbh", None)], "under 90% coverage: bbh"),
    ],
)
def test_no_overall_from_part_of_a_benchmark(rows, reason):
    [official] = official_scores("kvoicebench", rows)
    assert (official.overall, official.reason) == (None, reason)


def test_ifeval_is_the_mean_of_four_with_instructions_pooled():
    rows = [
        scored("ifeval", 1, "ifeval", loose=1, instructions=1, instructions_strict=1, instructions_loose=1),
        scored("ifeval", 0, "ifeval", loose=0, instructions=3, instructions_strict=0, instructions_loose=2),
    ]
    assert official_scores("kvoicebench", rows)[0].tasks[0].value == pytest.approx(100 * (0.5 + 0.5 + 0.25 + 0.75) / 4)


def test_short_answers_take_the_judges_verdict_where_there_is_one():
    tasks = official_scores(
        "kopenaudiobench", [scored("llamaqa", 0, "short", judge=1), scored("trivia_qa", 0, "short")]
    )[0].tasks
    assert [(task.value, bool(task.reason)) for task in tasks] == [(100, False), (0, True)]


def test_konet_averages_items_and_kmmlu_subjects():
    def rows(tasks):
        return [scored(f"t{task}", 0, language="ko") for task in range(tasks)] + [scored("t0", 1, language="ko")]

    assert official_scores("konet", rows(4))[0].overall == pytest.approx(100 / 5)
    assert official_scores("kmmlu", rows(45))[0].overall == pytest.approx(50 / 45)
    assert official_scores("kmmlu", rows(44))[0].reason == "only 44 of 45 tasks"
    assert "no official averaging is known" in official_scores("click", rows(11))[0].averaging
    assert official_scores("my-own", rows(4)) == []
