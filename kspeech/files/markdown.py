"""Markdown in which users' and models' text stays text."""

import re
from collections.abc import Iterable, Sequence

_MARKUP = re.compile(r"[\\`*\[\]<>|&~$#]|(?<![^\W_])_|_(?![^\W_])")


def markdown_text(text: object) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(str(text).split()))


def markdown_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return markdown_grid(headings, (map(markdown_text, row) for row in rows), [False] * len(headings))


def markdown_grid(headings: Sequence[str], rows: Iterable[Iterable[str]], flush_right: Sequence[bool]) -> str:
    """A table whose cells are Markdown already."""
    lines = [map(markdown_text, headings), ["--:" if right else "---" for right in flush_right], *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
