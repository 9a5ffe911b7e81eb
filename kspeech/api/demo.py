"""The whole path on the bundled samples, with real local models."""

from pathlib import Path

from kspeech.api.build import build
from kspeech.api.evaluate import evaluate
from kspeech.api.finish import Evaluation
from kspeech.progress import say
from kspeech.records import Language

_KMMAU_ITEMS_PER_TASK = 2


def demo(out: str | Path = "demo", *, profile: str | Path | None = None, language: Language = "en") -> Evaluation:
    """`kspeech demo`. Builds two small benches under `out` and evaluates the cascade on them."""
    folder = Path(out)
    say("Step 1 of 3: speak and check English-Korean twins.", style="bold")
    twins = build("samples", out=folder / "benches" / "samples", profile=profile)
    for entry in twins.bench.manifest.left_out if twins.bench.manifest else ():
        say(f"Left out {entry.id}: {getattr(entry, 'detail', entry.reason)}")
    say("Step 2 of 3: make KMMAU questions from scripted dialogues.", style="bold")
    kmmau = build("kmmau", out=folder / "benches" / "kmmau", limit=_KMMAU_ITEMS_PER_TASK, profile=profile)
    say("Step 3 of 3: evaluate the cascade, which is Whisper and then a text model.", style="bold")
    evaluation = evaluate(
        "cascade",
        [twins.bench.folder, kmmau.bench.folder],
        out=folder / "runs" / "cascade",
        profile=profile,
        judge="local",
        language=language,
    )
    evaluation.failures.update([*twins.failed, *kmmau.failed])
    return evaluation
