"""The render step: from written text to a clip that was heard to say it."""

from kspeech.audio.render.clips import Clip, Script, with_clip
from kspeech.audio.render.outcomes import Rendered, render_all
from kspeech.audio.render.renderer import Renderer, Tally

__all__ = ["Clip", "Rendered", "Renderer", "Script", "Tally", "render_all", "with_clip"]
