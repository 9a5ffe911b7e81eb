"""Is the speaker a woman or a man?"""

from collections.abc import Iterator
from typing import get_args

from kspeech.builder.kmmau.question import Exhausted, Question, Round, TaskInput, in_each_language
from kspeech.builder.kmmau.sampling import one_of_each
from kspeech.records import Gender

GENDERS: tuple[Gender, ...] = get_args(Gender)


@in_each_language
def generate(given: TaskInput) -> Iterator[Round]:
    wording = given.wording
    labelled = [each for each in given.utterances if each.gender]
    if not labelled:
        raise Exhausted("the corpus has no gender labels")
    if len({each.gender for each in labelled}) == 1:
        raise Exhausted(f"every labelled speaker is {labelled[0].gender}")
    fit = [each for each in labelled if wording.keeps_secret(each.text)]
    classes = {str(gender): [each for each in fit if each.gender == gender] for gender in GENDERS}
    choices = [wording.options[gender] for gender in GENDERS]
    for utterances in one_of_each(classes, given):
        choices = choices[::-1]
        yield [
            Question([each], wording.prompt, choices, wording.options[gender], gender)
            for gender, each in zip(GENDERS, utterances, strict=True)
        ]
