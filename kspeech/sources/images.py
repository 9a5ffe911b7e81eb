"""Images that a data set links to: fetched once, from public addresses only, and stored under their hash."""

import hashlib
import io
import ipaddress
import os
import socket
import time
import urllib.request
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urljoin

import urllib3
from urllib3.exceptions import HTTPError
from urllib3.util import Url, parse_url

from kspeech.files import write_bytes
from kspeech.runtime.cache import Cache, content_key

HOSTS_VARIABLE = "KSPEECH_IMAGE_HOSTS"
MAX_IMAGE_BYTES = 2**25
MAX_PIXELS = 80_000_000

_SECONDS = 60.0
_REDIRECTS = 5
_FORMATS = {"PNG": "png", "JPEG": "jpg", "MPO": "jpg", "GIF": "gif", "WEBP": "webp"}
_NAT64 = ipaddress.ip_network("64:ff9b::/96")


@dataclass(frozen=True)
class Picture:
    """An image that has to be fetched or drawn. Pictures of one name are the same."""

    name: str
    load: Callable[[], bytes] = field(compare=False)
    """Raises ImageLost."""


class ImageLost(Exception):
    def __init__(self, reason: str, may_return: bool = False) -> None:
        super().__init__(reason)
        self.may_return = may_return
        """The trouble may pass, as when a server is busy."""


def store_image(data: bytes, bench_folder: Path) -> str:
    """Its path inside the bench, which is its SHA-256."""
    stem = f"images/{hashlib.sha256(data).hexdigest()}"
    # Decoding takes most of the time, and a copy that is there already was decoded before.
    for name in (f"{stem}.{suffix}" for suffix in _FORMATS.values()):
        if (path := bench_folder / name).is_file() and path.read_bytes() == data:
            return name
    write_bytes(bench_folder / (name := f"{stem}.{_suffix(data)}"), data)
    return name


def _suffix(data: bytes) -> str:
    from PIL import Image

    try:
        with Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "GIF", "WEBP")) as image:
            if image.width * image.height > MAX_PIXELS:
                raise ImageLost(f"it has over {MAX_PIXELS:,} pixels")
            image.load()
            return _FORMATS[str(image.format)]
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise ImageLost("it is not a whole PNG, JPEG, GIF or WebP image") from error


def fetch_image(link: str) -> bytes:
    """The first copy that was ever fetched, since a link may die or change. Raises ImageLost."""
    cache = Cache("linked-images")
    if (data := cache.get(content_key(link))) is None:
        _suffix(data := _download(link))
        cache.put(content_key(link), data)
    return data


def _download(link: str) -> bytes:
    deadline = time.monotonic() + _SECONDS
    try:
        for _ in range(_REDIRECTS + 1):
            with _get(_web_address(link)) as response:
                if not (target := response.get_redirect_location()):
                    return _body(response, deadline)
            link = urljoin(link, target)
    except (HTTPError, OSError) as error:
        raise ImageLost("its server cannot be reached", may_return=True) from error
    except ValueError as error:
        raise ImageLost("its link is not an http or https address") from error
    raise ImageLost("its link redirects too often")


def _web_address(link: str) -> Url:
    try:
        url = parse_url(link)
    except HTTPError:
        url = Url()
    if url.scheme not in ("http", "https") or not url.host or url.auth:
        raise ImageLost("its link is not an http or https address")
    return url


def _get(url: Url) -> urllib3.BaseHTTPResponse:
    """Connects to the very address that was checked, so that a name cannot resolve to another in between."""
    host, port = str(url.host).strip("[]"), url.port or (443 if url.scheme == "https" else 80)
    addresses = [str(found[4][0]) for found in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]
    public = all(map(is_public, addresses))
    allowed = os.environ.get(HOSTS_VARIABLE, "").lower().replace(",", " ").split()
    if not public and {host, f"{url.host}:{port}"}.isdisjoint(allowed):
        raise ImageLost(f"{url.netloc} is a private address (to allow it, list it in {HOSTS_VARIABLE})")
    headers = {"Host": str(url.netloc), "User-Agent": "kspeech"}
    proxy = urllib.request.getproxies().get(str(url.scheme))
    if public and proxy and not urllib.request.proxy_bypass(host):
        manager: urllib3.PoolManager = urllib3.ProxyManager(proxy)
    else:
        names = {"server_hostname": host, "assert_hostname": host} if url.scheme == "https" else {}
        manager = urllib3.PoolManager(1, None, **names)
        address = min(addresses, key=lambda address: ":" in address)
        url = url._replace(host=f"[{address}]" if ":" in address else address)
    timeout = urllib3.Timeout(connect=10, read=30)
    return manager.request(
        "GET", url.url, headers=headers, timeout=timeout, retries=False, redirect=False, preload_content=False
    )


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        translated = ipaddress.IPv4Address(ip.packed[-4:]) if ip in _NAT64 else None
        ip = ip.ipv4_mapped or ip.sixtofour or translated or ip
    return ip.is_global and not ip.is_multicast and not ip.is_reserved


def _body(response: urllib3.BaseHTTPResponse, deadline: float) -> bytes:
    if response.status != 200:
        busy = response.status in (408, 429) or response.status >= 500
        raise ImageLost(f"its server answered {response.status}", may_return=busy)
    body = bytearray()
    while len(body) <= MAX_IMAGE_BYTES and (chunk := response.read1(2**16, decode_content=True)):
        body += chunk
        if time.monotonic() > deadline:
            raise ImageLost(f"it took over {_SECONDS:g} s to fetch", may_return=True)
    if len(body) > MAX_IMAGE_BYTES:
        raise ImageLost(f"it is over the limit of {MAX_IMAGE_BYTES // 2**20} MiB")
    return bytes(body)
