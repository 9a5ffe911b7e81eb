"""A bench as a task of Inspect AI. It runs in Inspect's own environment, without kspeech."""

import json
from pathlib import Path

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageUser, ContentAudio, ContentText
from inspect_ai.scorer import match


@task
def clips(bench: str) -> Task:
    def sample(item):
        options = "\n".join(f"{label}. {choice}" for label, choice in zip("ABCD", item["choices"], strict=True))
        clip = ContentAudio(audio=str(Path(bench, item["audio"])), format="wav")
        asked = ChatMessageUser(content=[clip, ContentText(text=f"{item['prompt']}\n{options}")])
        return Sample(id=item["id"], input=[asked], target="ABCD"[item["choices"].index(item["answers"][0])])

    lines = Path(bench, "items.jsonl").read_text(encoding="utf-8").splitlines()
    return Task(dataset=[sample(json.loads(line)) for line in lines], scorer=match())
