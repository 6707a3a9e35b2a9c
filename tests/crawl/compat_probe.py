"""Uses `compat` and `BrowserHandler` in a plain Scrapy crawl of a site, and prints what it saw.

It is a program, since a process runs its reactor only once.
"""

import asyncio
import json
import os
import sys
from time import monotonic

from scrapy import Request, Spider, signals
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.exceptions import DontCloseSpider
from twisted.web.client import HTTPConnectionPool

from topkcrawl.crawl import compat
from topkcrawl.rendering.handler import BrowserHandler

SITE = sys.argv[1]
seen = {}


class Pool(HTTPConnectionPool):
    def __init__(self, reactor, tls_policy):
        super().__init__(reactor)
        seen["has_tls_policy"] = hasattr(tls_policy, "creatorForNetloc")

    def getConnection(self, key, endpoint):
        seen["pool_key"] = [key[0].decode(), key[1].decode(), *key[2:]]
        return super().getConnection(key, endpoint)


class Handler(HTTP11DownloadHandler):
    def __init__(self, crawler):
        super().__init__(crawler)
        compat.replace_pool(self, Pool)


class SecondFeedOnly(compat.ExtensibleFeedExporter):
    def item_scraped(self, item, spider):
        self.export_to(1, item, spider)

    async def close_spider(self, spider):
        await self.close_slots(spider)
        await super().close_spider(spider)

    async def close_slot(self, slot):
        if slot.itemcount:
            await self.store(slot)
        seen.setdefault("closed", []).append([slot.uri, slot.batch_id])


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.01)


class Probe(Spider):
    name = "probe"

    async def start(self):
        await until(lambda: self.crawler.engine.running)
        seen["crawling"] = [self.crawler.crawling]
        self.engine = compat.EngineSlot(self.crawler)
        self.crawler.signals.connect(self.item_scraped, signals.item_scraped)
        for step in (self.downloads, self.delays, self.queues, self.browser):
            try:
                await step()
            except Exception as error:  # only this step's tests fail
                print(step.__name__, repr(error), file=sys.stderr)
        seen["closing"] = [self.engine.is_closing()]
        self.closing = asyncio.create_task(self.crawler.engine.close_spider_async(reason="probed"))
        return
        yield

    def opened(self):
        self.handler = BrowserHandler(self.crawler)
        seen["early_provider"] = self.handler.browser_provider

    def parse(self, response):
        yield from ({"number": number} for number in range(3))

    def item_scraped(self, item, response):
        seen["in_progress"] = response.request in self.engine.requests_in_progress()
        seen["items"] = item["number"] + 1

    def closed(self, reason):
        seen["closing"].append(self.engine.is_closing())

    async def downloads(self):
        async def note(request):
            key = compat.slot_key(self.crawler, request)
            seen.setdefault("downloads", []).append(
                [key, len(self.crawler.engine.downloader.active)]
            )

        compat.before_each_download(self.crawler, note)
        await self.fetch("host")

    async def delays(self):
        delay = compat.HostDelay(self.crawler, "host")
        compat.raise_delay(self.crawler, "host", 0.02)
        seen["delay"] = [delay.least(), delay.drawn()]
        await self.fetch("undelayed")
        end = monotonic() + 0.2
        seen["paused"] = [compat.pause_host(self.crawler, key, end) for key in ("undelayed", "no")]
        await self.fetch("undelayed")
        seen["waited"] = monotonic() >= end

    async def queues(self):
        stats = self.crawler.stats
        compat.pause_host(self.crawler, "host", monotonic() + 0.5)
        request = Request(SITE, self.parse, meta={"download_slot": "host"})
        self.crawler.engine.scheduler.enqueue_request(request)
        self.engine.ask_scheduler_again()
        await until(lambda: len(self.crawler.engine.downloader.active))
        await asyncio.sleep(0.05)
        compat.reschedule_waiting(self.crawler)
        await until(lambda: seen.get("items") == 3 and not self.engine.requests_in_progress())
        seen["enqueued"] = stats.get_value("scheduler/enqueued")

    async def browser(self):
        handler, stats = self.handler, self.crawler.stats
        provider, config = handler.browser_provider, handler.config
        config.launch_options["args"] = json.loads(os.environ["TOPK_BROWSER_ARGS"])
        config.launch_options["executable_path"] = os.environ.get("TOPK_BROWSER_PATH")
        seen["provider"] = type(provider).__name__
        seen["drivers"], browsers = [], []

        for context in "ab":  # there is room for one
            seen["drivers"].append(bool(provider.browser_type))
            meta = {"playwright": True, "playwright_context": context}
            request = Request(SITE, meta=meta)
            await asyncio.wait_for(handler.download_request(request), 60)
            seen["drivers"].append(provider.browser_type.name)
            browsers.append(handler.browser)
            await handler._forget_driver()
        seen["browsers"] = len(set(filter(None, browsers)))
        seen["counted"] = [
            stats.get_value(f"playwright/{x}_count") for x in ("request", "response")
        ]

    async def fetch(self, slot):
        await self.crawler.engine.download_async(Request(SITE, meta={"download_slot": slot}))


def main():
    settings = {
        "LOG_LEVEL": "ERROR",
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
        "DOWNLOAD_HANDLERS": {"http": Handler},
        "EXTENSIONS_BASE": {
            "scrapy.extensions.corestats.CoreStats": 0,
            SecondFeedOnly: 0,
        },
        "FEEDS": {
            "first.jsonl": {"format": "jsonlines"},
            "second-%(batch_id)d.jsonl": {"format": "jsonlines", "batch_item_count": 2},
        },
        "PLAYWRIGHT_BROWSER_PROVIDER": "topkcrawl.rendering.browser.BrowserProvider",
        "PLAYWRIGHT_MAX_CONTEXTS": 1,
    }
    process = AsyncCrawlerProcess(settings)
    crawler = process.create_crawler(Probe)

    def opened(spider):
        spider.opened()

    def stay_open():
        raise DontCloseSpider

    crawler.signals.connect(opened, signals.spider_opened)
    crawler.signals.connect(stay_open, signals.spider_idle)
    process.crawl(crawler)
    process.start()
    seen["crawling"].append(crawler.crawling)
    print(json.dumps(seen | {"stats": crawler.stats.get_stats()}, default=str))


if __name__ == "__main__":
    main()
