"""Written questions as speech, without the ones that speech would change."""

import re
from collections import defaultdict
from collections.abc import Sequence

from kspeech.bench import sample_items
from kspeech.builder.work import Work
from kspeech.progress import tracked
from kspeech.records import Item
from kspeech.sources.prompts import as_speech
from kspeech.spoken import sound_alike, spoken_form

_STAGE = "spoken form"
_ONLY_IN_WRITING = {
    "it asks about spelling or writing": re.compile(
        r"맞춤법|어문 ?규[정범]|띄어 ?쓰|표기(?!능)|철자|문장 ?부호|한자로|획순"
    ),
    "it asks how written words are pronounced": re.compile(r"발음(?! ?기관)|[가-힣]\[[가-힣ː]+\]"),
    "it refers to underlined, bold or bracketed text": re.compile(r"밑줄|괄호(?:로|\s?친)|굵은 글씨|<u>"),
    "it has old Hangul or private-use characters": re.compile("[\u1100-\u11ff\ua960-\ua97f\ud7b0-\uf8ff]"),
}


def why_unspeakable(item: Item) -> tuple[str, str] | None:
    """The reason, and the words that show it. No reviewer sees these items, so a doubtful reading is a reason too."""
    text = item.transcript or ""
    for reason, pattern in _ONLY_IN_WRITING.items():
        if match := pattern.search(text):
            return reason, match[0]
    if alike := sound_alike(options_heard(item), item.language):
        return "two options sound alike", " / ".join(alike[0])
    if flags := spoken_form(text, item.language).flags:
        return "part of it has no certain reading", flags[0]
    return None


def options_heard(item: Item) -> Sequence[str]:
    return () if item.prompt else item.choices


def speakable_sample(work: Work) -> None:
    """Draw the seeded sample, in which each item that cannot be spoken gives its place to the next."""
    source, request = work.source, work.request
    # What came with a recording or a transcript was meant to be heard.
    written = {item.id for item in source.items if not (item.transcript or item.id in source.media)}
    source.unspeakable |= {
        item.id: "there is no question to speak" for item in work.items if item.id in written and not item.prompt
    }
    pools: dict[str, dict[str, Item]] = defaultdict(dict)
    for item in work.items:
        spoken = as_speech(item, work.benchmark.request_answer_form) if item.id in written else item
        pools[item.task][item.id] = spoken
    fit: dict[str, Item] = {}
    unfit = []
    for pool in tracked(pools.values(), "Choosing what can be spoken", len(pools)):
        while fresh := [
            item for item in sample_items(pool.values(), request.limit, request.seed) if item.id not in fit
        ]:
            for item in fresh:
                known = item.skip or source.unspeakable.get(item.id)
                if found := (known, "") if known else why_unspeakable(item) if item.id in written else None:
                    source.leave_out(item.id, _STAGE, *found, language=item.language)
                    unfit.append(pool.pop(item.id))
                else:
                    fit[item.id] = item
    work.items = [fit[item.id] for item in work.items if item.id in fit]
    work.leave_out_twins_of(unfit, _STAGE)
    if work.benchmark.shots:
        source.notes.append("Spoken questions have no worked examples, so their text form has none either.")
