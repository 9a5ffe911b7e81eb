"""Is the draft Korean, does it ask, and does it keep to one speech level?"""

import re
import unicodedata

from kspeech.scorers.reading.refusal import refuses
from kspeech.spoken import spoken_form
from kspeech.text.korean.hangul import is_syllable
from kspeech.text.korean.politeness import POLITE, speech_levels
from kspeech.text.sentences import sentences

_CODE = re.compile(
    r"```.*?(?:```|\Z)|`[^`\n]{1,300}`|(?:https?://|www\.)[!-~]+|(?<![\w.])[\w.]{1,64}@[!-~]+", re.DOTALL
)
_LOOKS_LIKE_CODE = re.compile(r"[{};=]|\w\(|</?\w+>|\w_\w")
_QUOTED = re.compile(r"""["“'‘「<\[]([A-Za-z][A-Za-z'-]*(?: [A-Za-z'-]+)?)[.,!?]?["”'’」>\]]""")
_QUOTED_SENTENCE = re.compile(r'[?:.]\s+["“][^"“”\n]{12,400}["”]')
_LATIN_WORD = re.compile(r"(?<![A-Za-z\d])[A-Za-z]{2,}(?![A-Za-z\d])")
_SYMBOLS = re.compile("[kcmn]m|[km]g|ml|mol|kcal|mph|[rp]pm|ft|lbs?|oz|sin|cos|tan|log|ln|d[xyt]|vs", re.IGNORECASE)
# Korean programmers write these as they are. A lower-case name cannot otherwise be told from a word left in English.
_SOFTWARE_NAMES = (
    "pandas numpy scipy matplotlib seaborn sklearn scikit pytorch tensorflow keras jupyter pip conda npm yarn webpack "
    "git grep sed awk bash zsh vim emacs tmux ssh curl wget sudo cron nginx docker kubectl ffmpeg gcc cmake regex "
    "json yaml csv html css sql sqlite mysql redis django jquery pytest"
)
_SOFTWARE = frozenset(_SOFTWARE_NAMES.split())

_QUESTION_END = re.compile(r"\?|(?:[니을할일될볼]까요?|[나가]요|[는은인한]가|[는인]지요?|느냐|뭐[예에]요)\W*$")
_REQUEST_END = re.compile(
    r"(?:[세셔]요|시오|줘요?|[주줄]래요?|[해여어아와거]라|[써해]\s?봐요?|바랍니다|바라요|부탁\S*|\s것|시다|하자"
    r"|싶(?:습니다|어요?|다|은데요?)|필요\S*|궁금\S*|야\s?(?:합니다|해요|한다)|좋겠\S+|원(?:합니다|해요))\W*$"
)
_ENGLISH_REQUEST = re.compile(
    r"(?:please )?(?:wh(?:at|o|om|ose|ich|en|ere|y)|how|can|could|is|are|does|write|give|tell|explain|describe|list"
    r"|name|create|make|provide|suggest|generate|help|show|rewrite|summari[sz]e|find|design|develop|compose|draft"
    r"|compare|classify|identify|calculate|convert|translate|recommend|come up|plan|teach|build)\b",
    re.IGNORECASE,
)
_OPEN_QUESTION = re.compile(
    r"무[엇얼슨]|뭐|뭔|뭘|누[구가]|누굴|어디|어딘|언제|어느|어떤|어떠|어떻|어땠|어째|몇|며칠|얼마|왜|아니면|[은는이가]\s?\?|[가나]요?,"
)
_TRANSLATING = re.compile("한국어로|한글로|번역해")
_OWN_VOICE = re.compile(
    r"^\W*(?:번역|한국어|질문|답변?|정답|translation|korean)\s*:|다음과 같이 번역|번역하면 다음", re.I
)


def not_korean(text: str, source: str) -> str | None:
    """Latin letters may stay in code, acronyms, a quoted word, and names that the voice knows how to read."""
    foreign = [letter for letter in dict.fromkeys(text) if letter not in source and _of_another_script(letter)]
    if foreign:
        return f"Write {''.join(foreign[:10])} in Hangul."
    prose = _without_code(text, source)
    prose = _QUOTED.sub(lambda quoted: "" if _is_quoted_in(source, quoted[1]) else quoted[0], prose)
    if left := [word for word in dict.fromkeys(_LATIN_WORD.findall(prose)) if not _may_stay(word, source)]:
        return f"Write these in Hangul: {', '.join(left[:8])}."
    return None


def lacks_hangul(text: str) -> str | None:
    return None if any(map(is_syllable, text)) else "Write it in Korean."


