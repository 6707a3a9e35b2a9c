"""Lets a crawl render a page that was piped in."""

from scrapy import Request
from scrapy.http import Response
from scrapy.settings import Settings

from topkcrawl.sources.stdin import STDIN_URL, stdin_bytes


class StdinMiddleware:
    """Answers a crawl's request for the piped page."""

    @classmethod
    def add_to(cls, settings: Settings) -> None:
        middlewares = settings.getdict("DOWNLOADER_MIDDLEWARES") | {cls: 1}
        settings.set("DOWNLOADER_MIDDLEWARES", middlewares, priority="cmdline")

    def process_request(self, request: Request) -> Response | None:
        is_piped = request.url.startswith(STDIN_URL)
        return Response(request.url, body=stdin_bytes()) if is_piped else None
