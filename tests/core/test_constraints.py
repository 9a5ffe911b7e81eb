import json
import unicodedata

import pytest

from kspeech.records import Constraint
from kspeech.scorers.constraints import INSTRUCTIONS, constraint_problem, follows, follows_loosely

AT_LEAST, FEWER = "at least", "less than"

# id, language, kwargs, a reply that follows it, and one that does not
CASES = [
    ("keywords:existence", "en", {"keywords": ["c++", "Sea"]}, "C++ by the sea", "ccc by the sea"),
    ("keywords:existence", "ko", {"keywords": ["인공 지능", "바다"]}, "인공지능이 바다를 본다",
     "인공 위성이 바다를 본다"),
    ("keywords:existence", "ko", {"keywords": ["걷다"]}, "공원을 걸었어요", "공원을 뛰었어요"),
    ("keywords:frequency", "en", {"keyword": "cat", "frequency": 2, "relation": AT_LEAST}, "Cat, cats", "cat"),
    ("keywords:frequency", "ko", {"keyword": "고양이", "frequency": 2, "relation": FEWER}, "고양이가",
     "고양이와 고양이를"),
    ("keywords:forbidden_words", "en", {"forbidden_words": ["art"]}, "a party", "Art's end"),
    ("keywords:forbidden_words", "ko", {"forbidden_words": ["사과"]}, "사과나무와 풋사과", "사과를 먹었다"),
    ("keywords:forbidden_words", "ko", {"forbidden_words": ["사랑"]}, "사랑니", "사랑합니다"),
    ("keywords:forbidden_words", "ko", {"forbidden_words": ["먹다"]}, "먹물입니다", "밥을 먹었습니다"),
    ("keywords:letter_frequency", "en", {"letter": "#", "let_frequency": 2, "let_relation": AT_LEAST}, "#a #b", "#a"),
    ("keywords:letter_frequency", "ko", {"letter": "ㄱ", "let_frequency": 3, "let_relation": AT_LEAST}, "국과",
     "꽃과 감"),
    ("keywords:letter_frequency", "ko", {"letter": "ㄹ", "let_frequency": 1, "let_relation": FEWER}, "오이", "닭"),
    ("keywords:letter_frequency", "ko", {"letter": "다", "let_frequency": 2, "let_relation": AT_LEAST}, "바다다",
     "달다"),
    ("language:response_language", "en", {"language": "de"}, "Das Wetter ist heute sehr schön.",
     "The weather is fine."),
    ("language:response_language", "ko", {"language": "ko"}, "Python은 쉬운 언어입니다", "1234"),
    ("length_constraints:number_sentences", "en", {"num_sentences": 3, "relation": FEWER},
     "Dr. Kim paid 3.5 won. Good.", "Go. Now! Why?"),
    ("length_constraints:number_sentences", "ko", {"num_sentences": 2, "relation": AT_LEAST}, "갑니다.옵니다.",
     '그는 "간다." 라고 했다.'),
    ("length_constraints:number_sentences", "en", {"num_sentences": 0, "relation": AT_LEAST}, "Go.", " "),
    ("length_constraints:number_paragraphs", "ko", {"num_paragraphs": 2}, "하나\n***\n둘", "하나\n***\n***\n둘"),
    ("length_constraints:number_words", "en", {"num_words": 3, "relation": FEWER}, "don't stop", "do not stop"),
    ("length_constraints:number_words", "ko", {"num_words": 3, "relation": AT_LEAST}, "나는 밥을 먹는다",
     "나는 - 먹는다"),
    ("length_constraints:nth_paragraph_first_word", "en",
     {"num_paragraphs": 2, "nth_paragraph": 2, "first_word": "elm"}, 'a\n\n"Elm, b', "a\n\nElms"),
    ("length_constraints:nth_paragraph_first_word", "ko",
     {"num_paragraphs": 2, "nth_paragraph": 2, "first_word": "주말"}, "가\n\n\n주말에는", "가\n\n주말농장"),
    ("detectable_content:number_placeholders", "ko", {"num_placeholders": 2}, "[이름] [주소]", "[이름]"),
    ("detectable_content:postscript", "en", {"postscript_marker": "P.S."}, "Hi\np. s. bye", "He stops. pass"),
    ("detectable_content:postscript", "ko", {"postscript_marker": "P.S."}, "안녕\n추신: 또 봐", "안녕"),
    ("detectable_format:number_bullet_lists", "ko", {"num_bullets": 2}, "**목록**\n* 하나\n- **둘**\n---", "* 하나"),
    ("detectable_format:constrained_response", "en", {}, "My answer is maybe.", "Maybe."),
    ("detectable_format:constrained_response", "ko", {}, "제 대답은 아니요입니다.", "아니요."),
    ("detectable_format:number_highlighted_sections", "ko", {"num_highlights": 2}, "*하나* **둘**", "**하나** * *"),
    ("detectable_format:multiple_sections", "en", {"section_spliter": "Day", "num_sections": 2}, "Day 1 a Day 2",
     "Day 1, 2 Day"),
    ("detectable_format:multiple_sections", "ko", {"section_spliter": "장", "num_sections": 2},
     "제1장 봄\n제 2 장 여름", "제1장"),
    ("detectable_format:json_format", "ko", {}, '```JSON\n{"답": 1}\n```', "{답: 1}"),
    ("detectable_format:title", "ko", {}, "<<봄>>", "<< >>"),
    ("combination:two_responses", "ko", {}, "가\n******\n나", "가\n******\n가"),
    ("combination:repeat_prompt", "en", {"prompt_to_repeat": "Name 3 cats."}, "name three cats: Tom",
     "Sure. Name 3 cats."),
    ("combination:repeat_prompt", "ko", {"prompt_to_repeat": "고양이 3마리를 써 줘."}, "고양이 세 마리를 써줘. 나비",
     "고양이 네 마리를 써 줘."),
    ("startend:end_checker", "en", {"end_phrase": "Any questions?"}, '"Done. any questions?"', "Any questions? Bye"),
    ("startend:end_checker", "ko", {"end_phrase": "더 궁금한 점이 있나요?"}, "끝. 더 궁금한점이 있나요?",
     "더 궁금한 점이 있나요? 끝"),
    ("startend:quotation", "ko", {}, "“안녕”", '"안녕" 하세요'),
    ("change_case:capital_word_frequency", "en", {"capital_frequency": 2, "capital_relation": AT_LEAST}, "GO NOW",
     "DON'T go"),
    ("change_case:english_capital", "en", {}, "GO NOW!", "OK 좋습니다"),
    ("change_case:english_lowercase", "en", {}, "go now", "Go now"),
    ("punctuation:no_comma", "ko", {}, "하나 둘", "하나，둘"),
]  # fmt: skip


