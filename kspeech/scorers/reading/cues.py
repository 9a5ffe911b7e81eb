"""What the words around a mention say about it: that it is the answer, is ruled out, is only supposed, and so on."""

import re
from enum import Flag, auto
from functools import lru_cache

from kspeech.text.replies import MARKED, either

NEIGHBOUR = "§"
"""Stands for the mention before or after, at the edge of a context."""


class Role(Flag):
    NONE = 0
    STATED = auto()
    """Called the answer."""
    FINAL = auto()
    """Called the last word: boxed, corrected or drawn as a conclusion."""
    CALLED_TRUE = auto()
    CALLED_FALSE = auto()
    RULED_OUT = auto()
    SUPPOSED = auto()
    CONDITIONAL = auto()
    """Said in brackets or of another case: "if it were red, the answer would be A"."""
    ASIDE = auto()
    """Conceded in passing: "although A is..."."""
    ALSO = auto()
    PREDICATE = auto()
    """Something is said to be it: "the fruit is A"."""
    ALONE = auto()
    """A sentence or line by itself."""
    CLOSED = auto()
    """Nothing of its clause follows it."""


_OPEN = rf"""[\s:=\-–—>→"'(\[「『<#.…✅{MARKED}]*"""
_SHUT = r"""[ "')\]」』>]*"""
_SURELY = (
    r"(?:(?:\w+ly|also|therefore|thus|then|most|indeed|still|of course|just|the|an?|that|option|choice|letter|number"
    r"|about|around|바로|아마도?|당연히|분명히?|확실히|역시|결국|명백히|보기|선택지|옵션|약),? )"
)
_IS = r"(?:is|are|'s|(?:would|should|must|will|has to|seems to|appears to|is likely to|'d) be|remains)"
_ANSWER = (
    r"(?:answers?|(?:correct|right|best|final|my|closest|appropriate|likely) "
    r"(?:option|choice|letter|label|one|guess|pick)s?)"
)
_GLOSS = r"""(?: ?\([^()\n]{1,20}\)| ?/ ?\w{1,8}| 번호| (?:choice|option|letter))?["'\]>]?"""
_COPULA = (
    r"(?:입니다|이?에요|예요|이?요|이?다|이?야|이?죠|이?지요?|이?네요|이?군요|임|이?겠(?:습니다|네요|죠|다|어요)"
    r"|[이가] 됩니다"
    r"|[이가] 된다|(?:인 ?[것거] ?| )?같(?:습니다|아요|다|아|네요)|일 ?(?:것입니다|겁니다|거예요|것 같[가-힣]+)"
    r"|인 듯[가-힣 ]{0,5}"
    r"|(?:인 것)?으?로 (?:보|들|판단|추정|생각|예상)[가-힣]+|이?라고 (?:생각|판단|봅|할 수 있|볼 수 있)[가-힣]*)"
)
_CLAUSE_EDGE = r"[.,!?;…—\n-] ?"
_CORRECTION = (
    rf"(?:{_CLAUSE_EDGE}(?:actually|wait|sorry|no ?[,—-]|아니(?:다|네요)?(?![가-힣])|아닙니다"
    rf"|(?:사실은|실제로는)(?= \Z))"
    rf"|it(?:'s| is) actually)"
    r"|\b(?:but wait|no wait|oh wait|i mean|i meant|correction|oops|second thought|on reflection|scratch that|make that"
    r"|my mistake|i was wrong|reconsider\w*|rethink\w*|re-?check\w*|double-check|(?:listening|looking|thinking) again"
    r"|hold on)\b|(?<![가-힣])(?:아차|앗|잠깐만?요?|잠시만요?|아 아니)(?= ?[,.!…—])|정정"
    r"|다시 (?:생각|보|들어|확인|계산)"
    r"|죄송|착각했|수정하"
)
CORRECTION = either(_CORRECTION)

