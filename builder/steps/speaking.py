"""The speak step: a clip for each item that has no recording. With `check`, takes are made until one passes."""

from kspeech.builder.steps.speakable import options_heard
from kspeech.builder.work import Work


def speak(work: Work) -> None:
    request, source = work.request, work.source
    if not (silent := {item.id: item for item in work.items if not (item.audio or item.skip)}):
        return
    from kspeech.audio.render import Renderer, Script, render_all, with_clip

    profile = work.choose_voice(silent.values())
    renderer = Renderer(
        profile, seed=request.seed, accept_licences=request.accept_licences, check="check" in work.steps
    )
    scripts = {
        name: Script(item.transcript or "", item.language, item.spoken, options_heard(item), item.pair, item.attributes)
        for name, item in silent.items()
    }
    rendered = render_all(renderer, scripts)
    for name, failure in rendered.failed.items():
        source.failed.append(f"{name}: {failure}")
        source.leave_out(name, "render", "the voice made no clip", str(failure), silent[name].language)
    for name in rendered.rejected:
        reasons = "; ".join(rendered.reasons(name))
        source.leave_out(name, "check", "the clip failed its check", reasons, silent[name].language)
    work.leave_out_twins_of([item for name, item in silent.items() if name not in rendered.passed], "check")
    clips = {item.id: rendered.passed[item.id] for item in work.items if item.id in silent}
    work.items = [with_clip(item, clips[item.id], request.out) if item.id in clips else item for item in work.items]
    work.record_voice(renderer)
    if doubtful := [name for name, clip in clips.items() if clip.flags]:
        example = f"{doubtful[0]}: {clips[doubtful[0]].flags[0]}"
        source.notes.append(
            f"{len(doubtful)} items have no certain reading; give their `spoken` form. One is {example}"
        )
