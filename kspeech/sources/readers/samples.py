"""The bundled English-Korean twins, which are written task by task and pair by pair."""

from collections.abc import Iterator
from typing import Any

from kspeech.settings import read_yaml
from kspeech.sources.data import Data

_CHOICE_PROMPT = {"en": "Which option answers the question?", "ko": "질문의 답은 무엇입니까?"}


def read(data: Data) -> Iterator[dict[str, Any]]:
    data.source.stated |= {"sample": True, "review": "none"}
    for task in read_yaml(data.path):
        for number, twins in enumerate(task.pop("pairs"), 1):
            pair = f"{task['task']}-{number}"
            for language, fields in twins.items():
                known = {"id": f"{pair}-{language}", "language": language, "pair": pair}
                prompt = _CHOICE_PROMPT[language] if "choices" in fields else None
                yield task | known | {"transcript": fields.pop("say"), "prompt": prompt} | fields
