"""A client for OpenAI-compatible servers: time-outs, back-off, and the server's own words on failure."""

import ipaddress
import os
import random
import time
import urllib.request
from typing import Any

import orjson
import urllib3
from urllib3.exceptions import HTTPError, LocationParseError, NewConnectionError, ReadTimeoutError
from urllib3.util import Url

from kspeech.errors import BadInput, CallFailed, ModelUnavailable

KEY_VARIABLE = "KSPEECH_API_KEY"
DEFAULT_CONCURRENCY = 16
DEFAULT_TIMEOUT = 300.0
MAX_CONCURRENCY = 1024
MAX_RESPONSE_BYTES = 2**27

_FIRST_WAIT, _LONGEST_WAIT = 0.25, 60.0
_TRIES_WHEN_BROKEN, _TRIES_WHEN_BUSY, _TRIES_WHEN_SILENT = 6, 9, 2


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
        if not 1 <= concurrency <= MAX_CONCURRENCY or timeout <= 0:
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
        self._timeout = urllib3.Timeout(connect=min(timeout, 10.0), read=timeout)
        self._pool = _pool(url, concurrency)
        self._reached = False

    def post(self, route: str, payload: dict[str, Any]) -> bytes:
        """The body of a successful response. Raises CallFailed, or ModelUnavailable if no call can succeed."""
        body = orjson.dumps(payload)
        tries = 0
        while True:
            tries += 1
            try:
                return self._send(route, body)
            except _TryAgain as trouble:
                if tries >= trouble.tries:
                    raise CallFailed(f"{trouble} (tried {tries} times)") from None
                backoff = _FIRST_WAIT * 2 ** (tries - 1) * random.uniform(0.75, 1.25)
                time.sleep(min(max(trouble.wait, backoff), _LONGEST_WAIT))

    def model_names(self) -> list[str]:
        """The models that the server lists; none when it keeps no list."""
        try:
            return [str(model["id"]) for model in orjson.loads(self._send("models", None))["data"]]
        except _TryAgain, CallFailed, ModelUnavailable, ValueError, LookupError, TypeError:
            return []

    def quote(self, body: bytes) -> str:
        """What the server said, short and without the key, which some servers echo."""
        text = body[:100_000].decode(errors="replace")
        try:
            said = orjson.loads(text)
            error = said.get("error") or said
            text = str(error if isinstance(error, str) else error.get("message") or error.get("detail") or text)
        except orjson.JSONDecodeError, AttributeError:
            pass
        return " ".join(self.without_key(text).split())[:600] or "(nothing)"

    def without_key(self, text: str) -> str:
        for secret in (self._key, self._query):
            # Placeholder keys such as "x" or "EMPTY" are no secret, and would mangle ordinary words.
            text = text.replace(secret, "[key]") if len(secret) > 7 else text
        return text

    def _send(self, route: str, body: bytes | None) -> bytes:
        try:
            response = self._pool.request(
                "POST" if body else "GET",
                f"{self.address}/{route}{self._query}",
                body=body,
                headers=self._headers,
                timeout=self._timeout,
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
            problem = f"{self.address} did not answer within {self._timeout.read_timeout:g} s"
            raise _TryAgain(problem, _TRIES_WHEN_SILENT) from None
        except HTTPError as error:
            problem = self.without_key(f"{self.address} cannot be reached: {error.__cause__ or error}")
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
        return CallFailed(problem)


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


def _pool(url: Url, size: int) -> urllib3.PoolManager:
    # Only encrypted traffic takes the user's proxy, which then cannot read it.
    proxy = urllib.request.getproxies().get("https") if url.scheme == "https" else None
    if proxy and not urllib.request.proxy_bypass(url.host or ""):
        return urllib3.ProxyManager(proxy, maxsize=size)
    return urllib3.PoolManager(maxsize=size)
