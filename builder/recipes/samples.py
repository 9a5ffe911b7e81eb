"""The bundled English-Korean twins, spoken by the profile's voice."""

from collections.abc import Iterator

from kspeech.audio.render import Renderer, Script, render_all, with_clip
from kspeech.bench import LeftOut, Licence, Manifest, sample_items, write_bench
from kspeech.builder.recipes.request import BuildRequest, BuildResult
from kspeech.progress import say
from kspeech.records import Item, Language, Provenance
from kspeech.settings import CONFIGS, read_yaml

_LICENCE = Licence(source="kspeech samples", name="Apache-2.0", credit="Model-written for kspeech.")
_CHOICE_PROMPT: dict[Language, str] = {"en": "Which option answers the question?", "ko": "질문의 답은 무엇입니까?"}


def build(request: BuildRequest) -> BuildResult:
    everything = list(_sample_twins())
    tasks = request.chosen_tasks(list(dict.fromkeys(item.task for item in everything)))
    items = sample_items((item for item in everything if item.task in tasks), request.limit, request.seed)
    say("Building from the bundled samples, which a model wrote.")
    renderer = Renderer(request.profile, seed=request.seed, accept_licences=request.accept_licences)
    scripts = {item.id: Script(item.transcript or "", item.language, voice_key=item.pair) for item in items}
    rendered = render_all(renderer, scripts)
    failed = [f"{name}: {failure}" for name, failure in rendered.failed.items()]
    faults = {item.id: "; ".join(rendered.reasons(item.id)) for item in items}
    broken_pairs = {item.pair for item in items if faults[item.id]}
    manifest = Manifest(
        recipe=request.bench,
        seed=request.seed,
        profile=request.profile.name,
        models=renderer.models,
        licences=[_LICENCE, renderer.licence],
        review="none",
        sample=True,
        left_out=[
            LeftOut(id=item.id, language=item.language, stage="check", reason=faults[item.id] or "its twin failed")
            for item in items
            if item.pair in broken_pairs
        ],
        retries=dict(renderer.tally.retries),
        notes=renderer.notes,
    )
    spoken = [with_clip(item, rendered.passed[item.id], request.out) for item in items if item.pair not in broken_pairs]
    return BuildResult(write_bench(request.out, spoken, manifest), failed=failed)


def _sample_twins() -> Iterator[Item]:
    for task in read_yaml(CONFIGS / "samples" / "twins.yaml"):
        for number, twins in enumerate(task.pop("pairs"), 1):
            pair = f"{task['task']}-{number}"
            for language, fields in twins.items():
                if "choices" in fields:
                    fields.setdefault("prompt", _CHOICE_PROMPT[language])
                yield Item(
                    id=f"{pair}-{language}",
                    language=language,
                    pair=pair,
                    transcript=fields.pop("say"),
                    licence=_LICENCE.source,
                    provenance=Provenance(drafted_by="a model, for the bundled samples"),
                    **task,
                    **fields,
                )
