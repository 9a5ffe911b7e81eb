"""What a reader must know before trusting the figures, found in the items and the replies."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from kspeech.audio.voice_share import TUNED_AGAINST, bundled_shares, own_shares
from kspeech.evals.analysis.catalog import COMPARED, Catalog, speakers_of
from kspeech.evals.analysis.comparison import Comparison
from kspeech.evals.analysis.contrast import family_tasks
from kspeech.evals.analysis.groups import MAX_VALUES, labelled_items
from kspeech.evals.analysis.outcomes import Outcomes, RunOutcomes
from kspeech.evals.statistics.clustering import ASSUMED_CORRELATION
from kspeech.evals.statistics.samples import Flags
from kspeech.records import KOREAN_SPECIFIC, Item, Language

_FEW_SPEAKERS, _FEW_IN_A_CLASS = 10, 5
URGENT = ("flat_replies", "sample")
"""Kinds that make the scores meaningless, rather than qualify them."""
_ENOUGH_REPEATS = 7
_NEARLY_ALL = 0.95
_KMMMU_SUBSETS = ("hard", KOREAN_SPECIFIC)

type _Facts = Mapping[str, str | int | float]
type _Found = tuple[str, _Facts]

_ITEM_FLAWS: dict[str, Callable[[Item], object]] = {
    "synthetic": lambda item: item.rendering,
    "accented": lambda item: item.rendering and item.rendering.accented,
    "failed_check": lambda item: item.check and not item.check.passed,
    "unreviewed": lambda item: item.provenance and item.provenance.model_written and item.provenance.review == "none",
    "bulk_approved": lambda item: item.provenance and item.provenance.review == "bulk",
}


@dataclass(frozen=True, slots=True)
class Caveat:
    kind: str
    runs: list[str]
    facts: _Facts
    text: str = ""
    """The caveat as a sentence, in the report's language."""


def caveats_of(runs: Sequence[RunOutcomes], comparison: Comparison) -> list[Caveat]:
    """What holds for several runs is said once."""
    caveats: dict[str, Caveat] = {}
    for run in runs:
        for kind, facts in (*_of_model(run), *_of_replies(run), *_of_benches(run), *_of_items(run.catalog)):
            named = caveats.setdefault(f"{kind} {facts}", Caveat(kind, [], facts)).runs
            if run.name not in named:
                named.append(run.name)
    everything = [*caveats.values(), *_of_comparison(runs, comparison)]
    return sorted(everything, key=lambda caveat: (caveat.kind not in URGENT, caveat.kind == "note"))


def _of_model(run: RunOutcomes) -> Iterator[_Found]:
    model, heard = run.info.model, run.inputs.get("audio")
    if heard and (unheard := heard.answered & ~run.catalog.has_audio).any():
        yield "no_audio", _per_language(run.catalog, unheard.tolist())
    if not heard or not run.catalog.has_audio.any():
        return
    for language in COMPARED:
        if _ignores_audio(heard, language) or _same_as_silence(heard, run.inputs.get("silence"), language):
            yield "flat_replies", {"language": language}
    if model.recognizer or model.backend == "cascade":
        yield "cascade", {}
    checks = (item.check for item in run.catalog.items if item.check)
    if model.recognizer and (checked := sum(check.recognizer == model.recognizer for check in checks)):
        yield "shared_recognizer", {"recognizer": model.recognizer, "items": checked}


def _ignores_audio(heard: Outcomes, language: Language) -> bool:
    """Whether different clips under one prompt get one reply, though it is not right for all of them."""
    groups: dict[Hashable, dict[Hashable, str]] = defaultdict(dict)
    places, asked = _listened_to(heard, language), _prompts_and_clips(heard.catalog)
    clips, replies = heard.replies["clip"], heard.replies["reply"]
    if len({replies[place] for place in places}) > len({asked[place][0] for place in places}) + len(places) / 10:
        return False
    for place in places:
        prompt, clip = asked[place]
        groups[prompt][clips[place] or clip] = replies[place]
    everything = {clip: reply for group in groups.values() for clip, reply in group.items()}
    flat = _repeats(list(groups.values())) or (len(groups) > 1 and _repeats([everything]))
    return flat and not heard.values[places].mean() >= _NEARLY_ALL


@lru_cache(maxsize=1)
def _prompts_and_clips(catalog: Catalog) -> list[tuple[Hashable, Hashable]]:
    return [
        (item.prompt and (item.prompt, *sorted(item.choices)), (bench.name, item.audio))
        for item, bench in zip(catalog.items, catalog.benches, strict=True)
    ]


