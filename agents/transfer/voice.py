"""The voice of a bench, which its builds and its reviewers' previews share."""

from pathlib import Path

from kspeech.agents.store import Store, has_store
from kspeech.bench import read_manifest
from kspeech.settings import Profile


def with_bench_voice(folder: Path, profile: Profile, *, speaks_later: bool = False) -> tuple[Profile, list[str]]:
    """With `speaks_later`, no manifest may name the voice for several builds, so even a named one is recorded."""
    from kspeech.audio.voices.choice import keep_voice, with_voice_of

    manifest, presumed = read_manifest(folder), None
    if has_store(folder):
        with Store(folder) as store:
            # Format 1 names a voice only once it has spoken. The default of that time is the last fallback.
            if rendered := store.setting("voice"):
                presumed = rendered["models"]["voice"]
            elif store.setting("voicing"):
                presumed = profile.voice.with_fallbacks[-1].model
    chosen, notes = with_voice_of(folder, profile, manifest.models.get("voice") if manifest else None, presumed)
    return keep_voice(folder, chosen, notes, record=speaks_later or bool(profile.voice.fallback)), notes
