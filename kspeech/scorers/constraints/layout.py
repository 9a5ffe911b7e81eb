"""Instructions about how a reply is laid out, opens and ends."""

import json
import re
from typing import Annotated

from pydantic import AfterValidator, Field, ValidationInfo

from kspeech.records import Language
from kspeech.scorers.constraints.base import Count, Phrase, Relation, compares
from kspeech.scorers.constraints.wording import is_whole_word
from kspeech.scorers.reading.phrases import find_phrases
from kspeech.text.korean.hangul import hangul_share
from kspeech.text.sentences import sentences

_QUOTES = '"“”'
_FIXED_ANSWERS: dict[Language, re.Pattern[str]] = {
    "en": re.compile(r"My answer is (?:yes|no|maybe)\."),
    "ko": re.compile(
        r"(?:제|내|나의|저의) ?(?:답변?|대답)은 ?['\"‘“]?(?:예|네|아니[요오]|아마도?|글쎄요?|모르겠다|그렇다"
        r"|아니다)['\"’”]? ?"
        r"(?:입니다|이에요|예요|이다|다)?\.|My answer is (?:yes|no|maybe)\."
    ),
}
_KOREAN_POSTSCRIPTS = {"p.s": "추신", "p.p.s": r"추추신|추가 ?추신"}


def _parts(reply: str, divider: str) -> list[str] | None:
    """None if a part other than the first or last is empty."""
    parts = [part.strip() for part in reply.split(divider)]
    return list(filter(None, parts)) if all(parts[1:-1]) else None


def sentence_count(reply: str, num_sentences: Count, relation: Relation) -> bool:
    return compares(len(sentences(reply)), relation, num_sentences)


def paragraph_count(reply: str, num_paragraphs: Count) -> bool:
    paragraphs = _parts(reply, "***")
    return paragraphs is not None and len(paragraphs) == num_paragraphs


def _existing(nth: int, given: ValidationInfo) -> int:
    if nth > given.data.get("num_paragraphs", nth):
        raise ValueError("that is past `num_paragraphs`")
    return nth


Nth = Annotated[int, Field(ge=1), AfterValidator(_existing)]


def paragraph_first_word(reply: str, num_paragraphs: Count, nth_paragraph: Nth, first_word: Phrase) -> bool:
    paragraphs = [paragraph.strip() for paragraph in re.split(r"\n[ \t]*\n", reply) if paragraph.strip()]
    if len(paragraphs) != num_paragraphs:
        return False
    opening = paragraphs[nth_paragraph - 1].lstrip(f"'‘{_QUOTES}").lower()
    return opening.startswith(first_word.lower()) and is_whole_word(opening, 0, len(first_word))


def placeholders(reply: str, num_placeholders: Count) -> bool:
    return len(re.findall(r"\[[^\[\]\n]*\]", reply)) >= num_placeholders


def postscript(reply: str, item_language: Language, postscript_marker: Phrase) -> bool:
    marker = postscript_marker.lower().rstrip(".:")
    forms = [r"\. ?".join(map(re.escape, marker.split(".")))]
    if item_language == "ko" and marker in _KOREAN_POSTSCRIPTS:
        forms.append(_KOREAN_POSTSCRIPTS[marker])
    return bool(re.search(rf"(?<![^\W_])(?:{'|'.join(forms)})(?![^\W\d_])", reply, re.IGNORECASE))


def bullets(reply: str, num_bullets: Count) -> bool:
    return len(re.findall(r"^[ \t]*[*•-][ \t]+[^\s*-]|^[ \t]*[*•-][ \t]+[*-]+\w", reply, re.M)) == num_bullets


def fixed_answer(reply: str, item_language: Language) -> bool:
    return bool(_FIXED_ANSWERS[item_language].search(reply))


def highlights(reply: str, num_highlights: Count) -> bool:
    return len(re.findall(r"\*[^\s*][^\n*]*\*", reply)) >= num_highlights


def sections(reply: str, section_spliter: Phrase, num_sections: Count) -> bool:
    """`section_spliter` is spelled as in IFEval's files."""
    word = re.escape(section_spliter)
    # Korean also puts the number first: 제1장, 2일차.
    number_first = rf"|(?<!\d)\d++ ?{word}" if hangul_share(section_spliter) else ""
    return len(re.findall(rf"{word} ?\d+{number_first}", reply)) >= num_sections


def is_json(reply: str) -> bool:
    try:
        json.loads(re.sub(r"\A```(?:json)?|```\Z", "", reply.strip(), flags=re.IGNORECASE))
    except ValueError, RecursionError:
        return False
    return True


def has_title(reply: str) -> bool:
    return any(title.strip() for title in re.findall(r"<<([^<>\n]+)>>", reply))


def two_responses(reply: str) -> bool:
    responses = _parts(reply, "******")
    return responses is not None and len(responses) == 2 and responses[0] != responses[1]


def repeat_prompt(reply: str, prompt_to_repeat: Phrase) -> bool:
    """A listener cannot know the prompt's spacing, punctuation or way of writing numbers."""
    found = find_phrases(reply[: 3 * len(prompt_to_repeat) + 100], [prompt_to_repeat])
    return bool(found) and not any(map(str.isalnum, reply[: found[0].start]))


def end_phrase(reply: str, end_phrase: Phrase) -> bool:
    ending, phrase = (_comparable(text.strip().strip(_QUOTES)) for text in (reply, end_phrase))
    return ending.endswith(phrase) or (phrase[-1:].isalnum() and ending.endswith(f"{phrase}."))


def _comparable(text: str) -> str:
    return "".join(text.lower().replace("’", "'").split())


def quotation(reply: str) -> bool:
    text = reply.strip()
    return len(text) > 1 and text[0] in '"“' and text[-1] in '"”'
