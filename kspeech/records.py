"""The Item, and the records that describe how its clip was made, checked and approved."""

import unicodedata
from collections.abc import Sequence
from string import ascii_uppercase
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints


def composed(text: str) -> str:
    """Hangul as whole syllables; macOS and some corpora store it as jamo."""
    return unicodedata.normalize("NFC", text)


def _lowered(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


Text = Annotated[str, AfterValidator(composed)]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1), AfterValidator(composed)]
AnyCase = BeforeValidator(_lowered)
ScorerName = Annotated[Name, AfterValidator(lambda name: name if ":" in name else name.lower())]

Language = Literal["ko", "en"]
Gender = Literal["female", "male"]
AgeBand = Literal["teens", "20s", "30s", "40s", "50s", "60+"]
SpeechLevel = Literal["hapsyo", "haeyo", "hae", "plain"]
Basis = Literal["twins", "same-task", "different-tests"]
Outcome = Literal["kept", "changed", "beyond-engine", "unverified"]

LANGUAGES: tuple[Language, ...] = ("ko", "en")
LANGUAGE_NAMES: dict[Language, str] = {"ko": "Korean", "en": "English"}
OPTION_LABELS = ascii_uppercase
REDESIGNED = "redesigned"
KOREAN_SPECIFIC = "korean-specific"

_GENDERS: dict[str, Gender] = {
    **dict.fromkeys(("f", "female", "female_feminine", "woman", "여", "여성", "여자"), "female"),
    **dict.fromkeys(("m", "male", "male_masculine", "man", "남", "남성", "남자"), "male"),
}


def gender_of(label: str) -> Gender | None:
    """As corpora and users spell it."""
    return _GENDERS.get(unicodedata.normalize("NFKC", label).lower().rstrip("."))


class Record(BaseModel):
    """Base of everything that is stored. Fields that a user added are kept."""

    model_config = ConfigDict(frozen=True, extra="allow", coerce_numbers_to_str=True, defer_build=True)


class Constraint(Record):
    """One IFEval instruction that a reply must follow."""

    id: str
    kwargs: dict[str, Any] = Field(default_factory=dict)


class Attributes(Record):
    """How a speaker sounds. None means unknown."""

    gender: Annotated[Gender | None, AnyCase] = None
    age: Text | None = None
    """An `AgeBand`, wherever kspeech wrote it."""
    accent: Text | None = None
    emotion: Text | None = None
    pitch: float | None = None
    """Median fundamental frequency in Hz."""
    rate: float | None = None
    """Speaking rate relative to the usual rate of its own language: 1.0 is usual."""


class Rendering(Record):
    """How a synthetic clip was made."""

    engine: str
    voice: str
    licence: str
    seed: int = 0
    takes: int = 1
    accented: bool = False
    """The voice is not a native speaker of the clip's language."""
    requested: Attributes | None = None
    outcomes: dict[str, Outcome] = Field(default_factory=dict)
    """For each requested attribute, what became of it."""


class Check(Record):
    """Whether a clip says what it should."""

    heard: str
    cer: float | None
    """None when the clip could not be listened to."""
    passed: bool
    reasons: list[str] = Field(default_factory=list)
    recognizer: str | None = None
    """Hub id of the model that listened."""
    accepted_by: list[str] = Field(default_factory=list)
    """Who listened to a clip that failed, and let it in."""


class Provenance(Record):
    """Who wrote an item and who looked at it."""

    drafted_by: str
    """A model's name, or the person's when `model_written` is false."""
    model_written: bool = True
    review: Literal["none", "bulk", "individual"] = "none"
    approved_by: list[str] = Field(default_factory=list)
    rules: list[str] = Field(default_factory=list)


class Item(Record):
    """One question in one language: a row of a bench's `items.jsonl`."""

    id: Name
    language: Annotated[Language, AnyCase]
    task: Name
    family: Name
    scorer: ScorerName
    """One of `kspeech.scorers.SCORERS`, or the user's `module:function`."""

    audio: str | None = None
    """Path inside the bench folder."""
    images: list[str] = Field(default_factory=list)
    pair: Name | None = None
    """Shared by a Korean item and its English twin."""
    transcript: Text | None = None
    """What is said, in written form. Never sent beside the audio."""
    spoken: Text | None = None
    """What the voice was given to read."""
    prompt: Text | None = None
    """Text sent beside the audio. When there is one, the options follow it."""
    choices: list[Text] = Field(default_factory=list, max_length=len(OPTION_LABELS))
    answers: list[Text] = Field(default_factory=list)
    constraints: list[Constraint] = Field(default_factory=list)
    asks_for_letter: bool = False
    """The options are in the clip, and only the request for a letter is sent as text."""
    reasoning: bool = False
    """The item invites reasoning before the answer, so it gets the long reply budget."""

    sources: list[Text] = Field(default_factory=list)
    """Ids of the source items; for corpus clips, the file stems."""
    speakers: list[Text] = Field(default_factory=list)
    """The people heard. Items that share one are not independent."""
    attributes: Attributes | None = None
    tags: list[Text] = Field(default_factory=list)
    groups: dict[str, Text] = Field(default_factory=dict)
    """Labels to break scores down by, such as `{"discipline": "law"}`."""
    points: float | None = None
    human_error_rate: float | None = None
    """Share of examinees who were wrong, 0 to 1."""
    skip: str | None = None
    """Why the item cannot be scored. It is counted as skipped and never asked."""

    licence: str | None = None
    """The `Licence.source` in the manifest that covers this item's source."""
    licences: list[str] = Field(default_factory=list)
    """All of them, when the clip joins recordings from several sources."""
    rendering: Rendering | None = None
    check: Check | None = None
    provenance: Provenance | None = None


ASKED_FIELDS = ("language", "transcript", "prompt", "choices")
"""What an item puts to a model, beside its files. Where one differs, a reply does not carry over."""


def labelled_options(choices: Sequence[str]) -> str:
    return "\n".join(f"{label}. {choice}" for label, choice in zip(OPTION_LABELS, choices, strict=False))
