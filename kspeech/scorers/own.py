"""A scorer that the user wrote: a function of the item and the reply's text."""

from numbers import Real
from pathlib import Path
from typing import Any

from kspeech.errors import BadInput
from kspeech.records import Item
from kspeech.runtime.cache import file_digest
from kspeech.runtime.user_code import described, load_named
from kspeech.scorers.scorer import LONG, Grade, Scorer, unparsed

_loaded: dict[str, tuple[Any, Path]] = {}


def own_scorer(name: str) -> Scorer:
    def mark(item: Item, text: str, cut_off: bool) -> Grade:
        function, file = _loaded.get(name) or _load(name)
        try:
            result = function(item, text)
        except Exception as error:
            return Grade(None, reason=f"the scorer failed: {described(error, file)}", status="failed")
        if result is None:
            return unparsed(text, cut_off)
        # NumPy's booleans are no Real.
        score = result.score if isinstance(result, Grade) else getattr(result, "item", lambda: result)()
        if not (isinstance(score, Real) and 0 <= float(score) <= 1):
            return Grade(None, reason=f"the scorer gave {score!r:.60}, not a number from 0 to 1", status="failed")
        return result if isinstance(result, Grade) else Grade(float(score))

    return Scorer(mark, budget=LONG, answers=None)


def own_version(name: str) -> str:
    """Loads the function as its file now stands."""
    return file_digest(_load(name)[1])


def _load(name: str) -> tuple[Any, Path]:
    _loaded[name] = load_named(name)
    if not callable(_loaded[name][0]):
        raise BadInput(f"The scorer {name!r} must be a function of an item and a reply.")
    return _loaded[name]
