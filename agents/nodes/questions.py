"""KMMAU questions about a passage of speech: drafted by an agent, or suggested for a person to write."""

from dataclasses import dataclass
from typing import Any

from pydantic import Field

from kspeech.agents.agent import Answer, as_data
from kspeech.agents.drafts import Draft, Fields, Kind, as_lines, lines_of
from kspeech.agents.gates import Gate, shape_gate
from kspeech.agents.gates.options import leaks, repeats_options
from kspeech.agents.gates.wording import does_not_ask, lacks_hangul, mixed_politeness, not_korean
from kspeech.agents.nodes import Context, feedback
from kspeech.answers.choice import read_choice
from kspeech.answers.short import find_alias
from kspeech.bench import seeded
from kspeech.korean.hangul import hangul_share
from kspeech.numbers import numbers_in
from kspeech.records import LANGUAGE_NAMES, OPTION_LABELS, Item, Language
from kspeech.sources.options import with_options
from kspeech.spoken import letters_of

OPTIONS = 4
FROM_LABELS = "the corpus's role labels"


@dataclass(frozen=True)
class QuestionTask:
    kind: Kind
    brief: str


TASKS = {
    "fact_extraction": QuestionTask("question", "Ask for one detail that is stated, and is not common knowledge."),
    "topic_summary": QuestionTask("question", "Ask what the clip is mainly about. Each option is a short topic."),
    "general_counting": QuestionTask(
        "written", "Ask how many things of one kind are named, such as places, people or foods. Options are numbers."
    ),
    "role_profession": QuestionTask("written", "Ask for the first speaker's likely role or job. Options are roles."),
}
INSTRUCTION = (
    "You write one multiple-choice question about a clip, from its transcript. The test taker only hears the clip. "
    "Wrong options must be as plausible as the right one to someone who has not heard it. Reply with JSON: "
    '{"span": "the words that support the answer, copied exactly", "question": "...", "answer": "...", '
    '"wrong": ["...", "...", "..."]}. If the clip allows no such question, leave the question empty.'
)
BLIND = (
    "This question is about a clip that you cannot hear. Give your best guess anyway. "
    'Reply with JSON: {"letter": "the option\'s letter"}'
)
_ROLE_QUESTIONS: dict[Language, str] = {
    "ko": "이 음성에서 말하는 사람의 역할이나 직업은 무엇인가요?",
    "en": "What is the role or profession of the speaker in this clip?",
}
_USUAL_ROLES: dict[Language, list[str]] = {
    "ko": ["교사", "의사", "기자", "요리사", "경찰관", "변호사"],
    "en": ["teacher", "doctor", "reporter", "cook", "police officer", "lawyer"],
}


class Question(Answer):
    span: str = ""
    question: str
    answer: str = ""
    wrong: list[str] = Field(default_factory=list)


class Guess(Answer):
    letter: str


def write_question(draft: Draft, context: Context) -> Draft:
    language, role = draft.source_item.language, draft.source.get("role")
    if role and (hangul_share(role) > 0.5) == (language == "ko") and not (draft.comments or draft.failures):
        return _from_label(draft, role)
    polite = ", with a polite ending" if language == "ko" else ""
    system = f"{INSTRUCTION}\n{TASKS[draft.task].brief} Write in {LANGUAGE_NAMES[language]}{polite}."
    user = as_data(**draft.source) + feedback(draft, "span", "question", "choices")
    wrong = {"minItems": OPTIONS - 1, "maxItems": OPTIONS - 1}
    fields: dict[str, Any] = {"span": {}, "question": {}, "answer": {}, "wrong": wrong}
    budget = 400 + 3 * len(draft.source["transcript"])
    reply = context.agent.ask(Question, system, user, max_tokens=budget, fields=fields)
    draft = context.written(draft, _fields(draft, reply))
    if reply.question or draft.comments:
        return draft
    return draft.dropped("draft", "the agent found nothing to ask in the clip")


def probe(draft: Draft, context: Context) -> Draft:
    """Dropped if the model is right without the clip wherever the answer stands; by luck, 1 time in 256."""
    if not draft.passed:
        return draft
    choices = lines_of(draft.fields["choices"])
    letters = {"letter": {"enum": list(OPTION_LABELS[: len(choices)])}}
    for turn in range(len(choices)):
        shown = choices[turn:] + choices[:turn]
        user = with_options(draft.fields["question"], shown)
        guess = context.agent.ask(Guess, BLIND, user, max_tokens=24, fields=letters)
        if read_choice(guess.letter, shown) != shown.index(draft.fields["answers"]):
            return draft
    return draft.dropped("probe", "a model answers it without the clip, in every order of the options")


