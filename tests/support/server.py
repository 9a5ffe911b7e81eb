"""A scripted OpenAI-compatible server on loopback."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Request:
    path: str
    headers: dict
    json: dict

    def parts(self, kind):
        contents = [message["content"] for message in self.json["messages"]]
        return [part for content in contents if isinstance(content, list) for part in content if part["type"] == kind]

    @property
    def text(self):
        """All the text of a chat request."""
        plain = [message["content"] for message in self.json["messages"] if isinstance(message["content"], str)]
        return "\n".join(plain + [part["text"] for part in self.parts("text")])


@dataclass
class Response:
    body: bytes | dict = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


def chat_response(text, finish_reason="stop"):
    choice = {"message": {"role": "assistant", "content": text}, "finish_reason": finish_reason}
    return Response({"choices": [choice], "usage": {"prompt_tokens": 10, "completion_tokens": 2}})


class FakeServer(ThreadingHTTPServer):
    """Set `respond` to a function from a Request to the reply's text, or to a whole Response."""

    request_queue_size = 128

    def __init__(self, respond=lambda request: "A", keep_requests=True):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.respond, self.requests, self.keep_requests = respond, [], keep_requests
        self.models = None
        """Set it to `{name: root}` to have the server list its models."""
        self.url = f"http://127.0.0.1:{self.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """Clients are killed on purpose; anything else is a fault in the test."""
        import sys

        if not isinstance(sys.exception(), (ConnectionError, json.JSONDecodeError)):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request(self.path, dict(self.headers), body)
        if self.server.keep_requests:
            self.server.requests.append(request)
        self._send(self.server.respond(request))

    def do_GET(self):
        if self.server.models is None:
            return self._send(Response(status=404))
        return self._send(Response({"data": [{"id": name, "root": root} for name, root in self.server.models.items()]}))

    def _send(self, response):
        if isinstance(response, str):
            response = chat_response(response)
        data = response.body if isinstance(response.body, bytes) else json.dumps(response.body).encode()
        self.send_response(response.status)
        for name, value in {"Content-Length": len(data), **response.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass
