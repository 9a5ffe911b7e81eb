"""Rendering many scripts, and sorting what came of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from kspeech.audio.render.clips import Clip, Script
from kspeech.audio.render.renderer import Renderer
from kspeech.errors import CallFailed
from kspeech.progress import tracked


@dataclass(frozen=True)
class Rendered[Key]:
    """Each script is in one of the three, in the order given."""

    passed: dict[Key, Clip] = field(default_factory=dict)
    rejected: dict[Key, Clip] = field(default_factory=dict)
    """The best take, where none was heard to say its text."""
    failed: dict[Key, CallFailed] = field(default_factory=dict)
    """There is no take: the engine failed, or cannot say the text (`Unsayable`)."""

    def reasons(self, key: Key) -> list[str]:
        """Why a script did not pass. Empty when it did."""
        if key in self.failed:
            return [str(self.failed[key])]
        return self.rejected[key].check.reasons if key in self.rejected else []


def render_all[Key](
    renderer: Renderer, scripts: Mapping[Key, Script], what: str = "Rendering and checking"
) -> Rendered[Key]:
    """`what` labels the progress bar."""
    rendered = Rendered[Key]()
    for outcome, key in zip(tracked(renderer.render(scripts.values()), what, len(scripts)), scripts, strict=True):
        if isinstance(outcome, CallFailed):
            rendered.failed[key] = outcome
        else:
            (rendered.passed if outcome.check.passed else rendered.rejected)[key] = outcome
    return rendered
