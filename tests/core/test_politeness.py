import pytest

from kspeech.text.korean.politeness import level_falls, main_level, speech_levels
from kspeech.text.sentences import sentences

ENDINGS = {
    "hapsyo": ["정답은 B입니다.", "어디에 갑니까?", "앉으십시오", "함께 갑시다!", "**감사합니다** 😊",
     "서울입니다(수도)."],
    "haeyo": ["좋아요.", "그렇죠?", "앉으세요", "사과예요~", "아니요.", "어디에 가요?", "맞아요ㅎㅎ"],
    "hae": ["그건 사과야.", "밥 먹었어?", "내가 할게", "정말 좋아!", "나도 몰라.", "알려 줘", "그렇게 하면 돼.",
     "비가 오네."],
    "plain": ["비가 온다.", "정답은 B이다", "그것은 사과다.", "어디 가느냐?", "빨리 가자.", "무엇인가?", "그게 아니다.",
     "밥 먹었니?"],
    None: ["서울", "캐나다", "캐나다.", "추가 설명 필요", "1. 개요", "# 봄이 온다", "The answer is B.", "한국어",
     "연구 분야."],
}  # fmt: skip


@pytest.mark.parametrize("level", ENDINGS)
def test_the_ending_gives_the_level(level):
    assert {text: main_level(speech_levels(text)) for text in ENDINGS[level]} == dict.fromkeys(ENDINGS[level], level)


@pytest.mark.parametrize(
    ("text", "falls"),
    [
        ("안녕하세요. 답은 B입니다. 쉽죠?", False),
        ("답은 B입니다. 왜냐하면 노랗거든.", True),
        ("답은 B예요.\n바나나는 노랗다.", True),
        ("답은 B다. 감사합니다.", False),
        ('그가 말했습니다. "나는 간다. 잘 있어." 그리고 떠났습니다.', False),
    ],
)
def test_a_fall_is_from_polite_to_not(text, falls):
    assert level_falls(speech_levels(text)) is falls


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Mr. J. Kim lives in the U.S. with cats, e.g. Tom. He is 3.5 feet tall!", 2),
        ("2024. 3. 1. 문을 열었다. 값은 3.5배다.", 2),
        ("1. 사과를 산다.\n2. 배를 산다\n\n***", 2),
        ('"Go!" he said. She went...', 2),
        ("all lower case. still two sentences.", 2),
        ("비가 와요.우산을 쓰세요!", 2),
    ],
)
def test_sentences(text, count):
    assert len(sentences(text)) == count