def _from_label(draft: Draft, role: str) -> Draft:
    """The note `roles` has all those that the corpus names, which make the best wrong options."""
    language = draft.source_item.language
    named = [other for other in draft.notes["roles"] if (hangul_share(other) > 0.5) == (language == "ko")]
    seeded(draft.id).shuffle(named)
    others = dict.fromkeys(other for other in (*named, *_USUAL_ROLES[language]) if role.lower() not in other.lower())
    suggestion = Question(question=_ROLE_QUESTIONS[language], answer=role, wrong=list(others)[: OPTIONS - 1])
    return draft.having(fields=_fields(draft, suggestion), gates=[], drafted_by=FROM_LABELS, model_written=False)


def _fields(draft: Draft, reply: Question) -> Fields:
    """The code places the answer, since models favour some letters."""
    choices = list(reply.wrong)
    choices.insert(seeded(draft.id).randrange(OPTIONS), reply.answer)
    return {
        "question": reply.question,
        "choices": as_lines(choices),
        "answers": as_lines([reply.answer]),
        "span": reply.span,
    }


def question_item(draft: Draft) -> Item:
    """Raises ValueError with what a reviewer has to mend."""
    fields, choices = draft.fields, lines_of(draft.fields["choices"])
    if not fields["question"]:
        raise ValueError("The question is empty.")
    if len(set(choices)) != OPTIONS or len(choices) != OPTIONS:
        raise ValueError(f"Give {OPTIONS} different options, each on a line.")
    if fields["answers"] not in choices:
        raise ValueError("The answer must be the text of one of the options.")
    asked = {"scorer": "choice", "prompt": fields["question"], "choices": choices, "answers": [fields["answers"]]}
    span = {"span": fields["span"]} if fields["span"] else {}
    return Item.model_validate(draft.source_item.model_dump(exclude_defaults=True) | asked | span)


def _in_korean(draft: Draft) -> bool:
    return draft.source_item.language == "ko"


def _not_korean(draft: Draft) -> str | None:
    question, choices = draft.fields["question"], lines_of(draft.fields["choices"])
    return lacks_hangul(question) or not_korean("\n".join([question, *choices]), draft.source["transcript"])


def _not_english(draft: Draft) -> str | None:
    return "Write it in English." if hangul_share(draft.fields["question"]) else None


def _wrong_options(item: Item) -> list[str]:
    return [option for option in item.choices if option not in item.answers]


def _leak(draft: Draft) -> str | None:
    item = question_item(draft)
    return leaks(draft.fields["question"], item.answers, item.language, _wrong_options(item))


def _poor_options(draft: Draft) -> str | None:
    item = question_item(draft)
    if problem := repeats_options(draft.fields["question"], item.choices):
        return problem
    if len(set(map(letters_of, item.choices))) < len(item.choices):
        return "Two options say the same."
    if item.task == "general_counting":
        values = [[number.value for number in numbers_in(option, item.language)] for option in item.choices]
        if not all(len(value) == 1 for value in values) or len({value[0] for value in values}) < len(values):
            return "Each option must be a different number."
    return None


def _unsupported(draft: Draft) -> str | None:
    item = question_item(draft)
    span, answer = draft.fields["span"], item.answers[0]
    if not letters_of(span):
        # A person may ask about what can only be heard.
        return "Copy the words that support the answer." if draft.kind == "question" else None
    if letters_of(span) not in letters_of(draft.source["transcript"]):
        return "The span is not in the transcript. Copy it exactly."
    if item.task != "fact_extraction" or find_alias(span, [answer], item.language):
        return None
    if rival := find_alias(span, _wrong_options(item), item.language):
        return f"The span supports the wrong option {rival}, not the answer."
    stem = 2 if item.language == "ko" else 4
    shared = any(
        letters_of(word)[:stem] in letters_of(span) for word in answer.split() if len(letters_of(word)) >= stem
    )
    values = {number.value for number in numbers_in(span, item.language)}
    stated = [number.value in values for number in numbers_in(answer, item.language)]
    return None if all(stated) and (shared or stated) else "The span does not state the answer."


GATES = [
    shape_gate(question_item),
    Gate("english", _not_english, lambda draft: not _in_korean(draft)),
    Gate("korean", _not_korean, _in_korean),
    Gate(
        "asks",
        lambda draft: does_not_ask(draft.fields["question"], draft.fields["question"], must_ask=True),
        _in_korean,
    ),
    Gate("politeness", lambda draft: mixed_politeness(draft.fields["question"]), _in_korean),
    Gate("options", _poor_options),
    Gate("leak", _leak),
    Gate("span", _unsupported),
]
