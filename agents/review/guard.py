"""Who may talk to the app: this machine's own browser, or anyone who has the token."""

import secrets
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kspeech.runtime.server import is_loopback

MAX_BODY_BYTES = 64 * 2**20

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


class Guard:
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request = Request(scope)
        refusal = self._refusal(request)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if self._token and not refusal and "token" in request.query_params:
                    headers.append("Set-Cookie", f"{_cookie(request)}={self._token}; HttpOnly; SameSite=Strict; Path=/")
            await send(message)

        return await (refusal or self._app)(scope, receive, send_guarded)

    def _refusal(self, request: Request) -> PlainTextResponse | None:
        host = request.headers.get("host", "")
        if self._token and not self._has_token(request, self._token):
            return PlainTextResponse("Open the whole link that you were given. 받으신 링크 전체를 열어 주세요.", 401)
        # A page elsewhere can point its own name at this machine, but cannot make that name `localhost`.
        if not self._token and not is_loopback(host if host.endswith("]") else host.rsplit(":", 1)[0]):
            return PlainTextResponse("This app answers only as localhost. Use --host to share it.", 403)
        if request.method in ("GET", "HEAD"):
            return None
        origin, site = request.headers.get("origin"), request.headers.get("sec-fetch-site", "same-origin")
        if site != "same-origin" or (origin is not None and urlsplit(origin).netloc != host):
            return PlainTextResponse("Another site cannot decide on drafts.", 403)
        # Forms on other sites cannot send these types, even from a browser that names no origin.
        if request.headers.get("content-type", "").split(";")[0] not in (
            "application/json",
            "application/octet-stream",
        ):
            return PlainTextResponse("Send application/json.", 415)
        length = request.headers.get("content-length", "")
        if not length.isdecimal() or int(length) > MAX_BODY_BYTES:
            return PlainTextResponse(f"A request states its length, of at most {MAX_BODY_BYTES // 2**20} MiB.", 413)
        return None

    @staticmethod
    def _has_token(request: Request, token: str) -> bool:
        given = request.query_params.get("token") or request.cookies.get(_cookie(request), "")
        return secrets.compare_digest(given.encode(), token.encode())


def _cookie(request: Request) -> str:
    """Browsers share cookies between ports, so two apps on one machine need two names."""
    return f"kspeech-{(request.scope.get('server') or ('', 0))[1]}"
