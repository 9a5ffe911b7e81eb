"""The render step: from written text to a clip that was heard to say it."""

from kspeech.audio.render.clips import Clip, Script, with_clip
from kspeech.audio.render.renderer import Renderer, Tally

__all__ = ["Clip", "Renderer", "Script", "Tally", "with_clip"]
