"""HTTP connections whose time-out covers a whole response, where urllib3's starts again with every byte."""

import http.client
import io
import socket
import time
import urllib.request
from typing import Any

import urllib3
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.util import Url


def connection_pool(url: Url, size: int) -> urllib3.PoolManager:
    # Only encrypted traffic takes the user's proxy, which then cannot read it.
    proxy = urllib.request.getproxies().get("https") if url.scheme == "https" else None
    if proxy and not urllib.request.proxy_bypass(url.host or ""):
        pool: urllib3.PoolManager = urllib3.ProxyManager(proxy, maxsize=size)
    else:
        pool = urllib3.PoolManager(maxsize=size)
    pool.pool_classes_by_scheme = {"http": _Pool, "https": _SecurePool}
    return pool


class _UntilDeadline(io.RawIOBase):
    def __init__(self, connection: socket.socket, reader: io.BufferedIOBase) -> None:
        self._connection, self._reader = connection, reader
        self._deadline = time.monotonic() + (connection.gettimeout() or 0)

    def readable(self) -> bool:
        return True

    def close(self) -> None:
        super().close()
        self._reader.close()

    def readinto(self, buffer: Any) -> int | None:
        if (left := self._deadline - time.monotonic()) <= 0:
            raise TimeoutError
        self._connection.settimeout(left)
        return self._reader.readinto1(buffer)


class _Response(http.client.HTTPResponse):
    def __init__(self, connection: socket.socket, *args: Any, **kwargs: Any) -> None:
        super().__init__(connection, *args, **kwargs)
        self.fp = io.BufferedReader(_UntilDeadline(connection, self.fp))


class _Pool(urllib3.HTTPConnectionPool):
    class ConnectionCls(HTTPConnection):
        response_class = _Response


class _SecurePool(urllib3.HTTPSConnectionPool):
    class ConnectionCls(HTTPSConnection):
        response_class = _Response
