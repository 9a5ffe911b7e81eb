"""A benchmark file: its keys, and how to find one by name or path. `reading.read_benchmark` gives its items."""

import difflib
import re
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from packaging.licenses import InvalidLicenseExpression, canonicalize_license_expression
from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, ValidationError

from kspeech.bench import Averaging, Licence
from kspeech.errors import BadInput, unknown_name
from kspeech.files import read_text
from kspeech.files.tables import column_name, explain, mistaken_names
from kspeech.records import LANGUAGES, Item, Language, Name
from kspeech.runtime.user_code import code_file
from kspeech.scorers import SCORERS
from kspeech.settings import Settings, bundled_names, config_path, read_config
from kspeech.sources.hub import hub_id
from kspeech.sources.options import ANSWER_FORMS, AnswerForm

PUBLISHED_PREFIX = "published:"
NO_LICENCE = "NOASSERTION"

Step = Literal["draft", "review", "speak", "check"]
StepName = Literal["read", "draft", "speak", "check"]
"""The steps that are code: people do the review."""
BuildOption = Literal[
    "corpus", "english_corpus", "source", "spoken", "chain_of_thought", "labels", "shots", "ocr", "papers"
]

_PUBLISHED_FILE = "published-"
_ALLOWS_SHARING = re.compile(r"(?:CC0|CC-BY(?!.*-ND)|CC-PD|Apache|MIT|BSD|ODC-By|ODbL|PDDL|CDLA|Unlicense)\b.*")


def _spdx_id(name: str) -> str:
    try:
        return name if name == NO_LICENCE else canonicalize_license_expression(name.strip().replace(" ", "-"))
    except InvalidLicenseExpression:
        raise ValueError(
            f"not an SPDX id such as CC-BY-4.0, LicenseRef-NAME for other terms, or {NO_LICENCE}"
        ) from None


def _hub_id_or_path(name: str) -> str:
    try:
        hub_id(name)
    except BadInput as error:
        raise ValueError(str(error).rstrip(".")) from None
    return name


OneOrMore = BeforeValidator(lambda value: value if isinstance(value, list) else [value])
type Columns = str | list[str] | dict[str, str] | None


class _Keys(Settings):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class LeaveOut(_Keys):
    column: str
    matches: re.Pattern[str]
    reason: str


class Task(_Keys):
    """One table of a benchmark, and how its rows become items. docs/benchmarks.md describes each key."""

    data: Annotated[str, AfterValidator(_hub_id_or_path)] | None = None
    files: Annotated[list[str], OneOrMore] = Field(default_factory=list)
    split: str | None = None
    examples: str | None = None
    """The split that holds worked examples."""
    reader: str | None = None
    columns: dict[str, Columns] = Field(default_factory=dict)
    fields: dict[str, Any] = Field(default_factory=dict)
    """The item fields that are written as keys of the task. Text in them is a template."""
    labels: dict[str, str] = Field(default_factory=dict)
    answer_format: Annotated[list[AnswerForm], OneOrMore] = Field(default_factory=lambda: list(ANSWER_FORMS))
    separator: str | None = None
    option_count: int | None = None
    rewrite_options: bool = False
    task_in_id: bool = False
    filter: dict[str, Annotated[list[str | bool], OneOrMore]] = Field(default_factory=dict)
    leave_out: list[LeaveOut] = Field(default_factory=list)
    bad_rows: Literal["stop", "skip", "leave_out"] = "stop"
    version: str = "1"
    licence: Annotated[str, AfterValidator(_spdx_id)] = NO_LICENCE
    source: str = ""
    """What items and the manifest call the data. By default its hub id, or else the benchmark's name."""
    credit: str = ""
    path: Path | None = None
    place: int = 0
    """With `path`, where it is written."""

    @property
    def name(self) -> str | None:
        """None where each row says which task it belongs to."""
        name = None if self.columns.get("task") else self.fields.get("task")
        return None if name is None or "{" in str(name) else str(name)

    @property
    def language(self) -> str | None:
        return str(self.fields["language"]).lower() if "language" in self.fields else None

    @property
    def patterns(self) -> list[str]:
        return [pattern.replace("{split}", self.split or "test") for pattern in self.files]

    @property
    def terms(self) -> Licence:
        """Text and audio may be shared only under a licence that is known to allow passing on an adaptation."""
        shared = bool(_ALLOWS_SHARING.fullmatch(self.licence))
        name = "none stated" if self.licence == NO_LICENCE else self.licence
        return Licence(source=self.source, name=name, credit=self.credit, share_audio=shared, share_text=shared)

    def error(self, problem: str, *keys: str | int) -> BadInput:
        return error_at(self.path, problem, ("tasks", self.place, *keys), keys) if self.path else BadInput(problem)


