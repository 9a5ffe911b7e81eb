"""`kspeech eval` against a loopback server, as a whole process: its first run and its repeat.

python benchmarks/served.py [--clips 1000] [--delay 0.25] [--concurrency 32]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np

from kspeech.audio.sound import SPEECH_RATE, Sound

REPLY = json.dumps({"choices": [{"message": {"content": "B"}, "finish_reason": "stop"}]}).encode()
CLIP_SECONDS = 6


class Server(ThreadingHTTPServer):
    request_queue_size = 256
    delay = 0.0


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    wbufsize = -1

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        time.sleep(self.server.delay)
        self.send_response(200)
        self.send_header("Content-Length", str(len(REPLY)))
        self.end_headers()
        self.wfile.write(REPLY)

    def log_message(self, *_):
        pass


def write_bench(folder, clips):
    noise = np.random.default_rng(0).uniform(-0.3, 0.3, CLIP_SECONDS * SPEECH_RATE).astype(np.float32)
    wav = Sound(noise, SPEECH_RATE).encoded()
    question = {"task": "t", "family": "knowledge", "scorer": "choice", "choices": ["x", "y"], "answers": ["y"]}
    with (folder / "items.jsonl").open("w") as items:
        for number in range(clips):
            (folder / f"{number}.wav").write_bytes(wav[:-4] + number.to_bytes(4))
            own = {"id": str(number), "pair": str(number // 2), "language": ("en", "ko")[number % 2]}
            print(json.dumps({**own, **question, "audio": f"{number}.wav", "prompt": "Which?"}), file=items)


def timed(command, cache):
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, env={**os.environ, "KSPEECH_CACHE": cache})
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("The command failed.")
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clips", type=int, default=1000)
    parser.add_argument("--delay", type=float, default=0.0)
    parser.add_argument("--concurrency", type=int, default=32)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Server(("127.0.0.1", 0), Handler) as server:
        server.delay = options.delay
        threading.Thread(target=server.serve_forever, daemon=True).start()
        write_bench(Path(folder), options.clips)
        command = [sys.executable, "-m", "kspeech", "eval", "--model", "m", "--bench", folder, "--out", f"{folder}/run"]
        command += ["--base-url", f"http://127.0.0.1:{server.server_port}", "--concurrency", str(options.concurrency)]
        for name in ("first run", "repeat"):
            seconds, megabytes = timed(command, f"{folder}/cache")
            print(
                f"{options.clips} clips, {name}: {seconds:.1f} s, {options.clips / seconds:.0f}/s, {megabytes:.0f} MB"
            )
        server.shutdown()


if __name__ == "__main__":
    main()
