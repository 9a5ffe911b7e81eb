"""Items, replies and a scripted judge for the scorers' tests."""

from kspeech.evals.records import Reply
from kspeech.records import Item
from kspeech.text_models import Completion


def row(scorer, reply, *, id="q", language="ko", task="task", cut_off=False, input="audio", **fields):
    item = Item(id=id, language=language, task=task, family="family", scorer=scorer, **fields)
    return item, Reply(bench="bench", input=input, id=id, reply=reply, cut_off=cut_off)


class ScriptedJudge:
    name = identity = "scripted"
    concurrency = 1

    def __init__(self, respond):
        self.respond, self.prompts = respond, []

    def complete(self, chat):
        self.prompts.append(chat.text)
        return Completion(self.respond(chat.text))
