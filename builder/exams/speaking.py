"""Exam questions as speech, and the ones that speech would change."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from kspeech.audio.render import Renderer, Script, render_all, with_clip
from kspeech.bench import sample_items
from kspeech.progress import tracked
from kspeech.records import Item
from kspeech.sources.source import Source
from kspeech.spoken import sound_alike, spoken_form

SPOKEN_FORM, CHECK = "spoken form", "check"

_ONLY_IN_WRITING = {
    "it asks about spelling or writing": re.compile(
        r"맞춤법|어문 ?규[정범]|띄어 ?쓰|표기(?!능)|철자|문장 ?부호|한자로|획순"
    ),
    "it asks how written words are pronounced": re.compile(r"발음(?! ?기관)|[가-힣]\[[가-힣ː]+\]"),
    "it refers to underlined, bold or bracketed text": re.compile(r"밑줄|괄호(?:로|\s?친)|굵은 글씨|<u>"),
    "it has old Hangul or private-use characters": re.compile("[\u1100-\u11ff\ua960-\ua97f\ud7b0-\uf8ff]"),
}


def why_unspeakable(item: Item) -> tuple[str, str] | None:
    """The reason, and the words that show it. No reviewer sees an exam, so a doubtful reading is a reason too."""
    text = item.transcript or ""
    for reason, pattern in _ONLY_IN_WRITING.items():
        if match := pattern.search(text):
            return reason, match[0]
    if alike := sound_alike(_options_heard(item), "ko"):
        return "two options sound alike", " / ".join(alike[0])
    if flags := spoken_form(text, "ko").flags:
        return "part of it has no certain reading", flags[0]
    return None


def _options_heard(item: Item) -> Sequence[str]:
    return () if item.prompt else item.choices


def speakable_sample(items: Sequence[Item], exam: Source, limit: int | None, seed: int) -> list[Item]:
    """The seeded sample, in which each item that cannot be spoken gives its place to the next."""
    pools: dict[str, dict[str, Item]] = defaultdict(dict)
    for item in items:
        pools[item.task][item.id] = item
    fit: set[str] = set()
    for pool in tracked(pools.values(), "Choosing what can be spoken", len(pools)):
        while fresh := [item for item in sample_items(pool.values(), limit, seed) if item.id not in fit]:
            for item in fresh:
                known = item.skip or exam.unspeakable.get(item.id)
                if found := (known, "") if known else why_unspeakable(item):
                    exam.leave_out(pool.pop(item.id).id, SPOKEN_FORM, *found)
                else:
                    fit.add(item.id)
    return [item for item in items if item.id in fit]


def with_speech(items: Sequence[Item], renderer: Renderer, exam: Source, folder: Path) -> list[Item]:
    """The items whose clip was heard to say its text."""
    scripts = {item.id: Script(item.transcript or "", "ko", options=_options_heard(item)) for item in items}
    rendered = render_all(renderer, scripts)
    for name, failure in rendered.failed.items():
        exam.failed.append(f"{name}: {failure}")
        exam.leave_out(name, "render", "the voice made no clip", str(failure))
    for name in rendered.rejected:
        exam.leave_out(name, CHECK, "the clip failed its check", "; ".join(rendered.reasons(name)))
    return [with_clip(item, rendered.passed[item.id], folder) for item in items if item.id in rendered.passed]
