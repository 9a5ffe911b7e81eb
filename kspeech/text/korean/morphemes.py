"""Morpheme analysis, by one shared Kiwi."""

from functools import cache
from typing import Any, NamedTuple


class Morpheme(NamedTuple):
    form: str
    tag: str
    """A Sejong part-of-speech tag, as Kiwi extends them."""
    start: int
    end: int


@cache
def kiwi() -> Any:
    """Takes a second or two to load, so ask for it only when there is Korean to analyse."""
    from kiwipiepy import Kiwi

    # The multi-word dictionary would join a title or a name into one morpheme and hide its words.
    return Kiwi(load_multi_dict=False, load_typo_dict=False)


def morphemes(text: str) -> list[Morpheme]:
    return [Morpheme(token.form, token.tag, token.start, token.end) for token in kiwi().tokenize(text)]