def _repeats(groups: Sequence[dict[Hashable, str]]) -> bool:
    chances = sum(len(replies) - 1 for replies in groups)
    repeats = sum(max(Counter(replies.values()).values()) - 1 for replies in groups if len(replies) > 1)
    return chances >= _ENOUGH_REPEATS and repeats >= _NEARLY_ALL * chances


def _same_as_silence(heard: Outcomes, silent: Outcomes | None, language: Language) -> bool:
    if not silent:
        return False
    places = set(_listened_to(heard, language)) & set(_listened_to(silent, language))
    same = sum(heard.replies["reply"][place] == silent.replies["reply"][place] for place in places)
    return len(places) >= _ENOUGH_REPEATS and same >= _NEARLY_ALL * len(places)


def _listened_to(outcomes: Outcomes, language: Language) -> list[int]:
    places, replies = (
        np.flatnonzero(outcomes.catalog.has_audio & outcomes.catalog.in_language[language]),
        outcomes.replies["reply"],
    )
    return [place for place in places.tolist() if replies[place] is not None]


def _of_replies(run: RunOutcomes) -> Iterator[_Found]:
    """An item counts once, under however many inputs it was lost."""
    inputs = list(run.inputs.values())
    for status in ("failed", "skipped", "unjudged"):
        lost = {one: flags for one in inputs if (flags := one.with_status(status)).any()}
        reasons = Counter(
            one.reasons[place] or "–" for one, flags in lost.items() for place in np.flatnonzero(flags).tolist()
        )
        if lost:
            yield status, {**_under_inputs(run.catalog, lost), "reason": reasons.most_common(1)[0][0][:200].rstrip(".")}
    kinds: dict[str, Callable[[Outcomes], Flags]] = {
        "truncated": lambda one: one.truncated,
        "cut_off": lambda one: one.cut_off & ~one.looped,
        "looped": lambda one: one.looped,
        "filtered": lambda one: one.filtered,
        "sampled": lambda one: np.array(one.replies["sampled"], bool),
        "blank": _blank,
    }
    for kind, flags_of in kinds.items():
        if found := {one: flags for one in inputs if (flags := flags_of(one)).any()}:
            yield kind, _under_inputs(run.catalog, found)
    if len(run.info.model.served_as) > 1:
        yield "served_as", {"models": ", ".join(run.info.model.served_as)[:200]}


def _blank(outcomes: Outcomes) -> Flags:
    """Empty replies that were made elsewhere, where a failed call may have left them so."""
    told = zip(outcomes.replies["reply"], outcomes.replies["request"], strict=True)
    empty = np.array([reply is not None and not (request or reply.strip()) for reply, request in told], bool)
    blank: Flags = empty & ~outcomes.cut_off & ~outcomes.filtered
    return blank


def _under_inputs(catalog: Catalog, flagged: Mapping[Outcomes, Flags]) -> _Facts:
    labels = ", ".join(outcomes.input for outcomes in flagged)
    return {"input": labels, **_per_language(catalog, np.any(list(flagged.values()), axis=0).tolist())}


def _of_benches(run: RunOutcomes) -> Iterator[_Found]:
    info = run.info
    asked, total = sum(len(bench.items) for bench in run.benches), sum(b.total_items for b in info.benches)
    if info.limit is not None and asked < total:
        yield "limited", {"limit": info.limit, "seed": info.seed, "asked": asked, "total": total}
    for bench in run.benches:
        if not bench.manifest:
            continue
        if bench.manifest.sample:
            yield "sample", {"bench": bench.name}
        if bench.manifest.recipe == "kmmmu":
            tags = {tag for item in bench.items for tag in item.tags}
            yield from (("no_subset", {"bench": bench.name, "tag": tag}) for tag in _KMMMU_SUBSETS if tag not in tags)
        asked_tasks = {(item.task, item.language) for item in bench.items}
        for task in bench.manifest.tasks:
            few = [f"{name}: {count}" for name, count in task.speakers_per_class.items() if count < _FEW_IN_A_CLASS]
            if few and (task.task, task.language) in asked_tasks and not bench.manifest.sample:
                yield "few_in_class", {"task": task.task, "language": task.language, "classes": ", ".join(few)}
        yield from (("note", {"bench": bench.name, "note": note}) for note in bench.manifest.notes)


