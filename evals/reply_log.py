"""A run's replies on disk. None is ever lost: one that the run no longer uses moves to a second file."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from kspeech.errors import BadInput
from kspeech.evals.records import Reply, RowKey, Score
from kspeech.evals.run import ASKED_FOLDER, REPLIES_FILE, RUN_FILE, SCORES_FILE, read_own_records
from kspeech.files import is_file, is_folder, json_line, status_of, write_records
from kspeech.progress import say

EARLIER_REPLIES_FILE = "earlier-replies.jsonl"
SET_ASIDE_FOLDER = "set-aside"

type _Identity = tuple[RowKey, str | None]


def require_run_folder(folder: Path) -> None:
    """Refuse, before any work, a folder in which a run could replace a file that kspeech did not write."""
    # A run that was interrupted has no run.json, but each of its replies names its request.
    if _starts_with(folder / RUN_FILE, b'"kspeech_version"') or _starts_with(folder / REPLIES_FILE, b'"request":"'):
        return
    names = (RUN_FILE, REPLIES_FILE, SCORES_FILE, EARLIER_REPLIES_FILE, f"{ASKED_FOLDER}/1.jsonl")
    if others := [name for name in names if (status := status_of(folder / name)) and status.st_size]:
        raise BadInput(f"the run would replace {', '.join(others)}, which kspeech did not write. Change --out.", folder)


def _starts_with(path: Path, mark: bytes) -> bool:
    if not is_file(path):
        return False
    with path.open("rb") as file:
        return mark in file.readline() + file.readline() + file.readline()


class ReplyLog:
    def __init__(self, folder: Path, *, read_current: bool = True, fresh: bool = False) -> None:
        """`read_current` is false when the caller has read the run's file itself and keeps all of it.

        With `fresh`, what the folder holds is not used, and is set aside when something first takes its place.
        """
        self._folder, self._to_set_aside = folder, fresh
        self._current = self._read(REPLIES_FILE) if read_current and not fresh else {}
        self._earlier = {} if fresh else self._read(EARLIER_REPLIES_FILE)
        self.before = {key: reply for (key, _), reply in self._current.items()}
        """The run's replies before this command."""
        earlier_starts = (path.name for path in (folder / SET_ASIDE_FOLDER).glob("*Z"))
        self.fresh_start = f"{datetime.now(UTC):%Y%m%dT%H%M%S.%fZ}" if fresh else max(earlier_starts, default=None)
        """When the run last began afresh. No verdict from before then is used."""

    def __len__(self) -> int:
        return len(self._current) + len(self._earlier)

    def saved(self, blank: Reply) -> Reply | None:
        """The reply to exactly this request, if it was ever received."""
        identity = _identity(blank)
        return self._current.get(identity) or self._earlier.get(identity)

    def judged(self) -> list[Score]:
        """The run's scores that hold a verdict."""
        path = self._folder / SCORES_FILE
        # Damaged scores are mended by repeating the command, so they must not stop it.
        with suppress(BadInput):
            if not self._to_set_aside and is_file(path) and b'"verdict":' in path.read_bytes():
                return [score for score in read_own_records(path, Score) if score.verdict]
        return []

    def keep_only(self, kept: Collection[Reply]) -> None:
        """Set aside every other reply, before the run's file is written again."""
        if self._to_set_aside:
            self._set_the_run_aside()
        wanted = {_identity(reply) for reply in kept}
        displaced = {identity: reply for identity, reply in self._current.items() if identity not in wanted}
        if displaced:
            self._earlier |= displaced
            write_records(self._folder / EARLIER_REPLIES_FILE, self._earlier.values())
        if outdated := sum(not reply.cut_off for reply in displaced.values()):
            say(
                f"{outdated} saved replies belong to another model, setting, prompt, clip or sample. "
                f"They are kept in {self._folder / EARLIER_REPLIES_FILE}."
            )
        self._current = {_identity(reply): reply for reply in kept if reply.reply is not None}

    @contextmanager
    def appending(self, kept: Collection[Reply]) -> Iterator[Callable[[Reply], None]]:
        """Yields the function that saves a reply. Until the first one, a finished run here stays as it is."""
        path, file = self._folder / REPLIES_FILE, None

        def save(reply: Reply) -> None:
            nonlocal file
            if file is None:
                self.keep_only(kept)
                write_records(path, [*kept, reply])
                (self._folder / RUN_FILE).unlink(missing_ok=True)
                file = path.open("ab")
            else:
                file.write(json_line(reply))
                file.flush()
            self._current[_identity(reply)] = reply

        try:
            yield save
        finally:
            if file:
                file.close()

    def _set_the_run_aside(self) -> None:
        target = self._folder / SET_ASIDE_FOLDER / str(self.fresh_start)
        target.mkdir(parents=True)
        if is_folder(self._folder / ASKED_FOLDER):
            (self._folder / ASKED_FOLDER).copy_into(target)
        there = [self._folder / name for name in (RUN_FILE, REPLIES_FILE, SCORES_FILE, EARLIER_REPLIES_FILE)]
        if there := list(filter(is_file, there)):
            for path in there:
                path.copy_into(target)
            say(f"The earlier replies and verdicts are set aside in {target}.")
        # The other two mark the folder as a run until they are replaced.
        for name in (SCORES_FILE, EARLIER_REPLIES_FILE):
            (self._folder / name).unlink(missing_ok=True)
        self._to_set_aside = False

    def _read(self, name: str) -> dict[_Identity, Reply]:
        path = self._folder / name
        replies = read_own_records(path, Reply) if is_file(path) else ()
        return {_identity(reply): reply for reply in replies if reply.reply is not None}


def _identity(reply: Reply) -> _Identity:
    # A reply made elsewhere has no request, so only its text tells it from another.
    return reply.key, reply.request or reply.reply
