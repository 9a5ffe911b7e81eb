"""A large build against a scripted server, voice and recognizer, killed with SIGKILL at each stage.

    python -m benchmarks.agents FOLDER [--items 12345] [--part draft|review|render|finish|repeat|graph]

The parts run in that order and leave their work in FOLDER, so they can be run one at a time.
"""

import argparse
import functools
import itertools
import os
import pkgutil
import signal
import statistics
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

from kspeech.agents.desk import Desk
from kspeech.agents.drafting import DraftOptions, open_drafter
from kspeech.agents.drafts import Filter
from kspeech.agents.store import Store

# Each stage, and the function on whose entry the build is killed.
DRAFTING = {
    "audit": "kspeech.agents.nodes.audit:_ask",
    "adapt": "kspeech.agents.nodes.adapt:_ask",
    "gates": "kspeech.agents.transfer.gates:wrong_length",
    "spoken form": "kspeech.agents.transfer.gates:_speaking",
    "storing a draft": "kspeech.agents.store:Store.show",
    "checkpoint": "langgraph.checkpoint.sqlite:SqliteSaver.put",
}
RENDERING = {
    "render": "tests.support.agents:ScriptedVoice.speak",
    "check": "kspeech.agents.store:Store.show_clips",
}


def killed_at(function, call):
    """Make this process die as the function is entered for the given time."""
    path, _, name = function.replace(":", ".").rpartition(".")
    owner, calls = pkgutil.resolve_name(path), itertools.count(1)
    original = getattr(owner, name)

    def fatal(*arguments, **options):
        if next(calls) == call:
            os.kill(os.getpid(), signal.SIGKILL)
        return original(*arguments, **options)

    setattr(owner, name, fatal)


def child(role, function, call, *arguments):
    if function:
        killed_at(function, int(call))
    if role == "reviewer":
        desk = Desk(Store(Path(arguments[0])))
        while draft := desk.next_draft("Kim"):
            print(desk.approve(draft.id, draft.revision, "Kim").id, flush=True)
        return
    from kspeech.cli import main

    if role == "scripted voice":
        from tests.support.agents import ForGood, use_scripted_voice

        use_scripted_voice(ForGood)
    sys.argv[1:] = arguments
    main()


class Trial:
    def __init__(self, folder, items, server):
        from tests.support.agents import Workshop, numbered_row

        self.items, self.shop, self.asked = items, Workshop(folder, server), Counter()
        self.shop.write(*map(numbered_row, range(items)))
        server.respond = lambda request: self.asked.update([hash(request.text)]) or self.shop.agent(request)

    def run(self, what, role, arguments, function="", call=0):
        command = [sys.executable, "-m", __spec__.name, "--child", role, function, str(call), *map(str, arguments)]
        environment = os.environ | {"KSPEECH_CACHE": str(self.shop.out.parent / "cache")}
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment)
        printed = process.stdout.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
        assert os.waitstatus_to_exitcode(status) == (-signal.SIGKILL if function else 0), (what, status)
        repeated = self.asked.total() - len(self.asked)
        print(
            f"{what:28} {time.perf_counter() - started:6.1f} s, CPU {usage.ru_utime + usage.ru_stime:6.1f} s, "
            f"{usage.ru_maxrss // 1024:4} MB; calls so far {self.asked.total()}, repeated {repeated}",
            flush=True,
        )
        return printed

    def build(self, what, role="scripted voice", function="", call=0):
        shop = self.shop
        files = ["--source", shop.source, "--out", shop.out, "--profile", shop.profile]
        # One call at a time, so that no reply is still on its way when the process dies.
        served = ["--base-url", shop.server.url, "--agent-model", "scripted", "--concurrency", 1]
        return self.run(what, role, ["build", "--bench", "kvoicebench", *files, *served], function, call)

    def draft(self):
        for stage, function in DRAFTING.items():
            self.build(f"killed in {stage}", "plain", function, self.items // 8)
        assert f"{self.items} waiting" in self.build("drafted the rest", "plain")

    def review(self):
        dies_deciding = "kspeech.agents.desk:Desk._restate", min(300, self.items // 4)
        confirmed = self.run("killed in review", "reviewer", [self.shop.out], *dies_deciding).split()
        desk = self.shop.desk
        print(f"decisions confirmed {len(confirmed)}, kept {desk.store.count(Filter('approved'))}")
        assert [decision.draft for decision in desk.store.decisions()] == confirmed
        filters = {"no filter": Filter(), "a task": Filter(task="llamaqa"), "text that is absent": Filter(text="zzz")}
        for name, which in filters.items():
            seconds = [_timed(_decide_and_go_on, desk, which) for _ in range(min(50, self.items // 8))]
            print(f"approve and next draft, {name}: median {statistics.median(seconds) * 1000:.1f} ms, ", end="")
            print(f"slowest {max(seconds) * 1000:.1f} ms")
        print(f"bulk approval of the rest: {_timed(self.shop.approve_all):.1f} s")

    def render(self):
        for stage, function in RENDERING.items():
            self.build(f"killed in {stage}", function=function, call=self.items // 3)

    def finish(self):
        self.build("killed in writing the bench", function="kspeech.cache:file_digest", call=self.items // 3)
        assert f"{2 * self.items} items in" in self.build("finished")
        approved = {decision.draft for decision in self.shop.desk.store.decisions()}
        print(f"decisions kept: {len(approved)} of {self.items}")

    def repeat(self):
        assert f"{2 * self.items} items in" in self.build("repeated")

    def graph(self):
        """A transfer draft's thread, with its checkpoint and the stored draft, and nodes that do nothing."""
        from kspeech.agents import graph
        from kspeech.agents.gates import Gate
        from kspeech.agents.nodes.adapt import blank_draft
        from kspeech.published import read_sources

        folder = self.shop.out.parent / f"graph-{os.getpid()}"
        folder.mkdir()
        items = read_sources("kvoicebench", str(self.shop.source), ()).items[:1000]
        real = graph.WORKFLOWS["transfer"]
        idle = {part: list(map(_idle, getattr(real, part))) for part in ("before", "critics", "after")}
        graph.WORKFLOWS["transfer"] = graph.Workflow(writer=_idle(real.writer), **idle)
        Gate.run = lambda self, draft: draft
        with open_drafter(folder, DraftOptions(None, self.shop.server.url, "scripted", 1)) as drafter:
            drafts = [blank_draft(item, drafter.rulebook) for item in items]
            drafter.draft(drafts[:1])
            started = time.process_time()
            drafter.draft(drafts)
            seconds = time.process_time() - started
        size = (folder / "review/checkpoints.sqlite").stat().st_size
        print(f"graph overhead: {seconds / len(items) * 1000:.1f} ms of CPU and {size // len(items):,} bytes an item")


def _idle(node):
    return functools.wraps(node)(lambda draft, context: draft)


def _decide_and_go_on(desk, which):
    if draft := desk.next_draft("Lee", which):
        desk.approve(draft.id, draft.revision, "Lee")
    desk.left_for("Lee", which)


def _timed(function, *arguments):
    started = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - started


def main():
    from tests.support.server import FakeServer

    parts = ["draft", "review", "render", "finish", "repeat", "graph"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--items", type=int, default=12_345)
    parser.add_argument("--part", choices=parts, action="append")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    with FakeServer(keep_requests=False) as server:
        trial = Trial(options.folder, options.items, server)
        for part in options.part or parts:
            getattr(trial, part)()


if __name__ == "__main__":
    child(*sys.argv[2:]) if sys.argv[1:2] == ["--child"] else main()
