"""Korean voices that Qwen3-TTS's VoiceDesign model invents once, for its Base model to clone."""

from contextlib import closing
from pathlib import Path

import filelock

from kspeech.audio.quality.signal import Signal
from kspeech.audio.sound import Sound
from kspeech.audio.voices.interface import Voice
from kspeech.audio.voices.qwen_process import QwenProcess
from kspeech.errors import CallFailed, ModelUnavailable
from kspeech.files import is_file, write_bytes
from kspeech.progress import say
from kspeech.runtime.cache import cache_folder, content_key
from kspeech.settings import has_cuda

_SENTENCE = "안녕하세요. 오늘은 날씨가 맑아서 공원을 천천히 걸었습니다. 여러분은 주말에 무엇을 하시나요?"
_MANNER = "A native speaker of standard Seoul Korean, who reads clearly and calmly at an ordinary pace in a quiet room."
_DESIGNS = {
    "seoyeon": ("female", "20s", "A woman in her twenties with a bright, light voice."),
    "jiyoung": ("female", "40s", "A woman in her forties with a warm, lower voice."),
    "minjun": ("male", "20s", "A man in his twenties with a clear voice of middle pitch."),
    "sungho": ("male", "40s", "A man in his forties with a deep, steady voice."),
}
_MOST_TAKES = 4


def designed_voices(designer: str, python: str | None, folder: Path | None = None) -> list[Voice]:
    """Designed into the cache, and copied to `folder`, whose copies stand from then on: no design repeats exactly."""
    shared = cache_folder("voices", content_key(designer, _SENTENCE, _MANNER, _DESIGNS))
    paths = {name: (folder or shared) / f"{name}.wav" for name in _DESIGNS}
    if missing := [name for name, path in paths.items() if not is_file(path)]:
        process = QwenProcess(python, designer, "cuda" if has_cuda() else "cpu", 1)
        with filelock.FileLock(shared / ".lock"), closing(process):
            for name in missing:
                if not is_file(original := shared / f"{name}.wav"):
                    say(f"Designing the voice {name}. This happens once; it is kept in {shared}.")
                    write_bytes(original, _design(name, process).encoded())
                write_bytes(paths[name], original.read_bytes())
    common = {"native": ["ko"], "reference_text": _SENTENCE}
    return [
        Voice.model_validate({"name": name, "gender": gender, "age": age, "reference": paths[name], **common})
        for name, (gender, age, _) in _DESIGNS.items()
    ]


def _design(name: str, process: QwenProcess) -> Sound:
    """A fault in this recording, such as a clipped last word, would be in every clip that clones it."""
    request = {"task_type": "VoiceDesign", "input": _SENTENCE, "language": "Korean"}
    request["instructions"], syllables = f"{_DESIGNS[name][2]} {_MANNER}", sum(map(str.isalpha, _SENTENCE))
    for seed in range(_MOST_TAKES):
        try:
            signal = Signal(sound := process.speech(request | {"seed": seed}))
        except CallFailed as problem:
            raise ModelUnavailable(f"The voice {name} could not be designed: {problem}") from problem
        if not (fault := signal.why_not_to_listen(syllables, "ko") or "; ".join(signal.faults(syllables, "ko"))):
            return sound
    raise ModelUnavailable(f"The voice {name} could not be designed in {_MOST_TAKES} takes: {fault}.")
