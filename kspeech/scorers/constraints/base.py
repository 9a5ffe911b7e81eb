"""What every IFEval instruction has: checked arguments, and a test of a reply."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from kspeech.records import AnyCase, Language, composed

Phrase = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1), AfterValidator(composed)]
Phrases = Annotated[list[Phrase], Field(min_length=1)]
Count = Annotated[int, Field(ge=0)]
Relation = Annotated[Literal["less than", "at least"], AnyCase]


class Instruction(BaseModel):
    """The fields of a subclass are the `kwargs` of its constraint."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    def is_followed(self, reply: str, language: Language) -> bool:
        raise NotImplementedError

    def problem_in(self, language: Language) -> str | None:
        """Why no reply in this language could be held to the instruction."""
        return None


def compares(count: int, relation: Relation, limit: int) -> bool:
    return count < limit if relation == "less than" else count >= limit
