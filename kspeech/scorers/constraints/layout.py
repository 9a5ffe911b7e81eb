"""Instructions about how a reply is laid out, opens and ends."""

import json
import re
from typing import Annotated, Self

from pydantic import Field, model_validator

from kspeech.records import Language
from kspeech.scorers.constraints.base import Count, Instruction, Phrase, Relation, compares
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


class SentenceCount(Instruction):
    num_sentences: Count
    relation: Relation

    def is_followed(self, reply: str, language: Language) -> bool:
        return compares(len(sentences(reply)), self.relation, self.num_sentences)


class ParagraphCount(Instruction):
    num_paragraphs: Count

    def is_followed(self, reply: str, language: Language) -> bool:
        paragraphs = _parts(reply, "***")
        return paragraphs is not None and len(paragraphs) == self.num_paragraphs


class ParagraphFirstWord(Instruction):
    num_paragraphs: Count
    nth_paragraph: Annotated[int, Field(ge=1)]
    first_word: Phrase

    @model_validator(mode="after")
    def _paragraph_exists(self) -> Self:
        if self.nth_paragraph > self.num_paragraphs:
            raise ValueError("`nth_paragraph` is past `num_paragraphs`")
        return self

    def is_followed(self, reply: str, language: Language) -> bool:
        paragraphs = [paragraph.strip() for paragraph in re.split(r"\n[ \t]*\n", reply) if paragraph.strip()]
        if len(paragraphs) != self.num_paragraphs:
            return False
        opening = paragraphs[self.nth_paragraph - 1].lstrip(f"'‘{_QUOTES}").lower()
        return opening.startswith(self.first_word.lower()) and is_whole_word(opening, 0, len(self.first_word))


class Placeholders(Instruction):
    num_placeholders: Count

    def is_followed(self, reply: str, language: Language) -> bool:
        return len(re.findall(r"\[[^\[\]\n]*\]", reply)) >= self.num_placeholders


class Postscript(Instruction):
    postscript_marker: Phrase

    def is_followed(self, reply: str, language: Language) -> bool:
        marker = self.postscript_marker.lower().rstrip(".:")
        forms = [r"\. ?".join(map(re.escape, marker.split(".")))]
        if language == "ko" and marker in _KOREAN_POSTSCRIPTS:
            forms.append(_KOREAN_POSTSCRIPTS[marker])
        return bool(re.search(rf"(?<![^\W_])(?:{'|'.join(forms)})(?![^\W\d_])", reply, re.IGNORECASE))


class Bullets(Instruction):
    num_bullets: Count

    def is_followed(self, reply: str, language: Language) -> bool:
        return len(re.findall(r"^[ \t]*[*•-][ \t]+[^\s*-]|^[ \t]*[*•-][ \t]+[*-]+\w", reply, re.M)) == self.num_bullets


class FixedAnswer(Instruction):
    def is_followed(self, reply: str, language: Language) -> bool:
        return bool(_FIXED_ANSWERS[language].search(reply))


class Highlights(Instruction):
    num_highlights: Count

    def is_followed(self, reply: str, language: Language) -> bool:
        return len(re.findall(r"\*[^\s*][^\n*]*\*", reply)) >= self.num_highlights


class Sections(Instruction):
    section_spliter: Phrase
    """Spelled as in IFEval's files."""
    num_sections: Count

    def is_followed(self, reply: str, language: Language) -> bool:
        word = re.escape(self.section_spliter)
        # Korean also puts the number first: 제1장, 2일차.
        number_first = rf"|(?<!\d)\d++ ?{word}" if hangul_share(self.section_spliter) else ""
        return len(re.findall(rf"{word} ?\d+{number_first}", reply)) >= self.num_sections


class Json(Instruction):
    def is_followed(self, reply: str, language: Language) -> bool:
        try:
            json.loads(re.sub(r"\A```(?:json)?|```\Z", "", reply.strip(), flags=re.IGNORECASE))
        except ValueError, RecursionError:
            return False
        return True


class Title(Instruction):
    def is_followed(self, reply: str, language: Language) -> bool:
        return any(title.strip() for title in re.findall(r"<<([^<>\n]+)>>", reply))


class TwoResponses(Instruction):
    def is_followed(self, reply: str, language: Language) -> bool:
        responses = _parts(reply, "******")
        return responses is not None and len(responses) == 2 and responses[0] != responses[1]


class RepeatPrompt(Instruction):
    prompt_to_repeat: Phrase

    def is_followed(self, reply: str, language: Language) -> bool:
        """A listener cannot know the prompt's spacing, punctuation or way of writing numbers."""
        found = find_phrases(reply[: 3 * len(self.prompt_to_repeat) + 100], [self.prompt_to_repeat])
        return bool(found) and not any(map(str.isalnum, reply[: found[0].start]))


class EndPhrase(Instruction):
    end_phrase: Phrase

    def is_followed(self, reply: str, language: Language) -> bool:
        ending, phrase = (_comparable(text.strip().strip(_QUOTES)) for text in (reply, self.end_phrase))
        return ending.endswith(phrase) or (phrase[-1:].isalnum() and ending.endswith(f"{phrase}."))


def _comparable(text: str) -> str:
    return "".join(text.lower().replace("’", "'").split())


class Quotation(Instruction):
    def is_followed(self, reply: str, language: Language) -> bool:
        text = reply.strip()
        return len(text) > 1 and text[0] in '"“' and text[-1] in '"”'
