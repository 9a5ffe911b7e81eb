"""What a build takes and gives."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, get_args

from kspeech.agents.transfer.own_rules import OwnRules
from kspeech.bench import Bench
from kspeech.progress import say
from kspeech.settings import Profile, load_profile
from kspeech.sources.benchmark import BuildOption
from kspeech.workers import Workers


@dataclass(frozen=True)
class BuildRequest:
    """The options of `kspeech build`."""

    out: Path
    corpus: Sequence[Path] = ()
    english_corpus: Sequence[Path] = ()
    source: str | None = None
    """A file or folder, or `hub` for the benchmark's own data set there. None means the bundled samples."""
    tasks: Sequence[str] = ()
    limit: int | None = None
    """Per task and language."""
    seed: int = 0
    review: Literal["human", "none"] = "human"
    reviewers: int | None = None
    """Approvals that a draft needs. None keeps the folder's number, which starts at one."""
    profile_name: str | Path | None = None
    workers: Workers | None = None
    """Where the profile's engines run, when not in this process."""
    base_url: str | None = None
    """Serves the agents' model."""
    agent_model: str | None = None
    concurrency: int | None = None
    rules: OwnRules | None = None
    """The user's rules, glossary and speech level for drafted twins. None keeps the folder's."""
    text_only: bool = False
    """Stop before the voice. The items are those that a build with the voice would speak."""
    english_audio: Literal["render", "original"] = "render"
    accept_licences: Sequence[str] = ()
    """Model licences that the user accepts."""
    spoken: bool = False
    """Exams: also render each question as speech."""
    shots: int | None = None
    """Exams: worked examples before each question. None means the benchmark's own number."""
    chain_of_thought: bool = False
    ocr: bool = False
    papers: Path | None = None
    """KoNET: the folder of exam PDFs or page images."""
    labels: Path | None = None
    """Exams: a table of the user's own labels for the items."""

    @cached_property
    def profile(self) -> Profile:
        """Chosen and announced on first use, so that a build by rule alone never needs one."""
        profile = load_profile(self.profile_name, self.workers)
        say(f"Profile: {profile.name}")
        return profile

    @property
    def build_options(self) -> dict[str, Any]:
        """Those that only some benchmarks take."""
        return {name: getattr(self, name) for name in get_args(BuildOption)}


@dataclass(frozen=True)
class BuildResult:
    bench: Bench
    waiting: int = 0
    """Drafts, clips and rules that wait for a reviewer."""
    failed: list[str] = field(default_factory=list)
    """One line for each item that a model or server failed on. Repeating the build tries them again."""