class Benchmark(_Keys):
    name: Annotated[Name, Field(pattern=r"^[^./\\][^/\\]*$")]
    """It names a folder, so it has no slash."""
    title: str = ""
    tasks: list[Task] = Field(default_factory=list)
    steps: list[Step] = Field(default_factory=list)
    """What a build does after reading. Without any, `eval` runs the file as it is."""
    step_code: dict[StepName, str] = Field(default_factory=dict)
    """Functions that take the place of the usual steps in `builder/pipeline.py`."""
    build_options: list[BuildOption] = Field(default_factory=list)
    """Those of `kspeech build` that only some benchmarks take. Readers find them in the `ReadOptions`."""
    loader: str | None = None
    """Reads the whole benchmark in place of `reading.read_tasks`, with the same arguments."""
    averaging: list[Averaging] = Field(default_factory=list)
    shots: int = Field(0, ge=0)
    request_answer_form: bool = False
    size: dict[Language, int] = Field(default_factory=dict)
    """The number of items, as its makers give it."""
    settings: dict[str, Any] = Field(default_factory=dict)
    """For the loader and the steps."""
    path: Path

    @property
    def languages(self) -> list[str]:
        named = {*self.size, *(task.language for task in self.tasks)}
        return [language for language in LANGUAGES if language in named] or list(LANGUAGES)

    @property
    def repos(self) -> set[str]:
        return {hub.repo for task in self.tasks if (hub := hub_id(task.data))}

    @property
    def averagings(self) -> list[Averaging]:
        """Each for one language, with the names of its tasks where the file has them."""
        return [
            each.model_copy(update={"language": language, "tasks": each.tasks or self.task_names(language)})
            for each in self.averaging
            for language in ([each.language] if each.language else LANGUAGES)
        ]

    def task_names(self, language: Language | None = None) -> list[str]:
        tasks = (task for task in self.tasks if not language or task.language in (language, None))
        return list(dict.fromkeys(task.name for task in tasks if task.name))

    def check_options(self, given: Iterable[str]) -> None:
        """Refuse a build option, named as in `BuildOption`, that this benchmark has no use for."""
        for option in (option for option in given if option not in self.build_options):
            others = ", ".join(each.name for each in bundled_benchmarks().values() if option in each.build_options)
            flag, *own = (f"--{name.replace('_', '-')}" for name in (option, *self.build_options))
            raise BadInput(f"{flag} is only for {others}. The options of {self.name} are: {', '.join(own) or 'none'}.")


_BENCHMARK_KEYS = Benchmark.model_fields.keys() - {"path"}
_TASK_KEYS = Task.model_fields.keys() - {"fields", "path", "place"}


def is_benchmark_file(name: str | Path) -> bool:
    return Path(name).suffix.lower() in (".yaml", ".yml")


def bundled_benchmark_names() -> list[str]:
    return [name.replace(_PUBLISHED_FILE, PUBLISHED_PREFIX) for name in bundled_names("benches")]


def bundled_benchmarks() -> dict[str, Benchmark]:
    return {name: _bundled(name) for name in bundled_benchmark_names()}


def find_benchmark(name: str | Path) -> Benchmark:
    """A YAML file, or a bundled benchmark by its name, such as `click` or `published:kmmau`."""
    if is_benchmark_file(name):
        return _read(Path(name).expanduser())
    if str(name).lower() not in bundled_benchmark_names():
        raise unknown_name("benchmark", str(name), bundled_benchmark_names())
    return _bundled(str(name).lower())