_HEADING = (
    rf"(?:^|\n)[^\w\n{NEIGHBOUR}]{{0,8}}(?:(?:the |my |final |correct ){{0,3}}answers?|(?:최종 ?)?(?:정?답|답변))"
)
_ANSWER_IS = (
    rf"\b{_ANSWER}(?: (?:here|to|for|in|based on|from|among|of)\b[^.!?\n{NEIGHBOUR}]{{0,60}}?)?{_GLOSS},? ?"
    rf"(?:{_SURELY}{{0,2}}{_IS}\b|[:=\-–—→])|(?:정답|해답|答案|(?<![가-힣])답변?){_GLOSS}(?:은|는|是| ?[:=\-→])"
    rf"|{_HEADING}{_GLOSS}(?:\n|[\]>])"
)
_FULL_STOP = r"(?-i:(?<!\b[A-Z])(?<!\b[DJMS][rst])(?<!Mrs))\. "
_ANNOUNCED = either(
    rf"(?:{_ANSWER_IS}|{MARKED})(?:[^\n]{{0,20}}:\n|[\s:]*)(?P<answer>(?:(?!{_FULL_STOP})[^\n]){{1,200}})"
)
_LEAD_IN = rf"(?:{_OPEN}{_SURELY}){{0,3}}{_OPEN}\Z"
_STATED_BEFORE = either(
    rf"(?:{_ANSWER_IS}|{MARKED}|(?:정답|(?<![가-힣])답)(?:[이 (]|으로는)"
    r"|\n(?:ans(?:wer)?\b|(?:conclusion|choice|selection):)"
    r"|(?<![가-힣])(?:결론|선택)(?:은| ?[:\n])|change (?:my answer|that|it) to"
    r"|(?:가장|제일) (?:적절한|적합한|알맞은|옳은|올바른|타당한|정확한) (?:것|보기|선택지)[은는]"
    r"|\b(?:i|we)(?:'d|'ll|'m| would| will| am)?(?: \w+ly| going to| have to)? "
    rf"(?:choose|chose|pick|select|say|answer|guess|go(?:ing)? (?:with|for)|vote for|lean towards?)(?: it's| it is)?\b"
    rf"){_LEAD_IN}"
)
_STATED_AFTER = either(
    rf"{_SHUT},? ?{_SURELY}{{0,2}}{_IS} {_SURELY}{{0,3}}(?:only )?{_ANSWER}\b",
    rf"{_SHUT}(?:[이가은는도] ?|만이 )?{_SURELY}?(?:(?:가장 )?(?:적절한|알맞은|올바른) )?정?답"
    rf"(?:입|이(?! ?아[니닙닌님])|임|으로|{_SHUT}(?:\.|\n))",
    rf"{_SHUT}(?:(?:[을를] (?:선택|택)|으?로 (?:선택|택|정정|답)?)(?:하겠|합니|한다|했|할게|할래|해야)"
    r"|(?:[을를]|으?로) (?:고르겠|고릅|골랐|고를[게래]|바꾸겠|바꿉))"
    r"(?![가-힣]*(?:지만|는데))",
    r" ?(?:[(\[:\-–—←] ?)+(?:correct |the )?(?:answer|정답)(?: ?[)\]]|\n)",
)
_TRUE_BEFORE = either(
    rf"(?:(?<![가-힣])(?:옳은|맞는|올바른|알맞은|적절한) (?:것|보기|선택지|문장)[은는]{_OPEN}|[✓✔✅] ?)\Z"
)
_TRUE_AFTER = either(
    rf"{_SHUT},? ?{_SURELY}{{0,2}}(?:{_IS}|seems|looks|sounds|has|[:\-–—(→]) ?{_SURELY}{{0,3}}(?:more )?"
    r"(?:correct|right(?! [a-z])|true|accurate|best|better|appropriate)\b",
    rf"{_SHUT} (?:fits|matches)\b",
    rf"{_SHUT}(?:[이가은는도]|만이?| ?[:\-–—(→]) ?(?:가장 |더 |제일 )?"
    r"(?:맞|옳|올바|올바른|적절|적합|알맞|타당|정확|참(?:입|이|\b))(?![가-힣]*(?:지[는도]? ?(?:않|못)|[는은한]지))",
    rf"{_SHUT}(?:[✓✔✅]|\(O\))",
)
_FALSE_AFTER = either(
    rf"{_SHUT},? ?{_SURELY}{{0,2}}(?:{_IS}|was|seems|[:\-–—(→]) ?{_SURELY}{{0,2}}(?:both |all )?"
    r"(?:incorrect|wrong|false|inaccurate|not (?:correct|true|right|accurate))\b(?! (?:answer|option|choice))",
    rf"{_SHUT}(?:[이가은는도]| ?[:\-–—(→]) ?(?:모두 |둘 다 )?"
    r"(?:틀[리렸립린]|틀림(?!없)|거짓|잘못|부적절|(?:맞|옳|올바르|적절하|알맞)지[는도]? ?않)",
    rf"{_SHUT}(?:[✗✘❌]|\(X\))",
)
_THE_FALSE_ONE = (
    r"\bthe (?:\w+ ){0,2}(?:incorrect|wrong|false|inaccurate) (?:statement|description|claim)\b"
    r"|(?:틀린|잘못된|(?:옳|맞|적절하)지 않은) (?:설명|내용|진술)"
)
SEEKS_THE_FALSE = either(_THE_FALSE_ONE, r"\basks (?:which|for)[^.\n]{0,150}\b(?:incorrect|false|not)\b")
"""The reply shows that its question asks which statement is wrong."""
_FALSE_BEFORE = either(rf"(?:{_THE_FALSE_ONE}|(?:틀린|(?:옳|맞|적절하)지 않은) 것)(?: is|은){_LEAD_IN}")
_NEGATION = r"(?:\b(?:not|never|cannot|neither|nor)\b|n't\b)"
_DENIED = (
    rf"{_NEGATION}(?! (?:only|just|sure|certain))(?: (?:think|believe|say)(?: that)? (?:\w+ ){{0,2}}\w+(?:'s| is))?"
    rf"(?: (?!is\b|are\b|but\b|so\b|because\b|and\b|was\b|since\b)[a-z]+){{0,3}} {_OPEN}\Z"
)
_OUT_BEFORE = either(
    _DENIED,
    r"\b(?:rather than|instead of|other than|unlike|except|as opposed to|rul(?:es?|ed|ing) out|eliminat\w+|exclud\w+"
    rf"|(?:wrong|incorrect|other|(?:second|next).best) (?:answer|option|choice)s?(?: is| are)?|than)"
    rf" ?{_SURELY}{{0,2}}{_OPEN}\Z",
    rf"(?:오답[은는:]{_OPEN}|[✗✘❌] ?)\Z",
)
_IS_NOT = "아(?:니(?!면)|닙니다|닌(?!가)|님|냐|녜)"
_DENIED_AFTER = rf"{_SHUT}(?:[이가은는도]|이?라고[는도]?|일)? ?(?:(?:정답|답)[이은] |절대 )?(?:{_IS_NOT}|말고|대신)"
_OUT_AFTER = either(
    _DENIED_AFTER,
    rf"{_SHUT},? ?(?:[:\-–—] ?)?(?:is|are|was|does|do|did|can|could|would|should|wo|has|seems)"
    rf"(?: \w+ly| also)? ?(?:not\b|n?'t\b|out\b|(?:be )?(?:ruled out|eliminated|excluded)|unlikely|impossible"
    rf"|irrelevant)",
    rf"{_SHUT},? ?(?:is|are) (?:\w+ )?(?:incorrect|wrong)\b|{_SHUT}(?:\?|:| [\-–—]) ?"
    rf"(?:no|nope|아니요|아닙니다)[.,!\n]",
    rf"{_SHUT}(?:[이가은는도을를]| ?[:\-–—(])? ?(?:모두 |둘 다 )?(?:오답|제외|배제|탈락)|{_SHUT}보다",
    rf"{_SHUT}(?:[이가은는도일을를의]|(?:으?로|[과와]|에)[는도]?|처럼|이?라고[는도]?| 같지[는도]?) "
    rf"(?:[가-힣]+(?<![고서며데만]) ){{0,3}}"
    rf"[가-힣]*(?:않(?!을까|나요)|(?<!틀림)(?<!밖에 )없|{_IS_NOT}|어렵|어려)",
    rf" [가-힣]+[이가은는] {_IS_NOT}",
)
DENIED_BEFORE = either(rf"(?:{_NEGATION}(?: be)?|\brather than|\binstead of)(?: in| the| an?)* {_OPEN}\Z")
DENIED_AFTER = either(_DENIED_AFTER, rf"{_SHUT} (?:is not|isn't) (?:the answer|correct|right)")

