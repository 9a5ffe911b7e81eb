"""Repeating a finished build without making its audio again."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from operator import attrgetter
from pathlib import Path

from kspeech.builder.corpora import Corpus, Utterance
from kspeech.builder.kmmau.rules import RuleItems, rule_items
from kspeech.cache import Cache, content_key, file_digest
from kspeech.records import Language, Record
from kspeech.settings import config_path

_labels_of = attrgetter(*(field.name for field in fields(Utterance) if field.name != "location"))
_CHUNK = 1000


class _LastBuild(Record):
    inputs: str
    files: str
    made: RuleItems


def current_rule_items(
    corpora: Mapping[Language, Corpus], tasks: Sequence[str], limit: int, seed: int, out: Path
) -> RuleItems:
    """`rule_items`, unless the last build in `out` had the same inputs and no file of it has changed."""
    rules = [*sorted(Path(__file__).parent.glob("*.py")), config_path("benches", "kmmau")]
    said = {language: _fingerprint(corpus.utterances) for language, corpus in corpora.items()}
    inputs = content_key(list(map(file_digest, rules)), tasks, str(limit), str(seed), said)
    cache, key = Cache("kmmau"), content_key(str(out.resolve()), _LastBuild.model_json_schema())
    if stored := cache.get(key):
        last = _LastBuild.model_validate_json(stored)
        if last.inputs == inputs and last.files == _state_of_files(last.made, out):
            return last.made
    made = rule_items(corpora, tasks, limit, seed, out)
    cache.put(key, _LastBuild(inputs=inputs, files=_state_of_files(made, out), made=made).model_dump_json().encode())
    return made


def _fingerprint(utterances: Sequence[Utterance]) -> list[str]:
    chunks = (utterances[start : start + _CHUNK] for start in range(0, len(utterances), _CHUNK))
    return [content_key([(str(each.location), _labels_of(each)) for each in chunk]) for chunk in chunks]


def _state_of_files(made: RuleItems, out: Path) -> str:
    paths = [*made.files_read, *(out / str(item.audio) for item in made.items)]
    try:
        return content_key([(state.st_size, state.st_mtime_ns, state.st_ctime_ns) for state in map(Path.stat, paths)])
    except OSError:
        return "incomplete"
