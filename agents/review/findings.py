"""What gates, checks and the desk say, in the reviewer's language.

Findings are stored in English, which the agents read too, so they are translated only when they are shown.
"""

import re
from functools import cache, lru_cache
from pathlib import Path

from kspeech.agents.drafts import SEPARATOR
from kspeech.records import Language
from kspeech.settings import read_yaml

KOREAN_FILE = Path(__file__).with_name("findings_ko.yaml")
_LONGEST_FINDING = 600


def finding_in(language: Language, text: str) -> str:
    """Text that is no known finding, such as a model's own words, stays as it is."""
    return _in_korean(text) if language == "ko" and len(text) <= _LONGEST_FINDING else text


@lru_cache(maxsize=1024)
def _in_korean(text: str) -> str:
    parts = text.split(SEPARATOR)
    if len(parts) > 1 and all(_in_korean(part) != part for part in parts):
        return SEPARATOR.join(map(_in_korean, parts))
    for ending, pattern, korean in _sentences():
        if text.endswith(ending) and (match := pattern.fullmatch(text)):
            return korean.format(*map(_in_korean, match.groups()))
    return text


@cache
def _sentences() -> list[tuple[str, re.Pattern[str], str]]:
    keys = ((english.split("{}"), korean) for english, korean in read_yaml(KOREAN_FILE).items())
    return [(fixed[-1], re.compile("(.*?)".join(map(re.escape, fixed)), re.DOTALL), korean) for fixed, korean in keys]