_CLAUSE_START = re.compile(r".*(?:[.!?;]\s|\n|\bbut\b|\bhowever\b|\bso\b|지만|는데|그러나)", re.DOTALL | re.IGNORECASE)
_SUPPOSED_BEFORE = either(
    r"\b(?:if|whether|suppose|supposing|assum(?:e|ing)|unless)\b[^,]*\Z",
    r"\b(?:at first|initially|originally|first thought|tempt\w+ to|going to say|(?:one|you|some|people|many) "
    r"(?:might|may|could|would))\b[^,]*,?[^,]*\Z",
    r"(?:can(?:no|')t|unable to|impossible to|hard to) (?:tell|determine|decide|say|know|choose|hear)",
    r"\b(?:for example|e\.g\.|such as)",
    rf"(?:^(?:out )?of|\b(?:among|between|(?:options|choices)(?: given)?(?: are|:)))"
    rf"(?: the| options| choices)*{_OPEN}\Z",
    r"처음에|처음엔|얼핏|언뜻|만약|예를 들|\(예:",
)
_SUPPOSED_AFTER = either(
    rf"{_SHUT}(?:[이가] 정답)?(?:이?라면|이면|이?라고 가정|인지|일지|일까|인가|이려면)",
    rf"{_SHUT}(?:이?라고 생각|처럼|으?로 보|일 수|인 줄|인 것 같|도 그럴듯| 같)[가-힣 ]{{0,10}}(?:지만|는데|으나)",
    rf"{_SHUT} (?:seems|looks|sounds|is tempting|might|may|could)\b[^.!?\n]{{0,40}}\bbut\b",
    rf"{_SHUT} ?(?:중(?:에서?)?는?|가운데)(?![가-힣])",
    rf"{_SHUT} (?:is|be) (?:the )?(?:correct|right|answer)(?: answer)?\?",
)
_CONDITION = either(r"\bif\b|만약|경우|[다라]면 |\((?:정답|answer)[^()]*\Z")
_REQUEST_BEFORE = either(r"\b(?:please(?! note)|(?:could|can|would) you|let me|give me)\b[^,:.!?\n]*\Z")
_REQUEST_AFTER = either(r"[^.!?,\n]{0,20}(?:주(?:세요|시겠|십시오|실)|줘|[보볼](?:겠습니다|게요))")
_ASIDE_BEFORE = either(r"\b(?:although|though|while|whereas|despite)\b[^,]*\Z")
_ASIDE_AFTER = either(r"[^.!?,\n]{0,30}(?:지만|으나|반면|가능성[은이] 낮|, but\b|\bless likely)")
_COPULA_BEFORE = either(rf"(?<!\bso )(?:\b|(?=')){_IS} {_SURELY}{{0,3}}{_OPEN}\Z")
_COPULA_AFTER = either(rf"{_SHUT} ?{_COPULA}")
_ALSO = either(r"\b(?:also|too|as well|equally|so is)\b", rf"{NEIGHBOUR}(?:도|일 수도) ")
_CONCLUDING = either(
    r"(?:^|[.!?,;]\s|\n)(?:therefore|thus|hence|so|consequently|in conclusion|overall|finally|ultimately)\b[^.!?\n]*\Z",
    r"(?:따라서|그러므로|그래서|결론적으로|결국|그러니|종합하면|최종적으로|므로)[^.!?\n]*\Z",
    rf"(?:\bfinal|최종){_OPEN}[^.!?\n]{{0,30}}{_OPEN}\Z|{MARKED}{_OPEN}\Z",
    r"(?:\b(?:leaves(?: us with)?|leaving|(?:correspond(?:s|ing)|closest) to|match(?:es|ing)|result:"
    r"|closest(?: \w+)? is)(?: only)?"
    rf"|(?:남[는은]|(?:가장|제일) [가-힣]{{1,5}}) (?:것|값|보기|선택지)[은는]){_LEAD_IN}",
)
_CORRECTED = either(
    rf"(?:{_CORRECTION})[가-힣]*[ ,.!:…—-]*"
    rf"(?:(?:i think|it's|it is|it should be|that's|that should be|no|보니) ?){{0,2}}"
    rf"{_SURELY}{{0,2}}{_OPEN}\Z"
)
_STARTS = either(
    r"(?:[.!?]\s|\n)(?:(?:well|hmm+|um+|ok(?:ay)?|sure|so|therefore|thus|hence|i think|i believe|it's|it is|that's"
    r"|there (?:is|are)|음+|아|네"
    rf"|따라서|그러므로|제 생각에는|제 생각엔)[,.!]* ){{0,3}}{_SURELY}{{0,2}}[ \"'(\[「#>•*-]*\Z"
)
_CLOSED = either(
    rf"{_SHUT} ?{_COPULA}?{_SHUT}(?:[.!?;:,…(~–—]|\n|- |(?:because|since|as)\b|왜냐|[^\w\s{NEIGHBOUR}+*/^=<>%\\-])"
    r"(?<![.,:](?=\d))",
    r"[)\]] ",
    rf"{_SHUT}(?:이며|이고|인데|으로,|이므로)",
)