def did_you_mean(name: str, known: Collection[str]) -> str:
    close = [*mistaken_names([column_name(name)], known).values(), *difflib.get_close_matches(name.lower(), known)]
    return f" Did you mean `{close[0]}`?" if close else ""


@cache
def _bundled(name: str) -> Benchmark:
    return _read(config_path("benches", name.replace(PUBLISHED_PREFIX, _PUBLISHED_FILE)))


def _read(path: Path) -> Benchmark:
    """A task's key that stands at the top of the file holds for every task."""
    values = read_config("benches", path)
    _check_keys(path, values, {*_BENCHMARK_KEYS, *_TASK_KEYS, *Item.model_fields})
    own = {key: value for key, value in values.items() if key in _BENCHMARK_KEYS}
    shared, listed = {key: value for key, value in values.items() if key not in own}, own.get("tasks", [])
    well_formed = isinstance(listed, list) and all(isinstance(task, dict) for task in listed)
    if not (well_formed and (listed or own.keys() & {"loader", "settings"})):
        raise error_at(path, "`tasks` must be a list, in which each entry starts like `- task: NAME`.", ["tasks"])
    own["tasks"] = [_task(shared | task, path, place, str(own["name"])) for place, task in enumerate(listed)]
    if isinstance(over := own.get("averaging"), str):
        own["averaging"] = [{"name": own["name"], "over": over}]
    return _validated(Benchmark, own | {"path": path})


def _task(values: dict[str, Any], path: Path, place: int, benchmark: str) -> Task:
    _check_keys(path, values, {*_TASK_KEYS, *Item.model_fields}, "tasks", place)
    keys = {key: value for key, value in values.items() if key in _TASK_KEYS}
    fields = {key: value for key, value in values.items() if key not in keys}
    task = _validated(Task, keys | {"fields": fields, "path": path, "place": place}, "tasks", place)
    for field in (field for field in task.columns if field not in Item.model_fields):
        hint = did_you_mean(field, Item.model_fields) or " Each entry is `item field: column`."
        raise task.error(f"`{field}` is not a field of an item.{hint}", "columns", field)
    source = task.source or (hub.repo if (hub := hub_id(task.data)) else benchmark)
    return task.model_copy(update={"source": source, "fields": task.fields | _scorer(task, path.parent)})


def _scorer(task: Task, folder: Path) -> dict[str, str]:
    """Code beside the file is named so that it is found from any folder."""
    name = str(task.fields.get("scorer", ""))
    if ":" in name and (file := code_file(name, folder)) and file.is_file() and file != code_file(name):
        return {"scorer": f"{file}:{name.rpartition(':')[2]}"}
    if name and not {":", "{"} & set(name) and name.lower() not in SCORERS:
        raise task.error(f"there is no scorer `{name}`.{did_you_mean(name, SCORERS)}", "scorer")
    return {}


def _check_keys(path: Path, values: Mapping[Any, Any], known: Collection[str], *above: str | int) -> None:
    for key in (key for key in values if key not in known):
        hint = " It belongs at the top of the file." if key in Benchmark.model_fields else did_you_mean(str(key), known)
        raise error_at(path, f"there is no key `{key}`.{hint}", (*above, key))


def _validated[S: Settings](shape: type[S], values: dict[str, Any], *above: str | int) -> S:
    try:
        return shape.model_validate(values)
    except ValidationError as error:
        keys = error.errors()[0]["loc"]
        raise error_at(values["path"], explain(error), (*above, *keys), keys) from error


def error_at(path: Path, problem: str, *places: Iterable[str | int]) -> BadInput:
    """At the line of whichever of these nested keys is most nearly there."""
    top, found = yaml.compose(read_text(path), yaml.SafeLoader), []
    for keys in map(list, places):
        node, line = top, None
        while keys and isinstance(node, yaml.CollectionNode):
            pairs = enumerate(node.value) if isinstance(node, yaml.SequenceNode) else node.value
            named = {str(getattr(key, "value", key)): (key, inner) for key, inner in pairs}
            if not (match := named.get(str(keys[0]))):
                break
            (key, node), keys = match, keys[1:]
            line = getattr(key, "start_mark", node.start_mark).line + 1
        found.append((line is None, len(keys), line))
    return BadInput(problem, path, min(found)[2])
