"""Running the app on an address."""

import secrets
import socket
import threading
from pathlib import Path

import uvicorn

from kspeech.agents.review.app import create_app
from kspeech.agents.review.views import differences
from kspeech.agents.store import Store
from kspeech.errors import BadInput
from kspeech.runtime.server import is_loopback

_EVERY_ADDRESS = ("0.0.0.0", "::")


class ReviewApp:
    """Listens from the moment it is made, and answers once `serve` is called."""

    def __init__(self, folder: Path, host: str, port: int) -> None:
        self._store = Store(folder)
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            self._socket = socket.create_server((host, port), family=family)
        except OSError as error:
            raise BadInput(f"Cannot listen on {host}, port {port}: {error.strerror}. Try another --port.") from error
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        address, bound_port = self._socket.getsockname()[:2]
        self.token = None if is_loopback(address) else secrets.token_urlsafe(24)
        name = socket.gethostname() if address in _EVERY_ADDRESS else f"[{address}]" if ":" in address else address
        self.url = f"http://{name}:{bound_port}/" + (f"?token={self.token}" if self.token else "")
        # An access log would hold the token.
        config = uvicorn.Config(create_app(self._store, self.token), log_level="warning", access_log=False, ws="none")
        self._server = uvicorn.Server(config)

    def serve(self) -> None:
        """Until Ctrl-C or `stop`."""
        # Load the reading tables now, so that the first clip does not wait for them.
        threading.Thread(target=differences, args=("1", "1", "ko"), daemon=True).start()
        with self._store, self._socket:
            self._server.run([self._socket])

    def stop(self) -> None:
        self._server.should_exit = True
