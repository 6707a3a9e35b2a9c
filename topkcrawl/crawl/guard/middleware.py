"""Checks the requests whose connections our handler does not make: a proxy's, or another's."""

from typing import Self
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from topkcrawl.crawl.guard.addon import HANDLER
from topkcrawl.crawl.guard.starts import policy_for


class GuardMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.handlers = crawler.settings.getwithbase("DOWNLOAD_HANDLERS")

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        if request.meta.get("proxy") or self.handlers[urlsplit(request.url).scheme] != HANDLER:
            await policy_for(request, self.crawler).check_async(request.url)

    async def process_response(self, request: Request, response: Response) -> Response:
        if response.url != request.url:  # some handlers follow redirects themselves
            await policy_for(request, self.crawler).check_async(response.url)
        return response
