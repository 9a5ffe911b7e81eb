"""The kinds of argument that IFEval's instructions take."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field, StringConstraints

from kspeech.records import AnyCase, composed

Phrase = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1), AfterValidator(composed)]
Letter = Annotated[Phrase, Field(max_length=1)]
Phrases = Annotated[list[Phrase], Field(min_length=1)]
Count = Annotated[int, Field(ge=0)]
Relation = Annotated[Literal["less than", "at least"], AnyCase]


def compares(count: int, relation: Relation, limit: int) -> bool:
    return count < limit if relation == "less than" else count >= limit
