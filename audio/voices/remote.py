"""A voice engine with a copy on each worker."""

from operator import methodcaller

from kspeech.audio.sound import Sound
from kspeech.audio.voices.interface import Delivery, Synthesizer
from kspeech.records import Language
from kspeech.workers import Remote


class RemoteSynthesizer:
    def __init__(self, remote: Remote[Synthesizer]) -> None:
        self._remote, local = remote, remote.local
        self.name, self.identity, self.voices, self.controls = local.name, local.identity, local.voices, local.controls
        self.licence, self.terms_to_accept = local.licence, local.terms_to_accept
        self.concurrency = local.concurrency * remote.copies

    def speak(self, text: str, language: Language, delivery: Delivery) -> Sound:
        sound: Sound = self._remote.call(methodcaller("speak", text, language, delivery))
        return sound
