"""The check step, for recordings that came with the items. Clips that kspeech makes are checked take by take."""

from kspeech.builder.steps.speakable import options_heard
from kspeech.builder.work import Work
from kspeech.progress import tracked


def check_recordings(work: Work) -> None:
    request, source = work.request, work.source
    recorded = [item for item in work.items if item.audio and item.id in source.media and not item.skip]
    if unknown := sum(not item.transcript for item in recorded):
        source.notes.append(f"{unknown} recordings were not checked: they have no transcript.")
    if not (recorded := [item for item in recorded if item.transcript]):
        return
    from kspeech.audio.quality import Checker, Expected
    from kspeech.audio.recognition import open_recognizer

    profile = request.profile
    recognizer = open_recognizer(profile.recognizer, profile.device, profile.workers)
    expected = [
        Expected(request.out / str(item.audio), str(item.transcript), item.language, tuple(options_heard(item)))
        for item in recorded
    ]
    results = tracked(Checker(recognizer).check(expected), "Checking recordings", len(expected))
    checks = {item.id: check for check, item in zip(results, recorded, strict=True)}
    rejected = [item for item in recorded if not checks[item.id].passed]
    for item in rejected:
        reasons = "; ".join(checks[item.id].reasons)
        source.leave_out(item.id, "check", "the clip failed its check", reasons, item.language)
    work.items = [item.model_copy(update={"check": checks.get(item.id, item.check)}) for item in work.items]
    work.leave_out_twins_of(rejected, "check")
    source.stated["profile"], work.models["recognizer"] = profile.name, recognizer.name