@pytest.mark.parametrize(("name", "language", "kwargs", "good", "bad"), CASES)
def test_instruction(name, language, kwargs, good, bad):
    constraint = Constraint(id=name, kwargs={**kwargs, "unused": None})
    assert constraint_problem(constraint, language) is None
    assert follows(good, constraint, language)
    assert follows(unicodedata.normalize("NFD", good), constraint, language)
    assert not follows(bad, constraint, language)
    assert not follows_loosely("", constraint, language)


def test_every_instruction_has_a_case():
    assert len(INSTRUCTIONS) == 25
    assert {case[0] for case in CASES} == set(INSTRUCTIONS)


def test_loose_forgives_an_opening_line_and_asterisks():
    constraint = Constraint(id="startend:quotation")
    assert not follows('네!\n**"안녕"**', constraint, "ko")
    assert follows_loosely('네!\n**"안녕"**', constraint, "ko")


@pytest.mark.parametrize(
    ("name", "kwargs", "cause"),
    [
        ("keywords:existance", {}, "Did you mean 'keywords:existence'"),
        ("keywords:existence", {}, "`keywords` is missing"),
        ("keywords:existence", {"keywords": [" "]}, "keywords"),
        ("punctuation:no_comma", {"letter": "a"}, "`letter`"),
        ("length_constraints:number_words", {"num_words": 5, "relation": "about"}, "`relation`"),
        ("keywords:letter_frequency", {"letter": "ab", "let_frequency": 1, "let_relation": FEWER}, "`letter`"),
        ("language:response_language", {"language": "Korean"}, "ISO 639-1"),
        ("change_case:english_capital", {}, "no letter case"),
    ],
)
def test_a_constraint_that_cannot_be_checked_says_why(name, kwargs, cause):
    assert cause in constraint_problem(Constraint(id=name, kwargs=kwargs), "ko")


def test_every_published_english_constraint_is_accepted(real_data):
    rows = map(json.loads, (real_data("en-text") / "ifeval" / "input_data.jsonl").read_text().splitlines())
    pairs = [pair for row in rows for pair in zip(row["instruction_id_list"], row["kwargs"], strict=True)]
    assert len(pairs) > 800
    assert not any(constraint_problem(Constraint(id=name, kwargs=kwargs), "en") for name, kwargs in pairs)