_MUSING = either(
    r"\b(?:maybe|perhaps|possibly|might|could|hmm+|okay|guess|the user|or)\b|\?",
    r"(?<![가-힣])(?:[음흠]+\b|어쩌면|혹시|글쎄|사용자[가는]|또는|아니면)|수도 있",
)
_SECOND_THOUGHTS = either(
    _CORRECTION,
    r"\b(?:hmm+|alternatively|let(?: me|'s) (?:check|verify|confirm|make sure|think))\b",
    r"(?<![가-힣])[음흠]+[,.…]|(?:확인|검증|검산|생각)해 ?(?:보[겠자]|볼|봐야|봅시다)",
)
_BUT = either(
    r"[^.!?\n]{0,10}(?:\?|지만|[인은]데|[,.\n] ?(?:but|however|or|unless)\b|[.\n] ?(?:하지만|그런데|그러나|아니면))"
)


def announced(text: str) -> re.Match[str] | None:
    """The `answer` after the last marker, such as "the answer is", "정답 (Answer):", a heading or a box."""
    return max(_ANNOUNCED.finditer(text), key=re.Match.start, default=None)


def is_requested(before: str, after: str) -> bool:
    """The "one" of "please play it one more time" answers nothing."""
    return bool(_REQUEST_BEFORE.search(before) or _REQUEST_AFTER.match(after))