@lru_cache(maxsize=1)
def _of_items(catalog: Catalog) -> list[_Found]:
    found: list[_Found] = []
    for kind, has_flaw in _ITEM_FLAWS.items():
        flawed = [bool(has_flaw(item)) for item in catalog.items]
        if any(flawed):
            found.append((kind, _per_language(catalog, flawed)))
    twins = [(catalog.items[a], catalog.items[b]) for a, b in enumerate(catalog.twin.tolist()) if a < b]
    counts = {
        "voices_differ": sum(_voice(a) != _voice(b) for a, b in twins if a.audio and b.audio),
        "without_twin": sum(task.without_twin for tasks in catalog.families.values() for task in tasks),
        "repeated": catalog.repeated,
        "rejected_twins": len(catalog.rejected),
    }
    found += [(kind, {"items": count}) for kind, count in counts.items() if count]
    found += [
        ("many_values", {"family": family, "label": by, "limit": MAX_VALUES})
        for (family, by), values in labelled_items(catalog).items()
        if len(values) > MAX_VALUES
    ]
    return [*found, *_voice_shares(catalog), *_of_speakers(catalog)]


def _voice_shares(catalog: Catalog) -> Iterator[_Found]:
    """What each voice was measured to add to a recognizer's errors: by the user, or else for the bundled figure."""
    voices = {
        (item.rendering.engine, item.rendering.voice, bench.manifest.models.get("voice") if bench.manifest else None)
        for item, bench in zip(catalog.items, catalog.benches, strict=True)
        if item.rendering and item.language == "ko"
    }
    engines = {engine for engine, *_ in voices}
    for kind, read_shares in (("own_voice_share", own_shares), ("voice_share", bundled_shares)):
        used = [one for one in read_shares() if any(one.covers(*voice) for voice in voices)] if voices else []
        voices = {voice for voice in voices if not any(one.covers(*voice) for one in used)}
        for one in used:
            facts = one.model_dump(include={"engine", "recognizer", "corpus"}) | one.share.model_dump()
            for language, errors in one.languages.items():
                facts |= {f"added_{language}": errors.added, f"sentences_{language}": errors.sentences}
            yield kind, facts
    for engine in sorted(engines & TUNED_AGAINST.keys()):
        yield "tuned_voice", {"engine": engine, "listener": TUNED_AGAINST[engine]}


def _voice(item: Item) -> object:
    return (item.rendering.engine, item.rendering.voice) if item.rendering else sorted(speakers_of(item))


def _of_speakers(catalog: Catalog) -> Iterator[_Found]:
    for family, tasks in catalog.families.items():
        few = dict.fromkeys(COMPARED, 0)
        for language in COMPARED:
            groups = {
                task.name: [catalog.items[at] for at in task.sides[language].tolist()] for task in family_tasks(tasks)
            }
            clips = Counter(name for items in groups.values() for item in items for name in speakers_of(item))
            if 1 < len(clips) < min(_FEW_SPEAKERS, clips.total()):
                few[language] = len(clips)
            for task, items in groups.items():
                if len(items) > 1 and (_in_all(map(speakers_of, items)) or _in_all(item.sources for item in items)):
                    yield "one_speaker", {"task": task, "language": language, "correlation": ASSUMED_CORRELATION}
        if any(few.values()):
            yield "few_speakers", {"family": family, "en": few["en"], "ko": few["ko"]}


def _in_all(names: Iterator[Sequence[str]]) -> bool:
    first = set(next(names))
    return bool(first and first.intersection(*names))


def _of_comparison(runs: Sequence[RunOutcomes], comparison: Comparison) -> Iterator[Caveat]:
    if len(runs) > 1 and not any(overlap.items for overlap in comparison.overlaps):
        yield Caveat("nothing_common", [run.name for run in runs], {})
    for name in sorted({item.scorer for run in runs[:1] for item in run.catalog.items}):
        users = [run for run in runs if name in (run.info.scorers or [name])]
        # Runs that record no versions were scored by the first.
        if len({run.info.scorers.get(name, "1") for run in users}) > 1:
            yield Caveat("scorers_differ", [run.name for run in users], {"scorer": name})
    for overlap in comparison.overlaps:
        for kind, items in (("content_differs", overlap.content_differs), ("judges_differ", overlap.judges_differ)):
            if items:
                yield Caveat(kind, overlap.runs, {"input": overlap.input, "items": items})


def _per_language(catalog: Catalog, flags: Sequence[bool]) -> _Facts:
    return {language: int(catalog.in_language[language][np.array(flags)].sum()) for language in COMPARED}
