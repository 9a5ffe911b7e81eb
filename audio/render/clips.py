"""What the render step takes and gives."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from kspeech.files import write_bytes
from kspeech.records import Attributes, Check, Item, Language, Rendering

UNCHECKED = Check(heard="", cer=None, passed=True)
"""Of a take that no one was asked to listen to."""


@dataclass(frozen=True)
class Script:
    text: str
    """In written form."""
    language: Language
    spoken: str | None = None
    """What the voice reads. None means the spoken form of `text`."""
    options: Sequence[str] = ()
    """The options that `text` reads out, each of which must be heard."""
    voice_key: str | None = None
    """Scripts with one key, such as twins, share a voice. Give twins to one call, so that both can change voice."""
    attributes: Attributes | None = None
    """The source speaker's labels."""
    reference: Path | None = None
    """The source recording, whose pitch and rate are measured where `attributes` lacks them."""
    reference_text: str | None = None
    """What the source recording says. Without it, the recording is transcribed to find its rate."""
    reference_language: Language = "en"
    voice: str | None = None
    """One of `Renderer.voices`, by name. Retries keep it."""
    sent_back: Collection[str] = ()
    """Digests of failed takes that a listener has refused. Any other take is preferred to these."""


@dataclass(frozen=True)
class Clip:
    """A take that passed, or else the best of those that failed: see `check.passed`."""

    path: Path
    """A WAV file in the cache."""
    spoken: str
    rendering: Rendering
    check: Check
    attributes: Attributes
    """The voice's labels, and what was measured in the clip."""
    flags: tuple[str, ...] = ()
    """What the spoken form was unsure of. The check cannot settle these: they are for a person."""

    def copy_to(self, target: Path) -> None:
        data = self.path.read_bytes()
        if not (target.is_file() and target.read_bytes() == data):
            write_bytes(target, data)

    def copy_into(self, folder: Path) -> str:
        """Copy the clip to `audio/` in a folder, under the name of its content, and give its path there."""
        name = f"audio/{self.path.name}"
        self.copy_to(folder / name)
        return name


def with_clip(item: Item, clip: Clip, bench_folder: Path) -> Item:
    check = None if clip.check is UNCHECKED else clip.check
    fields = {"spoken": clip.spoken, "rendering": clip.rendering, "check": check, "attributes": clip.attributes}
    return item.model_copy(update={"audio": clip.copy_into(bench_folder), **fields})
