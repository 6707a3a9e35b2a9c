"""Reads standard input as if it were a saved file."""

import sys
from functools import cache
from hashlib import sha256
from pathlib import Path

from scrapy import Request
from scrapy.http import Response
from scrapy.settings import Settings

from topkcrawl.errors import BadInput

STDIN = Path("/dev/stdin")  # stands for "-" among paths, and is never opened
STDIN_URL = "file:///dev/stdin?"


@cache
def stdin_bytes() -> bytes:
    if sys.stdin is None or sys.stdin.isatty():
        raise BadInput("- reads standard input; pipe something into the command")
    if not (content := sys.stdin.buffer.read()).strip():
        raise BadInput("standard input is empty")
    return content


def stdin_url() -> str:
    """A URL for the piped page, with its hash so that the store keeps piped pages apart."""
    return STDIN_URL + sha256(stdin_bytes()).hexdigest()[:16]


class StdinMiddleware:
    """Answers a crawl's request for the piped page."""

    @classmethod
    def add_to(cls, settings: Settings) -> None:
        middlewares = settings.getdict("DOWNLOADER_MIDDLEWARES") | {cls: 1}
        settings.set("DOWNLOADER_MIDDLEWARES", middlewares, priority="cmdline")

    def process_request(self, request: Request) -> Response | None:
        is_piped = request.url.startswith(STDIN_URL)
        return Response(request.url, body=stdin_bytes()) if is_piped else None
