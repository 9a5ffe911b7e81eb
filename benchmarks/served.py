"""`kspeech eval` against a loopback server, as a whole process, beside Inspect AI.

python -m benchmarks.served [--inspect PROGRAM] [--clips 1000 10000]

Each program first runs on a few clips, so that it starts from the disk cache. A small bench is timed five times with
kspeech, whose seconds vary most, and the median counts.
"""

import argparse
import json
import statistics
import tempfile
import threading
from contextlib import contextmanager
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np

from benchmarks.timing import KSPEECH, show, timed
from kspeech.audio.sound import SPEECH_RATE, Sound

CLIP_SECONDS, CONCURRENCY = 6, 32
FEW, SMALL, TIMES = 8, 2000, 5
QUESTIONS = {
    "en": ("Which animal does the speaker name?", ["cat", "dog", "hen", "fox"]),
    "ko": ("화자가 말한 동물은 무엇입니까?", ["고양이", "개", "닭", "여우"]),
}


class Server(ThreadingHTTPServer):
    request_queue_size = 256


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    wbufsize = -1

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.sizes.append(len(body))
        message = {"role": "assistant", "content": self.server.reply_to(body)}
        choices = [{"index": 0, "message": message, "finish_reason": "stop"}]
        usage = {"prompt_tokens": 170, "completion_tokens": 2, "total_tokens": 172}
        answer = {
            "id": "1",
            "object": "chat.completion",
            "created": 0,
            "model": "m",
            "choices": choices,
            "usage": usage,
        }
        data = json.dumps(answer).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


@contextmanager
def serving(reply_to=lambda body: "B"):
    """A server whose `sizes` lists the requests that it has had."""
    with Server(("127.0.0.1", 0), Handler) as server:
        server.reply_to, server.sizes = reply_to, []
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def write_clips(folder, names, seconds=CLIP_SECONDS):
    """Noise, a little different in each file."""
    noise = np.random.default_rng(0).uniform(-0.3, 0.3, seconds * SPEECH_RATE).astype(np.float32)
    wav = Sound(noise, SPEECH_RATE).encoded()
    for number, name in enumerate(names):
        (folder / name).write_bytes(wav[:-4] + number.to_bytes(4))


def write_bench(folder, clips):
    folder.mkdir()
    write_clips(folder, (f"{number}.wav" for number in range(clips)))
    with (folder / "items.jsonl").open("w") as items:
        for number in range(clips):
            prompt, choices = QUESTIONS[language := ("en", "ko")[number % 2]]
            item = {"id": str(number), "pair": str(number // 2), "language": language, "audio": f"{number}.wav"}
            question = {"prompt": prompt, "choices": choices, "answers": [choices[number % 3]]}
            print(json.dumps(item | {"task": "t", "family": "content", "scorer": "choice"} | question), file=items)


def evaluated(bench, out, server):
    served = ("--model", "m", "--base-url", server.url, "--concurrency", CONCURRENCY)
    return timed(*KSPEECH, "eval", *served, "--bench", bench, "--out", out, cache=out / "cache")


def inspected(program, bench, out, server):
    """With the settings that make Inspect fastest while it still keeps each reply."""
    task = (Path(__file__).with_name("inspect_task.py"), "-T", f"bench={bench}", "--model", "openai-api/local/m")
    fastest = ("--display", "none", "--no-log-images", "--no-log-realtime", "--no-log-model-api")
    settings = ("--max-connections", CONCURRENCY, "--log-dir", out, *fastest)
    return timed(program, "eval", *task, *settings, LOCAL_BASE_URL=server.url, LOCAL_API_KEY="none")


def measured(run, bench, clips):
    with serving() as server, tempfile.TemporaryDirectory() as out:
        timing = run(bench, Path(out, "run"), server)
    if sum(size > 2 * CLIP_SECONDS * SPEECH_RATE for size in server.sizes) != clips:
        raise SystemExit(f"The server did not get each of the {clips} clips once.")
    return clips / timing.seconds, timing.megabytes


def ours(bench, clips):
    """The median speed, the same in words with its range, and the peak memory."""
    runs = [measured(evaluated, bench, clips) for _ in range(TIMES if clips <= SMALL else 1)]
    speeds, megabytes = zip(*runs, strict=True)
    spread = f" ({min(speeds):.1f} to {max(speeds):.1f})" if len(runs) > 1 else ""
    return (speed := statistics.median(speeds)), f"{speed:.1f} items/s{spread}", max(megabytes)


def compare(clips, inspect, folder):
    write_bench(bench := folder / "bench", clips)
    write_bench(few := folder / "few", FEW)
    measured(evaluated, few, FEW)
    speed, figure, megabytes = ours(bench, clips)
    if inspect:
        measured(by_inspect := partial(inspected, inspect), few, FEW)
        peer, peer_megabytes = measured(by_inspect, bench, clips)
        figure += f", Inspect {peer:.1f} in {peer_megabytes:.0f} MB: {speed / peer:.1f}x"
    if inspect and clips > SMALL:
        show(f"{clips:,} clips, answered at once", figure, "10x", speed >= 10 * peer)
    else:
        print(f"       {clips:,} clips, answered at once: {figure}")
    show(f"{clips:,} clips, memory", f"{megabytes:.0f} MB", "under 250 MB", megabytes < 250)


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--inspect", help="the `inspect` program of an environment with inspect-ai and openai")
    parser.add_argument("--clips", type=int, nargs="+", default=[1000, 10_000])
    options = parser.parse_args(arguments)
    for clips in options.clips:
        with tempfile.TemporaryDirectory() as scratch:
            compare(clips, options.inspect, Path(scratch))


if __name__ == "__main__":
    main()
