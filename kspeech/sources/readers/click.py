"""CLIcK: the authors' repository has a file for each category and exam. The hub's one table has no categories."""

from collections.abc import Iterator
from pathlib import Path

from kspeech.files.tables import Row, column_name
from kspeech.sources.data import Data, converted
from kspeech.sources.options import list_of, text_of
from kspeech.sources.source import UniqueIds

_UNCATEGORIZED = "uncategorized"
_NO_CATEGORIES = "This copy of CLIcK has no categories. For them, give --source a clone of its GitHub repository."
_AREAS = {
    **dict.fromkeys(
        ("society", "history", "tradition", "law", "geography", "politics", "economy", "popular"), "culture"
    ),
    **dict.fromkeys(("textual", "grammar", "functional"), "language"),
}


def read(data: Data) -> Iterator[Row]:
    paths = {name: data.data_set.place(name).absolute() for name in data.data_set.matching("*.json")}
    categories = {name: found for name, path in paths.items() if (found := _category_of(path))}
    unique, first = UniqueIds(), dict[str, str]()
    for name in categories or [name for name in data.files if name not in paths or "train" in name or len(paths) == 1]:
        for row in data.rows(("id", "question", "choices", "answer"), ("paragraph", "category"), [name]):
            question, passage, label = (text_of(row.values.get(each)) for each in ("question", "paragraph", "category"))
            task = categories.get(name) or _category_in(label) or _UNCATEGORIZED
            # The same id means different questions in different categories.
            item_id = unique(f"{task}-{text_of(row.values['id'])}")
            prompt, choices = f"{passage}\n\n{question}" if question else "", list_of(row.values["choices"], "|")
            # A question that is there twice stays twice, with one source, so that intervals count it once.
            letters = "".join("".join([prompt, *choices]).split())
            origin = first.setdefault(letters, item_id) if data.request.wants(task) else item_id
            groups = {"area": _AREAS[task]} if task in _AREAS else {}
            yield converted(row, id=item_id, task=task, prompt=prompt, choices=choices, groups=groups, sources=[origin])
            if task == _UNCATEGORIZED:
                data.source.notes.append(_NO_CATEGORIES)


def _category_of(path: Path) -> str | None:
    return _category_in(path.stem) or _category_in(path.parent.name)


def _category_in(label: str) -> str | None:
    first = column_name(label).removeprefix("korean_").partition("_")[0]
    return first if first in _AREAS else None
