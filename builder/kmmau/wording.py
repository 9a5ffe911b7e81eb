"""Prompts and options, from `configs/benches/kmmau.yaml`."""

import re
from functools import cache

from pydantic import Field

from kspeech.records import Language
from kspeech.settings import Settings, read_config
from kspeech.spoken import with_spoken_particle


class Wording(Settings):
    """Of one task in one language."""

    prompt: str = ""
    prompts: dict[str, str] = Field(default_factory=dict)
    options: dict[str, str] = Field(default_factory=dict)
    gives_away: str = "(?!)"

    def keeps_secret(self, text: str) -> bool:
        """Whether a clip with this text is free of words that state or suggest an answer."""
        return not re.search(self.gives_away, text, re.IGNORECASE)

    def prompt_about(self, word: str) -> str:
        fitted = re.sub(
            r"\{(\w+/\w+)\}", lambda forms: with_spoken_particle(word, forms[1]).removeprefix(word), self.prompt
        )
        return fitted.format(word=word)


@cache
def wording_of(task: str, language: Language) -> Wording:
    return Wording.model_validate(read_config("benches", "kmmau")["settings"][language][task])
