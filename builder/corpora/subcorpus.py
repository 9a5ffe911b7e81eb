"""What one reader finds: the utterances of one corpus, before they are merged with others."""

import re
import sys
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from kspeech.bench import Licence
from kspeech.builder.corpora.folder import stem_of
from kspeech.builder.corpora.labels import age_band_of, filled
from kspeech.builder.corpora.marks import Transcript
from kspeech.builder.corpora.utterance import StoredAudio, Utterance
from kspeech.cache import content_key
from kspeech.records import composed, gender_of

_PLAIN_ID = re.compile(r"[A-Za-z]|(?=.*\d)[A-Za-z0-9_./-]{1,40}")
_HASHED_ID = re.compile(r"[0-9a-f]{64,}")
_SHORT_ID_LENGTH = 12


@dataclass
class Subcorpus:
    licence: Licence
    """Its `source` is the corpus's name."""
    one_of_a_kind: bool = True
    """False for a format that many corpora share: two such corpora have different speakers and terms."""
    utterances: list[Utterance] = field(default_factory=list)
    skipped: list[tuple[str, str]] = field(default_factory=list)
    """Ids, each with the reason."""
    notes: list[str] = field(default_factory=list)
    unread_labels: Counter[str] = field(default_factory=Counter)

    @classmethod
    def of_unknown_terms(cls, kind: str) -> Subcorpus:
        return cls(Licence(source=kind, name="unknown", share_audio=False), one_of_a_kind=False)

    def add(
        self,
        name: str,
        audio: Path | StoredAudio | None,
        said: str | Transcript,
        *,
        span: tuple[float, float | None] = (0.0, None),
        seconds: float | None = None,
        speaker_is_sure: bool = True,
        **labels: object,
    ) -> None:
        """Take an utterance with its labels as the corpus spells them, or list it when its audio is missing."""
        start, end = span
        if audio is None or (end is not None and end <= start):
            self.skip(name, "the audio file is missing" if audio is None else "it ends before it starts")
            return
        if isinstance(said, str):
            said = Transcript(said)
        known = {label: sys.intern(composed(text)) for label, value in labels.items() if (text := filled(value))}
        if said.overlapped:
            # The labels describe only one of the people heard.
            known = {label: text for label, text in known.items() if label in ("topic", "session")}
        gender, age = gender_of(known.get("gender", "")), age_band_of(known.get("age", ""))
        for label, value in (("gender", gender), ("age", age)):
            if label in known and not value:
                self.unread_labels[f"{label} {known[label]!r:.30}"] += 1
        text = " ".join(composed(said.text).split())
        self.utterances.append(
            Utterance(
                stem_of(audio.name if isinstance(audio, Path) else name),
                str(audio) if isinstance(audio, Path) else audio,
                text,
                self.licence.source,
                _anonymous(known["speaker"]) if "speaker" in known else None,
                gender,
                age,
                accent=known.get("accent"),
                emotion=known.get("emotion"),
                role=known.get("role"),
                topic=known.get("topic"),
                session=known.get("session"),
                start=start,
                end=end,
                seconds=seconds if end is None else end - start,
                exact=said.exact and bool(text),
                speaker_is_sure=speaker_is_sure,
            )
        )

    def skip(self, name: str, reason: str) -> None:
        self.skipped.append((stem_of(name), reason))


def hashed_id(*parts: object) -> str:
    return content_key(*parts)[:_SHORT_ID_LENGTH]


def _anonymous(speaker: str) -> str:
    """Ids with a number stay as they are, so that answers can be checked. What may be a name is hashed."""
    if _HASHED_ID.fullmatch(speaker):
        return speaker[:_SHORT_ID_LENGTH]
    return speaker if _PLAIN_ID.fullmatch(speaker) else hashed_id(speaker)
