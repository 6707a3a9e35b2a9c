"""Serves the crawled sites' pictures, so that those sites do not learn who visits the portal.

A page names each picture by a signed address, so nobody can have the portal fetch another. The
downloads run on the event loop, where a slow host holds no request thread.
"""

import asyncio
import re
import socket
from contextlib import suppress
from ipaddress import ip_address
from time import monotonic
from typing import Any, NamedTuple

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

demo_servers: set[tuple[str, int]] = set()  # on loopback, and let through by the guard


class Picture(NamedTuple):
    """The outcome of a download. One that failed has no body."""

    expires: float
    body: bytes = b""
    media_type: str = ""


def picture_path(url: str) -> str:
    """The portal's own address for a crawled picture."""
    return PREFIX + Signer(salt=PREFIX).sign_object(url, compress=True)


class PictureProxy:
    """Answers requests for pictures from its cache, or downloads them behind the strict guard."""

    def __init__(self) -> None:
        self._session: aiohttp.ClientSession | None = None
        self._cache: dict[str, Picture] = {}  # the oldest first
        self._downloads: dict[str, asyncio.Task[None]] = {}

    async def respond(self, path: str) -> HttpResponse:
        try:
            url = Signer(salt=PREFIX).unsign_object(path.removeprefix(PREFIX))
        except BadSignature:
            return HttpResponse(status=404)
        if url not in self._cache or self._cache[url].expires < monotonic():
            if url not in self._downloads:
                self._downloads[url] = asyncio.create_task(self._renew(url))
            await asyncio.wait([self._downloads[url]], timeout=WAIT_SECONDS)
        if not (picture := self._cache.get(url)) or not picture.body:
            return HttpResponse(status=502)
        headers = {"Content-Security-Policy": SANDBOX, "X-Content-Type-Options": "nosniff"}
        headers["Cache-Control"] = f"max-age={KEPT_SECONDS}"
        return HttpResponse(picture.body, picture.media_type, headers=headers)

    async def close(self) -> None:
        if self._session:
            await self._session.close()

    async def _renew(self, url: str) -> None:
        """Downloads a picture into the cache, and drops the oldest ones that no longer fit."""
        picture = Picture(monotonic() + RETRY_SECONDS)
        try:
            with suppress(aiohttp.ClientError, OSError, ValueError):
                picture = await self._download(url)
        finally:
            del self._downloads[url]
        self._cache.pop(url, None)
        self._cache[url] = picture
        size = sum(len(kept.body) for kept in self._cache.values())
        while size > CACHE_BYTES or len(self._cache) > CACHE_ENTRIES:
            size -= len(self._cache.pop(next(iter(self._cache))).body)

    async def _download(self, url: str) -> Picture:
        self._session = self._session or aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(
                limit=CONNECTIONS,
                limit_per_host=CONNECTIONS_PER_HOST,
                socket_factory=_guarded_socket,
            ),
            cookie_jar=aiohttp.DummyCookieJar(),
            headers={"User-Agent": USER_AGENT, "Accept": "image/*"},
            timeout=aiohttp.ClientTimeout(DOWNLOAD_SECONDS),
            raise_for_status=True,
            requote_redirect_url=False,
        )
        # As it was written: quoting it anew would break a CDN's signature.
        async with self._session.get(URL(web_url(url) or "", encoded=True)) as response:
            body = bytearray()
            while len(body) <= MAX_BYTES and (chunk := await response.content.readany()):
                body += chunk
        known = FORMATS.match(body)
        if len(body) > MAX_BYTES or not (known or response.content_type == SVG):
            raise ValueError("too large, or no picture")
        media_type = f"image/{known.lastgroup}" if known else SVG
        return Picture(monotonic() + KEPT_SECONDS, bytes(body), media_type)


def _guarded_socket(target: Any) -> socket.socket:
    """A socket for a permitted address. It sees each as dialled, after lookups and redirects."""
    family, kind, protocol, _, address = target
    is_demo = address[:2] in demo_servers
    if not (is_demo or is_permitted(ip_address(address[0]), settings.TOPK.allowed_networks)):
        raise PermissionError("not a public address")
    return socket.socket(family, kind, protocol)


proxy = PictureProxy()
