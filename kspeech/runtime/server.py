"""A client for OpenAI-compatible servers: time-outs, back-off, and the server's own words on failure."""

import ipaddress
import os
import random
import threading
import time
from functools import cached_property
from typing import Any

import orjson
import urllib3
from urllib3.exceptions import HTTPError, LocationParseError, NewConnectionError, ReadTimeoutError
from urllib3.util import Url

from kspeech.errors import BadInput, CallFailed, ModelUnavailable
from kspeech.runtime.cache import Cache, content_key
from kspeech.runtime.connections import connection_pool
from kspeech.runtime.secrets import SHORTEST_SECRET, is_secret_name, redacted, secrets_in
from kspeech.workers.threads import MAX_CONCURRENCY

KEY_VARIABLE = "KSPEECH_API_KEY"
DEFAULT_CONCURRENCY = 16
DEFAULT_TIMEOUT = 300.0
MAX_RESPONSE_BYTES = 2**27

_FIRST_WAIT, _LONGEST_WAIT = 0.25, 60.0
_CONNECT_TIMEOUT, _LIST_TIMEOUT = 10.0, 30.0
_LONGEST_TIMEOUT = 2**21
"""Over three weeks, and about the most that a socket takes."""
_TRIES_WHEN_BROKEN, _TRIES_WHEN_BUSY, _TRIES_WHEN_SILENT = 6, 9, 2


class Refused(CallFailed):
    """The server found fault with this one request."""

    def __init__(self, problem: str, said: str = "") -> None:
        super().__init__(problem)
        self.said = said


class _TryAgain(Exception):
    def __init__(self, problem: str, tries: int, wait: float = 0.0) -> None:
        super().__init__(problem)
        self.tries, self.wait = tries, wait


class Server:
    """Blocking and safe to share between threads. Redirects are not followed: data goes only to this address."""

    def __init__(
        self,
        base_url: str,
        *,
        concurrency: int = DEFAULT_CONCURRENCY,
        timeout: float = DEFAULT_TIMEOUT,
        key_variable: str = KEY_VARIABLE,
    ) -> None:
        if not 1 <= concurrency <= MAX_CONCURRENCY or not timeout > 0:
            raise BadInput(f"Concurrency must be 1 to {MAX_CONCURRENCY}, and the time-out above zero.")
        url = _parse(base_url)
        path = (url.path or "").rstrip("/").removesuffix("/chat/completions") or "/v1"
        self.address = url._replace(path=path, query=None, fragment=None).url
        """The base URL without its query, which may hold a key: safe to record."""
        self.concurrency = concurrency
        self._query = f"?{url.query}" if url.query else ""
        self._key_variable, self._key = key_variable, _api_key(url, key_variable)
        self._headers = {"Content-Type": "application/json"}
        if self._key:
            self._headers["Authorization"] = f"Bearer {self._key}"
        self._secrets = {self._key, *secrets_in(self._query)}
        self._timeout = min(timeout, _LONGEST_TIMEOUT)
        self._pool = connection_pool(url, concurrency)
        self._reached, self._listing = False, threading.Lock()

    def post(self, route: str, payload: dict[str, Any]) -> bytes:
        """The body of a successful response. Raises CallFailed, or ModelUnavailable if no call can succeed."""
        body = orjson.dumps(payload)
        tries = 0
        while True:
            tries += 1
            try:
                return self._send(route, body, self._timeout)
            except _TryAgain as trouble:
                if tries >= trouble.tries:
                    raise CallFailed(f"{trouble} (tried {tries} times)") from None
                backoff = _FIRST_WAIT * 2 ** (tries - 1) * random.uniform(0.75, 1.25)
                time.sleep(min(max(trouble.wait, backoff), _LONGEST_WAIT))

    def model_names(self) -> list[str]:
        """The models that the server lists; none when it keeps no list."""
        return list(self._roots)

    def behind(self, *names: str) -> dict[str, str]:
        """What else decides which weights answer to the first listed of these names. Holds no key."""
        # A server with one model may answer to any name.
        roots = [self._roots[name] for name in names if name in self._roots] or list(self._roots.values())
        root = roots[0] if roots and (len(roots) == 1 or self._roots.keys() & names) else None
        found = {"root": None if root in names else root, "query": self._deployment}
        return {kind: value for kind, value in found.items() if value}

    def version_of(self, name: str) -> str:
        """Which model answers to `name`, at whatever address."""
        return ", ".join([name, *(f"{kind} {value}" for kind, value in self.behind(name).items())])

    def identity_of(self, name: str) -> str:
        return f"{self.version_of(name)} at {self.address}"

    def quote(self, body: bytes) -> str:
        """What the server said, short and without the key, which some servers echo."""
        text = body[:100_000].decode(errors="replace")
        try:
            said = orjson.loads(text)
            error = said.get("error") or said
            text = str(error if isinstance(error, str) else error.get("message") or error.get("detail") or text)
        except orjson.JSONDecodeError, AttributeError:
            pass
        return " ".join(redacted(text, self._secrets).split())[:600] or "(nothing)"

    def redacted_reply(self, text: str) -> str:
        return redacted(text, self._secrets, SHORTEST_SECRET)

    @property
    def _roots(self) -> dict[str, str]:
        with self._listing:
            return self._listed

    @cached_property
    def _listed(self) -> dict[str, str]:
        """Each listed model's weights. A server that is off has those that it last listed, so a run repeats."""
        cache, key = Cache("servers"), content_key(self.address, self._deployment)
        try:
            listed = orjson.loads(self._send("models", None, min(self._timeout, _LIST_TIMEOUT)))["data"]
            roots = {str(model["id"]): str(model.get("root") or model["id"]) for model in listed}
        except _TryAgain, CallFailed, ModelUnavailable, ValueError, LookupError, TypeError:
            return dict(orjson.loads(cache.get(key) or b"{}"))
        roots = {name: self.redacted_reply(root) for name, root in roots.items()}
        cache.put(key, orjson.dumps(roots))
        return roots

    @cached_property
    def _deployment(self) -> str | None:
        """A hash of the URL's query, which can choose the model. A new key is not a new model."""
        parameters = [each for each in self._query[1:].split("&") if each and not is_secret_name(each.split("=")[0])]
        return content_key(sorted(parameters))[:12] if parameters else None

    def _send(self, route: str, body: bytes | None, timeout: float) -> bytes:
        try:
            response = self._pool.request(
                "POST" if body else "GET",
                f"{self.address}/{route}{self._query}",
                body=body,
                headers=self._headers,
                timeout=urllib3.Timeout(connect=min(timeout, _CONNECT_TIMEOUT), read=timeout),
                retries=False,
                redirect=False,
                preload_content=False,
            )
            self._reached = True
            data = response.read(MAX_RESPONSE_BYTES + 1) if response.length_remaining is None else None
            if len(data or b"") > MAX_RESPONSE_BYTES or (response.length_remaining or 0) > MAX_RESPONSE_BYTES:
                response.close()
                raise CallFailed(f"{self.address} sent more than {MAX_RESPONSE_BYTES // 2**20} MiB")
            data = response.read() if data is None else data
            response.release_conn()
        except ReadTimeoutError:
            problem = f"{self.address} did not answer within {timeout:g} s"
            raise _TryAgain(problem, _TRIES_WHEN_SILENT) from None
        except HTTPError as error:
            problem = redacted(f"{self.address} cannot be reached: {error.__cause__ or error}", self._secrets)
            if isinstance(error, NewConnectionError) and not self._reached:
                raise ModelUnavailable(f"{problem}. Is the server running?") from None
            raise _TryAgain(problem, _TRIES_WHEN_BROKEN) from None
        if not 200 <= response.status < 300:
            raise self._refusal(response, data)
        return data

    def _refusal(self, response: urllib3.BaseHTTPResponse, data: bytes) -> Exception:
        status = response.status
        problem = f"{self.address} answered {status}: {self.quote(data)}"
        if status == 401:
            return ModelUnavailable(f"{problem} (the key is read from {self._key_variable})")
        if status < 400 or status in (402, 404, 405) or b"insufficient_quota" in data:
            return ModelUnavailable(problem)
        if status in (408, 429) or status >= 500:
            try:
                wait = urllib3.Retry().get_retry_after(response) or 0.0
            except HTTPError:
                wait = 0.0
            return _TryAgain(problem, _TRIES_WHEN_BUSY if status == 429 else _TRIES_WHEN_BROKEN, wait)
        return Refused(problem, redacted(data[:100_000].decode(errors="replace"), self._secrets))


def _parse(base_url: str) -> Url:
    try:
        url = urllib3.util.parse_url(base_url.strip())
    except LocationParseError:
        url = Url()
    if url.scheme not in ("http", "https") or not url.host:
        raise BadInput("A base URL looks like http://localhost:8000/v1.")
    if url.auth:
        raise BadInput(f"Take the credentials out of the base URL, and put the key in {KEY_VARIABLE}.")
    return url


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"


def _api_key(url: Url, variable: str) -> str:
    key = os.environ.get(variable)
    # OpenAI's key is not offered to other companies' servers.
    if key is None and (url.host == "api.openai.com" or is_loopback(url.host or "")):
        key = os.environ.get("OPENAI_API_KEY")
    key = (key or "").strip()
    if not (key.isascii() and key.isprintable()):
        raise BadInput(f"The key in {variable} or OPENAI_API_KEY has characters that no key has.")
    return key
