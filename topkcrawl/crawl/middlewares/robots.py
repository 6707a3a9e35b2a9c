"""Obeys robots.txt as RFC 9309 says: a site whose rules cannot be read is not crawled."""

import asyncio
import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from time import monotonic
from typing import Self
from urllib.parse import urljoin, urlsplit

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http.request import NO_CALLBACK
from scrapy.robotstxt import ProtegoRobotParser, RobotParser
from scrapy.settings import BaseSettings
from scrapy.utils.misc import build_from_crawler, load_object

from topkcrawl.crawl.component import Component
from topkcrawl.crawl.failures import describe
from topkcrawl.crawl.scope import POLICY
from topkcrawl.messages import without_password
from topkcrawl.network.addresses import Refused
from topkcrawl.urls import web_url

RULES_OF = "topk_robots_of"  # on a request for robots.txt: the origin whose rules it gives
PRIORITY = 1000
KEEP_SECONDS = 86_400
# Pages wait out these pauses between failures, so that a hiccup does not empty the queue.
SHORT_PAUSES = (1, 2, 4, 8, 15)
LONG_PAUSE = 60
POLL_SECONDS = 0.2
# As with a 404, there is no robots.txt to be had at the end of these redirects.
NO_FILE = ("redirect_loop", "private_address")
HOST_IS_DOWN = ("connection_refused", "unknown_host", "bad_certificate")
# In each spelling that Protego accepts.
USER_AGENT_LINE = re.compile(r"\s*user(?:-|\s*)agent[\s:]+([^#]*)", re.IGNORECASE)
SITEMAP_LINE = re.compile(r"(?:^|[\r\n])[ \t]*sitemap[ \t]*:[ \t]*([^\s#]+)", re.IGNORECASE)
PRODUCT_TOKEN = re.compile(r"[\w-]+")
ANOTHER_ROBOT = "another-robot"


def robot_name(settings: BaseSettings) -> str:
    return str(settings["ROBOTSTXT_USER_AGENT"] or settings["USER_AGENT"])


@dataclass
class Site:
    """What is known of one origin's robots.txt."""

    rules: RobotParser | None = None
    sitemaps: list[str] = field(default_factory=list)  # as written
    failure: tuple[str, str] = ("", "")  # the last: its reason, and words for a person
    failures: int = 0  # in a row
    ask_at: float = 0
    asking: asyncio.Task[None] | None = None
    was_redirected: bool = False


class Robots(Component):
    """Replaces Scrapy's middleware, which asks only once, and crawls everything if that fails."""

    def __init__(self, crawler: Crawler) -> None:
        if not crawler.settings.getbool("ROBOTSTXT_OBEY"):
            raise NotConfigured
        super().__init__(crawler)
        self.parser = load_object(crawler.settings["ROBOTSTXT_PARSER"])
        self.name = robot_name(crawler.settings)
        self.sites: defaultdict[str, Site] = defaultdict(Site)

    async def process_request(self, request: Request) -> Request | None:
        if RULES_OF in request.meta:
            self.sites[request.meta[RULES_OF]].was_redirected = "redirect_urls" in request.meta
            return None
        url = urlsplit(request.url)
        if url.scheme not in ("http", "https"):
            return None
        origin = f"{url.scheme}://{url.netloc}"
        site = self.sites[origin]
        is_worth_waiting = not site.rules and site.failures <= len(SHORT_PAUSES)
        if not site.asking and (is_worth_waiting or monotonic() >= site.ask_at):
            site.asking = asyncio.create_task(self._ask(origin, site, request))
        if site.asking:
            await asyncio.shield(site.asking)
        if not site.rules:
            if request.callback and not self.crawler.crawling:
                return request.replace(dont_filter=True)  # a resumed crawl asks again
            raise self._refusal(origin, site)
        if not site.rules.allowed(request.url, self.name):
            self.crawler.stats.inc_value("robotstxt/forbidden")
            raise Refused("robots_txt", "forbidden by robots.txt")
        return None

    def sitemaps(self, url: str) -> list[str]:
        """The sitemaps that the robots.txt of a fetched page names."""
        parts, found = urlsplit(url), []
        origin = f"{parts.scheme}://{parts.netloc}"
        for reference in self.sites[origin].sitemaps:
            with suppress(ValueError):
                found.append(web_url(urljoin(origin, reference)))
        return list(filter(None, found))

    async def _ask(self, origin: str, site: Site, page: Request) -> None:
        try:
            while (pause := site.ask_at - monotonic()) > 0:
                if not self.crawler.crawling:
                    return
                await asyncio.sleep(min(pause, POLL_SECONDS))
            body = await self._download(origin, page)
            site.rules = build_from_crawler(self.parser, self.crawler, body)
            site.sitemaps = SITEMAP_LINE.findall(body.decode("utf-8-sig", errors="ignore"))
        except Exception as error:  # rules that were read before still hold
            pause = (*SHORT_PAUSES[site.failures :], LONG_PAUSE)[0]
            site.failure = describe(error)
            site.failures, site.ask_at = site.failures + 1, monotonic() + pause
        else:
            site.failures, site.ask_at = 0, monotonic() + KEEP_SECONDS
            await self.crawler.signals.send_catch_log_async(
                signals.robots_parsed, robotparser=site.rules, request=page
            )
        finally:
            site.asking = None

    async def _download(self, origin: str, page: Request) -> bytes:
        self.crawler.stats.inc_value("robotstxt/request_count")
        meta = {RULES_OF: origin, POLICY: page.meta.get(POLICY)}
        request = Request(f"{origin}/robots.txt", NO_CALLBACK, priority=PRIORITY, meta=meta)
        try:
            response = await self.crawler.engine.download_async(request)
        except Exception as error:
            if describe(error)[0] in NO_FILE:
                return b""
            raise
        if response.status >= 500 or response.status == 429:
            raise Refused("robots_txt_unreachable", f"HTTP {response.status}")
        return response.body if response.status < 300 else b""

    def _refusal(self, origin: str, site: Site) -> Refused:
        reason, why = site.failure
        if reason in HOST_IS_DOWN and not site.was_redirected:
            return Refused(reason, why)  # the page would have failed just so
        self.stats.miss_robots(without_password(origin), why)
        return Refused(reason, f"robots.txt could not be read ({why})")


class WholeNameParser(ProtegoRobotParser):
    """Protego, but it picks our group by its whole name, as RFC 9309 says.

    Protego takes a group for `top` as one for `topkcrawl`, and misses one for `topkcrawl/0.1`.
    """

    @classmethod
    def from_crawler(cls, crawler: Crawler, robotstxt_body: bytes) -> Self:
        own_names = PRODUCT_TOKEN.findall(robot_name(crawler.settings).lower())
        lines = robotstxt_body.decode("utf-8-sig", errors="ignore").splitlines()
        text = "\n".join(_with_plain_name(line, own_names) for line in lines)
        return super().from_crawler(crawler, text.encode())


def _with_plain_name(line: str, own_names: list[str]) -> str:
    """Rewrite a User-agent line so that it names us exactly, or `*`, or a robot unlike us."""
    if not (found := USER_AGENT_LINE.match(line)):
        return line
    if found[1].split()[:1] == ["*"]:
        return "User-agent: *"
    token = PRODUCT_TOKEN.search(found[1].lower())
    return f"User-agent: {token[0] if token and token[0] in own_names else ANOTHER_ROBOT}"