def is_settled(text: str, start: int, end: int) -> bool:
    """Whether a reply that was cut off later meant the answer at this place, and had not begun to doubt it."""
    sentence = re.split(r"[.!?]\s|\n", text[max(start - 100, 0) : start])[-1] + text[start:end]
    return not (_MUSING.search(sentence) or _BUT.match(text, end) or _SECOND_THOUGHTS.search(text, end))


@lru_cache(maxsize=8192)
def role_of(before: str, after: str) -> Role:
    """`before` and `after` run to the neighbouring mentions; a line break stands for the edge of the reply."""
    clause = before[start.end() :] if (start := _CLAUSE_START.match(before)) else before
    closed = bool(_CLOSED.match(after))
    stated = bool(_STATED_BEFORE.search(before))
    corrected = closed and bool(_CORRECTED.search(before))
    findings = {
        Role.STATED: stated or corrected or _STATED_AFTER.match(after),
        Role.FINAL: corrected or _CONCLUDING.search(before),
        Role.CALLED_TRUE: _TRUE_AFTER.match(after) or _TRUE_BEFORE.search(before),
        Role.CALLED_FALSE: _FALSE_AFTER.match(after) or _FALSE_BEFORE.search(before),
        Role.RULED_OUT: _OUT_BEFORE.search(before) or _OUT_AFTER.match(after),
        Role.SUPPOSED: _SUPPOSED_BEFORE.search(clause.rpartition(",")[2] if stated else clause)
        or _SUPPOSED_AFTER.match(after)
        or (not stated and is_requested(clause, after)),
        Role.CONDITIONAL: stated and _CONDITION.search(clause),
        Role.ASIDE: _ASIDE_BEFORE.search(clause) or _ASIDE_AFTER.match(after),
        Role.PREDICATE: closed and (_COPULA_BEFORE.search(before) or _COPULA_AFTER.match(after)),
        Role.ALSO: _ALSO.search(f"{before[-20:].rpartition('.')[2]}{NEIGHBOUR}{after[:20].partition('.')[0]}"),
        Role.ALONE: closed and _STARTS.search(before),
        Role.CLOSED: closed,
    }
    return Role(sum(role.value for role, found in findings.items() if found))
