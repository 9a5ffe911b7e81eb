"""A run's replies on disk. None is ever lost: one that the run no longer uses moves to a second file."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from kspeech.collector import collector_paused
from kspeech.evals.records import Reply, RowKey
from kspeech.evals.run import REPLIES_FILE, RUN_FILE, read_own_records
from kspeech.files import is_file, json_line, write_records
from kspeech.progress import say

EARLIER_REPLIES_FILE = "earlier-replies.jsonl"

type _Identity = tuple[RowKey, str | None]


class ReplyLog:
    def __init__(self, folder: Path, *, read_current: bool = True) -> None:
        """`read_current` is false when the caller has read the run's file itself and keeps all of it."""
        self._folder = folder
        self._current = self._read(REPLIES_FILE) if read_current else {}
        self._earlier = self._read(EARLIER_REPLIES_FILE)

    def __len__(self) -> int:
        return len(self._current) + len(self._earlier)

    def saved(self, blank: Reply) -> Reply | None:
        """The reply to exactly this request, if it was ever received."""
        identity = _identity(blank)
        return self._current.get(identity) or self._earlier.get(identity)

    def keep_only(self, kept: Collection[Reply]) -> None:
        """Set aside every other reply, before the run's file is written again."""
        wanted = {_identity(reply) for reply in kept}
        displaced = {identity: reply for identity, reply in self._current.items() if identity not in wanted}
        if displaced:
            self._earlier |= displaced
            write_records(self._folder / EARLIER_REPLIES_FILE, self._earlier.values())
            say(
                f"{len(displaced)} saved replies belong to another model, setting, prompt, clip or sample. "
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
                (self._folder / RUN_FILE).unlink(missing_ok=True)
                write_records(path, kept)
                file = path.open("ab")
            file.write(json_line(reply))
            file.flush()

        try:
            yield save
        finally:
            if file:
                file.close()

    def _read(self, name: str) -> dict[_Identity, Reply]:
        path = self._folder / name
        replies = read_own_records(path, Reply) if is_file(path) else ()
        with collector_paused():
            return {_identity(reply): reply for reply in replies if reply.reply is not None}


def _identity(reply: Reply) -> _Identity:
    # A reply made elsewhere has no request, so only its text tells it from another.
    return reply.key, reply.request or reply.reply
