"""Serves the crawled sites' pictures, so that those sites do not learn who visits the portal.

A page names each picture by a signed address, so nobody can have the portal fetch another. The
downloads run on the event loop, where a slow host holds no request thread.
"""

import asyncio
import re
import socket
from contextlib import suppress
from functools import cache
from ipaddress import ip_address
from time import monotonic
from typing import Any

import aiohttp
from django.conf import settings
from django.core.signing import BadSignature, Signer
from django.http import HttpResponse
from yarl import URL

from topkcrawl.network.addresses import is_permitted
from topkcrawl.settings import USER_AGENT
from topkcrawl.urls import web_url

PREFIX = "/pictures/"
MAX_BYTES = 5 << 20
DOWNLOAD_SECONDS = 10
WAIT_SECONDS = 3  # a browser has few connections to the portal, and its next click needs one
CONNECTIONS, CONNECTIONS_PER_HOST = 32, 4
CACHE_BYTES, CACHE_ENTRIES = 64 << 20, 4096
KEPT_SECONDS, RETRY_SECONDS = 3600, 60
# Each group is named after its media type. Servers often send the wrong one.
FORMATS = re.compile(
    rb"(?P<jpeg>\xff\xd8\xff)|(?P<png>\x89PNG)|(?P<gif>GIF8)|(?P<webp>RIFF....WEBP)"
    rb"|(?P<avif>....ftypavi)",
    re.DOTALL,
)
SVG = "image/svg+xml"
# An SVG that is opened as a page must run no script and load nothing.
SANDBOX = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:"
HEADERS = {
    "Content-Security-Policy": SANDBOX,
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": f"max-age={KEPT_SECONDS}",
}

demo_servers: set[tuple[str, int]] = set()  # on loopback, and let through by the guard
_pictures: dict[str, "Picture"] = {}  # by URL, the oldest first


class Picture:
    """One picture, whose download starts at once. It has no body until that has succeeded."""

    def __init__(self, url: str) -> None:
        self.body, self.media_type, self.expires = b"", "", monotonic() + RETRY_SECONDS
        self.download = asyncio.create_task(self._download(url))
        self.download.add_done_callback(lambda _: _trim_cache())

    async def _download(self, url: str) -> None:
        with suppress(aiohttp.ClientError, OSError, ValueError):
            # As it was written: quoting it anew would break a CDN's signature.
            async with session().get(URL(web_url(url) or "", encoded=True)) as response:
                body = bytearray()
                while len(body) <= MAX_BYTES and (chunk := await response.content.readany()):
                    body += chunk
            known = FORMATS.match(body)
            if len(body) <= MAX_BYTES and (known or response.content_type == SVG):
                self.body, self.expires = bytes(body), monotonic() + KEPT_SECONDS
                self.media_type = f"image/{known.lastgroup}" if known else SVG


def picture_path(url: str) -> str:
    """The portal's own address for a crawled picture."""
    return PREFIX + Signer(salt=PREFIX).sign_object(url, compress=True)


async def serve(path: str) -> HttpResponse:
    """Answers a request for a `picture_path`, from the cache or by a download."""
    try:
        url = Signer(salt=PREFIX).unsign_object(path.removeprefix(PREFIX))
    except BadSignature:
        return HttpResponse(status=404)
    if not (picture := _pictures.get(url)) or picture.expires < monotonic():
        _pictures.pop(url, None)
        picture = _pictures[url] = Picture(url)
    await asyncio.wait([picture.download], timeout=WAIT_SECONDS)
    if not picture.body:
        return HttpResponse(status=502)
    return HttpResponse(picture.body, picture.media_type, headers=HEADERS)


def _trim_cache() -> None:
    size = sum(len(picture.body) for picture in _pictures.values())
    while size > CACHE_BYTES or len(_pictures) > CACHE_ENTRIES:
        size -= len(_pictures.pop(next(iter(_pictures))).body)


@cache
def session() -> aiohttp.ClientSession:
    """The client for all downloads. It keeps no cookies, and uses no proxy."""
    connector = aiohttp.TCPConnector(
        limit=CONNECTIONS, limit_per_host=CONNECTIONS_PER_HOST, socket_factory=_guarded_socket
    )
    return aiohttp.ClientSession(
        connector=connector,
        cookie_jar=aiohttp.DummyCookieJar(),
        headers={"User-Agent": USER_AGENT, "Accept": "image/*"},
        timeout=aiohttp.ClientTimeout(DOWNLOAD_SECONDS),
        raise_for_status=True,
        requote_redirect_url=False,
    )


def _guarded_socket(target: Any) -> socket.socket:
    """A socket for a permitted address. It sees each as dialled, after lookups and redirects."""
    family, kind, protocol, _, address = target
    is_demo = address[:2] in demo_servers
    if not (is_demo or is_permitted(ip_address(address[0]), settings.TOPK.allowed_networks)):
        raise PermissionError("not a public address")
    return socket.socket(family, kind, protocol)
