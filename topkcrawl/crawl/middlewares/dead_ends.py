"""Stops following links where a site makes up pages for ever, as a calendar does.

Pages whose addresses differ only in numbers are a series. Once many of a series in a row have
shown nothing new but numbers, the links of any more such pages lead nowhere.
"""

import re
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable
from typing import Any
from urllib.parse import unquote

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import HtmlResponse, Response

from topkcrawl.crawl.component import Component
from topkcrawl.crawl.scope import HOPS, PARTIAL_LIST
from topkcrawl.crawl.stats import DEAD_END_EXAMPLE, DEAD_END_LINKS, DEAD_ENDS
from topkcrawl.urls import site_of

FREE_HOPS = 2  # links this near to a start page are always followed
MAX_REPEATS = 50
MAX_REMEMBERED = 200_000
MAX_NUMBERS = 6
NUMBER = re.compile(r"(?<![A-Za-z])[A-Za-z]*+\d[A-Za-z\d]*")  # session keys and the like too
WORD = re.compile(r"[^\W_]+")
TEXTS = "//text()[not(parent::script or parent::style)]"


class DeadEnds(Component):
    """A spider middleware that drops the links of a dead end."""

    def __init__(self, crawler: Crawler) -> None:
        arguments = getattr(crawler.spider, "arguments", None)
        if not arguments or arguments.depth <= FREE_HOPS:
            raise NotConfigured
        super().__init__(crawler)
        self.series: set[int] = set()
        self.seen: set[int] = set()
        self.repeats: defaultdict[str, dict[int, int]] = defaultdict(dict)  # by site and series

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        is_judged = response.meta.get(HOPS, 0) >= FREE_HOPS and PARTIAL_LIST not in response.meta
        links: list[Request] = []
        async for output in result:
            if is_judged and isinstance(output, Request) and PARTIAL_LIST not in output.meta:
                links.append(output)
            else:
                yield output
        if links and self.is_dead_end(response, [link.url for link in links]):
            self.crawler.stats.inc_value(DEAD_ENDS)
            self.crawler.stats.inc_value(DEAD_END_LINKS, len(links))
            self.crawler.stats.set_value(DEAD_END_EXAMPLE, response.url)
            return
        for link in links:
            yield link

    def item_scraped(self, item: Any) -> None:
        """Start the site's count again at a new list, which a script may have built."""
        if isinstance(item, dict) and "items" in item:
            names = (_without_numbers(entry["name"]) for entry in item["items"])
            if self._is_new(0, names):
                self.repeats.pop(site_of(item["url"]), None)

    def is_dead_end(self, page: Response, links: list[str]) -> bool:
        if (series := _series(page.url)) not in self.series:  # most pages are alone in theirs
            _remember(self.series, {series})
            return False
        texts = page.xpath(TEXTS).getall() if isinstance(page, HtmlResponse) else []
        repeats = self.repeats[site_of(page.url)]
        if self._is_new(series, [*map(_without_numbers, texts), *map(_series, links)]):
            repeats.pop(series, None)
            return False
        repeats[series] = repeats.get(series, 0) + 1
        return repeats[series] > MAX_REPEATS

    def _is_new(self, series: int, contents: Iterable[object]) -> bool:
        new = {hash((series, content)) for content in contents} - self.seen
        _remember(self.seen, new)
        return bool(new)


def _series(url: str) -> int:
    """A hash of the URL's set of words, which numbers and repeated words do not change."""
    rest, numbers = NUMBER.subn(" ", unquote(url))
    return hash((site_of(url), frozenset(WORD.findall(rest)), min(numbers, MAX_NUMBERS)))


def _without_numbers(text: str) -> str:
    return " ".join(WORD.findall(NUMBER.sub(" ", text)))


def _remember(memory: set[int], new: set[int]) -> None:
    if len(memory) > MAX_REMEMBERED:  # forgetting only makes the crawl more patient
        memory.clear()
    memory |= new
