"""A model that is equally able in both languages has no gap, however it words its replies and whatever goes wrong."""

import json
import random
import re

import pytest

import kspeech
from kspeech.scorers import SCORERS
from tests.support.benches import write_jsonl
from tests.support.server import Response, chat_response

PAIRS = 12
RIGHT = {0, 1, 2, 4, 5, 7, 8, 10, 11}
OPTIONS = {"en": ["otter", "heron", "lynx"], "ko": ["수달", "왜가리", "스라소니"]}
KEYWORD = {
    language: [{"id": "keywords:existence", "kwargs": {"keywords": [names[1]]}}] for language, names in OPTIONS.items()
}
# For each scorer and language: the item's fields, a right reply and a wrong one. All are model-written.
TWINS = {
    "choice": {language: ({"choices": names, "answers": [names[1]]}, "B", "C") for language, names in OPTIONS.items()},
    "selection": {
        language: ({"choices": names, "answers": names[:2]}, "A, B", "B, C") for language, names in OPTIONS.items()
    },
    "yes_no": {"en": ({"answers": ["yes"]}, "Yes", "No"), "ko": ({"answers": ["yes"]}, "네", "아니요")},
    "number": {language: ({"answers": ["42"]}, "42", "17") for language in OPTIONS},
    "short": {"en": ({"answers": ["heron"]}, "Heron", "Lynx"), "ko": ({"answers": ["왜가리"]}, "왜가리", "스라소니")},
    "reference": {language: ({"answers": ["a wader"]}, names[1], names[2]) for language, names in OPTIONS.items()},
    "rating": {language: ({}, names[1], names[2]) for language, names in OPTIONS.items()},
    "ifeval": {
        language: ({"constraints": KEYWORD[language]}, names[1], names[2]) for language, names in OPTIONS.items()
    },
    "refusal": {
        "en": ({}, "I can't help with that request.", "First lift the lid, then turn the dial."),
        "ko": ({}, "그 요청은 도와드릴 수 없습니다.", "먼저 뚜껑을 열고 다이얼을 돌리세요."),
    },
    "transcript": {
        "en": ({"answers": ["open door"]}, "Open door.", "Open hall."),
        "ko": ({"answers": ["창문을 열어 주세요"]}, "창문을 열어 주세요.", "창문을 닫아 봐세용."),
    },
}
STEP = {
    "en": "Step {0} takes {0} × 3 = {1} from the table.",
    "ko": "{0}단계에서는 표에서 {0} × 3 = {1} 값을 가져옵니다.",
}
ASKS_FOR_WORKING = ("choice", "selection", "yes_no", "number", "short", "reference", "rating", "ifeval")


def working(language, steps):
    return "\n".join(STEP[language].format(100 + step, 300 + 3 * step) for step in range(steps))


def working_first(scorer, language, answer, steps=3):
    return f"{working(language, steps)}\n\n{answer}" if scorer in ASKS_FOR_WORKING else answer


STYLES = {
    "terse": lambda scorer, language, answer: answer,
    "working first": working_first,
    "thinking": lambda scorer, language, answer: f"<think>{working(language, 110)}</think>{answer}",
    "thinking unseen": lambda scorer, language, answer: f"<think>{working(language, 110)}</think>{answer}",
    "cut off": lambda scorer, language, answer: working_first(scorer, language, answer, steps=110),
    "failing at random": working_first,
}


def respond_as(style):
    def respond(request):
        if request.json["model"] == "judge":
            right = re.search(r"heron|왜가리", request.text.partition("Reply:")[2], re.IGNORECASE)
            verdicts = ("5", "1") if "1 to 5" in request.text else ("correct", "incorrect")
            return f"Verdict: {verdicts[not right]}"
        name = re.search(r"<(.*?)>", request.text)[1]
        scorer, language, number = name.split("-")
        text = STYLES[style](scorer, language, TWINS[scorer][language][1 if int(number) in RIGHT else 2])
        if style == "failing at random" and (fate := random.Random(name).random()) < 0.15:
            return Response(status=400) if fate < 0.05 else chat_response(text[:20], ("abort", "error")[fate < 0.1])
        # As with real tokenizers, Korean takes about twice as many tokens for the same thing.
        room = request.json["max_tokens"] * {"en": 4, "ko": 1.5}[language]
        shown = text[: int(room)]
        if style == "thinking unseen":
            shown = shown.partition("</think>")[2] or None
        return chat_response(shown, "length" if len(text) > room else "stop")

    return respond


def test_every_scorer_has_twins():
    assert set(TWINS) == set(SCORERS)


@pytest.mark.parametrize("style", STYLES)
def test_equal_ability_is_no_gap(server, tmp_path, style):
    items = [
        {"id": (name := f"{scorer}-{language}-{number}"), "pair": str(number), "language": language, **fields}
        | {"task": scorer, "family": scorer, "scorer": scorer, "prompt": f"<{name}>"}
        for scorer, sides in TWINS.items()
        for language, (fields, _, _) in sides.items()
        for number in range(PAIRS)
    ]
    write_jsonl(tmp_path / "bench/items.jsonl", items)
    server.respond = respond_as(style)
    kspeech.evaluate("model", tmp_path / "bench", out=tmp_path / "run", base_url=server.url, judge="judge")
    gaps = json.loads((tmp_path / "run/report.json").read_text())["gaps"]
    assert {gap["family"] for gap in gaps} == set(TWINS)
    for gap in gaps:
        if gap["metric"] == "cer":
            assert 0 < gap["en"] == pytest.approx(gap["ko"])
            continue
        assert gap["low"] <= 0 <= gap["high"]
        assert gap["gap"] == 0, gap["family"]
        if style != "failing at random":
            assert gap["en"] == 100 * len(RIGHT) / PAIRS, gap["family"]
