"""A stand-in for the hub on loopback, and data sets in the published schemas."""

import hashlib
import json
import re
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

import pyarrow
import pyarrow.parquet

from kspeech.runtime.cache import cache_folder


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
        self.server.bytes_sent += len(body) * (self.command != "HEAD")
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body * (self.command != "HEAD"))

    def log_message(self, *_):
        pass


@contextmanager
def fake_hub(folder, monkeypatch):
    """Serves `folder/owner/name` as data sets. Add a repo to `.gated`; `.files_left` counts down to an outage."""
    monkeypatch.setattr("huggingface_hub.utils._headers.get_token", lambda: None)
    with serving(_HubHandler, folder=folder, gated=set(), files_left=float("inf")) as server:
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        # The libraries read the variable once, as they are imported.
        monkeypatch.setattr("huggingface_hub.constants.ENDPOINT", server.url)
        template = server.url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr("huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(cache_folder("libraries")))
        monkeypatch.setenv("HF_HOME", str(cache_folder("libraries")))
        if "datasets" in sys.modules:
            monkeypatch.setattr("datasets.config.HF_ENDPOINT", server.url)
        yield server


def commit_of(repo):
    return hashlib.sha1(repo.encode()).hexdigest()


class _HubHandler(QuietHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        pattern = r"(?:/api)?/datasets/([^/]+/[^/]+)(?:/(revision|tree|paths-info|resolve)/([^/]+)/?(.*))?"
        if not (asked := re.fullmatch(pattern, url.path)):
            return self.answer(404)
        repo, what, revision, name = asked[1], asked[2], asked[3] or "main", unquote(asked[4] or "")
        root, commit = self.server.folder / repo, {"X-Repo-Commit": commit_of(repo)}
        if not root.is_dir():
            return self.answer(401, headers={"X-Error-Code": "RepoNotFound"})
        if revision not in ("main", commit_of(repo)):
            return self.answer(404, headers={"X-Error-Code": "RevisionNotFound"})
        if what == "resolve" and repo in self.server.gated and name != "README.md":
            return self.answer(401, headers={"X-Error-Code": "GatedRepo"})
        if not (root / name).exists():
            return self.answer(404, headers={"X-Error-Code": "EntryNotFound", **commit})
        if what == "resolve":
            return self._send((root / name).read_bytes(), commit)
        if what == "tree":
            deep = parse_qs(url.query).get("recursive", [""])[0].lower() in ("true", "1")
            found = [_entry(path, root) for path in sorted((root / name).glob("**/*" if deep else "*"))]
        elif what == "paths-info":
            names = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())["paths"]
            found = [_entry(root / name, root) for name in names if (root / name).exists()]
        else:
            files = (_entry(path, root) for path in root.rglob("*") if path.is_file())
            siblings = [{"rfilename": file["path"], "size": file["size"]} for file in files]
            found = {"id": repo, "sha": commit_of(repo), "siblings": siblings}
        return self.answer(200, json.dumps(found).encode())

    do_HEAD = do_POST = do_GET

    def _send(self, data, headers):
        self.server.files_left -= self.command == "GET"
        if self.server.files_left < 0:
            return self.answer(410)
        headers |= {"ETag": f'"{hashlib.sha1(data).hexdigest()}"'}
        if not (part := re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers["Range"] or "")):
            return self.answer(200, data, headers)
        return self.answer(206, data[int(part[1]) : int(part[2] or len(data)) + 1], headers)


def _entry(path, root):
    name, kind = path.relative_to(root).as_posix(), "file" if path.is_file() else "directory"
    return {"type": kind, "path": name, "size": path.stat().st_size * path.is_file(), "oid": commit_of(name)}