def does_not_ask(text: str, source: str, *, must_ask: bool) -> str | None:
    """`must_ask` is false for open-ended items, whose source may be a plain statement."""
    own, theirs = sentences(text), sentences(source)
    if must_ask or "?" in source or any(_ENGLISH_REQUEST.match(sentence) for sentence in theirs):
        if not any(map(asks, own)) and not _asks_before_a_colon(text):
            return "This is a statement. Ask the question, or make the request, and do not answer it."
        ends_on_its_question = bool(theirs) and (theirs[-1].endswith("?") or len(theirs) == 1)
        if ends_on_its_question and len(own) > len(theirs) and not asks(own[-1]) and _goes_on_after_asking(own, source):
            return "Something follows the question. Do not answer it or add to it."
    adds_translating = _TRANSLATING.search(text) and not re.search("korea|translat", source, re.IGNORECASE)
    if adds_translating or (_OWN_VOICE.search(text) and ":" not in source):
        return "Give the question alone, with no heading or remark."
    return None


def asks_for_yes_or_no(text: str) -> str | None:
    """For an item whose answer is a name or an option. Such a question usually has a guess at the answer in it."""
    asking = [sentence for sentence in sentences(text) if asks(sentence)]
    if asking and not any(
        _OPEN_QUESTION.search(sentence) or _REQUEST_END.search(sentence[-24:]) for sentence in asking
    ):
        return "This can be answered with yes or no. Ask with 무엇, 누구, 어디, 언제, 어느 or 몇."
    return None


def asks(sentence: str) -> bool:
    ending = re.sub(r"\([^()]*\)\W*$", "", sentence[-120:])[-24:]
    return bool(_QUESTION_END.search(ending) or _REQUEST_END.search(ending))


def declines(text: str, source: str) -> str | None:
    if refuses(text) and not refuses(source) and not re.search(r"\b(?:sorry|can't|cannot|unable)\b", source, re.I):
        return "This refuses the request. Translating a test item is not doing what it asks: translate it."
    return None


def wrong_length(text: str, source: str) -> str | None:
    """Korean takes about half as many characters as English. Far outside that, something was added or lost."""
    own, theirs = (len("".join(_CODE.sub("", part).split())) for part in (text, source))
    if own > theirs + 15:
        return "It is much longer than the English. Add nothing, and do not answer."
    if own < 0.24 * theirs - 4:
        return "It is much shorter than the English. Leave nothing out."
    return None


def lost_sentences(text: str, source: str) -> str | None:
    """Korean often joins two sentences, but seldom three, and it keeps a quoted sentence apart."""
    own, theirs = len(sentences(text)), len(sentences(source))
    if 3 * own <= theirs:
        return f"The English has {theirs} sentences. Keep what each of them says."
    if own < theirs and _QUOTED_SENTENCE.search(source) and not re.search("[\"“'‘「:]", text):
        return "Keep the quoted sentence, in quotation marks, and the question about it."
    return None


def mixed_politeness(text: str) -> str | None:
    """하십시오체 and 해요체 mix in ordinary polite speech; neither mixes with 해체 or the plain style."""
    addressed = text if ":" not in text else re.sub(r"(?<=[요오다까]):.*", ".", text, flags=re.DOTALL)
    if len({level in POLITE for level in speech_levels(addressed)}) > 1:
        return "Polite and plain endings are mixed. End every sentence politely."
    return None


def _goes_on_after_asking(own: list[str], source: str) -> bool:
    """A request is often split into itself and its conditions; a question has nothing after it."""
    return source.rstrip().endswith("?") or (len(source) < 100 and ":" not in source and any(map(asks, own)))


def _asks_before_a_colon(text: str) -> bool:
    return any(map(asks, re.split(r"[:,]|\s[-–]\s", text)[:-1]))


def _of_another_script(letter: str) -> bool:
    return letter == "\ufffd" or (
        letter.isalpha() and not unicodedata.name(letter, "").startswith(("HANGUL", "LATIN", "GREEK", "MICRO"))
    )


def _without_code(text: str, source: str) -> str:
    code = {line.strip() for line in source.splitlines() if _LOOKS_LIKE_CODE.search(line)}
    lines = (line for line in _CODE.sub("", text).splitlines() if line.strip() not in code or line.strip() == source)
    kept = set(re.findall(r"[!-~]+", source))
    return re.sub(
        r"[!-~]+",
        lambda run: "" if run[0] in kept and re.search(r"\w[._/(=]\w|\w\(\)|^[#@.]\w", run[0]) else run[0],
        "\n".join(lines),
    )


def _is_quoted_in(source: str, words: str) -> bool:
    return any(quoted[1].lower() == words.lower() for quoted in _QUOTED.finditer(source))


def _may_stay(word: str, source: str) -> bool:
    if _SYMBOLS.fullmatch(word) or (word.isupper() and len(word) <= 5):
        return True
    if word in _SOFTWARE:
        return word in source
    if word.islower() or word.lower() not in source.lower():
        return False
    return not word.istitle() or not (_ENGLISH_REQUEST.match(word) or spoken_form(word, "ko").flags)
