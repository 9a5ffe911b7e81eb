"""A stand-in for the hub on loopback, and data sets in the published schemas."""

import hashlib
import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import pyarrow
import pyarrow.parquet


def write_parquet(path, rows, row_group_size=4):
    path.parent.mkdir(parents=True, exist_ok=True)
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), path, row_group_size=row_group_size)
    return path


@contextmanager
def serving(handler, **attributes):
    """An HTTP server of our own on loopback, which keeps the path of each request."""
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        vars(server).update(attributes, url=f"http://127.0.0.1:{server.server_port}", requests=[], bytes_sent=0)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class QuietHandler(BaseHTTPRequestHandler):
    def answer(self, status, body=b"", headers=None):
        self.server.requests.append(self.path)
        self.server.bytes_sent += len(body)
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def fake_hub(folder, monkeypatch):
    """Serves `folder/owner/name` as data sets. Add a repo to `.gated`; `.files_left` counts down to an outage."""
    monkeypatch.setattr("huggingface_hub.utils._headers.get_token", lambda: None)
    with serving(_HubHandler, folder=folder, gated=set(), files_left=float("inf")) as server:
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        yield server


def commit_of(repo):
    return hashlib.sha1(repo.encode()).hexdigest()


class _HubHandler(QuietHandler):
    def do_GET(self):
        path = unquote(urlsplit(self.path).path)
        if listing := re.fullmatch(r"/api/datasets/([^/]+/[^/]+)/revision/(.+)", path):
            self._list(*listing.groups())
        elif file := re.fullmatch(r"/datasets/([^/]+/[^/]+)/resolve/([0-9a-f]{40})/(.+)", path):
            self._send(file[1], file[3])
        else:
            self.answer(404)

    def _list(self, repo, revision):
        root = self.server.folder / repo
        if not root.is_dir():
            return self.answer(401, headers={"X-Error-Code": "RepoNotFound"})
        if revision not in ("main", commit_of(repo)):
            return self.answer(404, headers={"X-Error-Code": "RevisionNotFound"})
        paths = [path for path in root.rglob("*") if path.is_file()]
        files = [{"rfilename": path.relative_to(root).as_posix(), "size": path.stat().st_size} for path in paths]
        return self.answer(200, json.dumps({"id": repo, "sha": commit_of(repo), "siblings": files}).encode())

    def _send(self, repo, name):
        if repo in self.server.gated:
            return self.answer(401, headers={"X-Error-Code": "GatedRepo"})
        self.server.files_left -= 1
        if self.server.files_left < 0:
            return self.answer(410)
        first, last = map(int, re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers["Range"]).groups())
        with (self.server.folder / repo / name).open("rb") as file:
            file.seek(first)
            return self.answer(206, file.read(last - first + 1))
