"""The records of a run: a Reply and a Score for each item and input."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field

from kspeech import __version__
from kspeech.bench import Manifest
from kspeech.records import Item, Record, SpeechLevel
from kspeech.runtime.secrets import without_secrets
from kspeech.runtime.text_models.budgets import is_looping
from kspeech.runtime.text_models.completion import FILTERED, Ending
from kspeech.scorers import scorer_named
from kspeech.scorers.scorer import Status

RUN_FORMAT_VERSION = 1

ErrorKind = Literal["misheard", "local-convention", "knowledge", "rule-induction", "unfinished", "other"]
type RowKey = tuple[str, str, str]


class RunRow(Record):
    bench: str
    input: str
    """The label of a `Condition`."""
    id: str

    @property
    def key(self) -> RowKey:
        return self.bench, self.input, self.id


class Reply(RunRow):
    reply: str | None
    """None when there is no reply; `failed` or `skipped` then says why."""
    failed: str | None = None
    skipped: str | None = None
    model: str | None = None
    request: str | None = None
    """A hash of the model, its settings, the prompt and the clip. A reply is reused only while it holds."""
    max_tokens: int | None = None
    cut_off: bool = False
    """The reply reached its token budget."""
    looped: bool = False
    """The model repeated itself until it was stopped, which is its own fault."""
    filtered: bool = False
    """The server's content filter stopped the reply."""
    sampled: bool = False
    """The server refused greedy decoding."""
    served_model: str | None = None
    """The model that the server says it used."""
    truncated: bool = False
    """The model was given only the start of the clip, at the user's request."""
    clip: str | None = None
    """A hash of the audio that was sent."""
    clip_seconds: float | None = None
    heard: str | None = None
    prompt_characters: int | None = None
    prompt_tokens: int | None = None
    reply_tokens: int | None = None
    seconds: float | None = None

    def ended(self, text: str, ending: Ending, item: Item, **facts: object) -> Self:
        """With the model's text. A content filter's stop is an answer only where refusing is one."""
        facts |= {"cut_off": ending == "cut", "filtered": ending == "filtered"}
        facts["looped"] = ending == "loop" or (ending == "cut" and is_looping(text))
        # A record remembers which fields were set, which for all of them doubles its size.
        facts = {name: value for name, value in facts.items() if value is not None and value is not False}
        is_failure = ending == "filtered" and not scorer_named(item.scorer).when_filtered
        return self.model_copy(update=facts | ({"reply": None, "failed": FILTERED} if is_failure else {"reply": text}))


class Verdict(Record):
    """What a judge was asked and what it said, unchanged."""

    judge: str
    prompt: str
    raw: str


class Score(RunRow):
    status: Status
    score: float | None
    """0 to 1; 0 when unparsed; None when failed, skipped or unjudged."""
    extracted: str | None
    """What the scorer read the reply as. For `choice`, the option's text."""
    reason: str | None = None
    metrics: dict[str, float] = Field(default_factory=dict)
    """Figures on other scales, such as `rating`, `loose` or `character_errors`."""
    verdict: Verdict | None = None
    read_by_judge: bool = False
    """The rules found no answer in the reply, and the judge did."""
    wrong_language: bool = False
    speech_level: SpeechLevel | None = None
    level_falls: bool = False
    """The reply becomes less polite as it goes on."""
    error_kind: ErrorKind | None = None
    """Why a wrong reply was wrong, model-labelled by the judge."""


class BenchInfo(Record):
    name: str
    folder: str
    """Where the bench's audio is, relative to the run folder."""
    total_items: int
    """Before `--limit`."""
    manifest: Manifest | None = None


class ModelInfo(Record):
    name: str
    backend: str = "replies"
    """`replies` when they were made elsewhere."""
    settings: Annotated[dict[str, Any], AfterValidator(without_secrets)] = Field(default_factory=dict)
    served_as: list[str] = Field(default_factory=list)
    """The models that the server says it used."""
    recognizer: str | None = None
    """Hub id of a cascade's recognizer. A cascade reads a transcript and cannot hear speaker traits."""
    max_seconds: float | None = None


class JudgeAgreement(Record):
    """The judge against people's verdicts on a sample, for one kind of verdict."""

    scorer: str
    items: int
    agreement: float
    kappa: float | None


class RunInfo(Record):
    """A run's `run.json`."""

    format_version: int = RUN_FORMAT_VERSION
    kspeech_version: str = __version__
    model: ModelInfo
    benches: list[BenchInfo]
    inputs: list[str]
    limit: int | None = None
    seed: int = 0
    scorers: dict[str, str] = Field(default_factory=dict)
    """The version of each scorer that was used. For the user's own, a hash of its file."""
    judge: str | None = None
    judge_agreement: list[JudgeAgreement] = Field(default_factory=list)
