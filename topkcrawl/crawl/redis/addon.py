"""Turns the shared crawl on. Without TOPK_REDIS_URL, nothing else of it is imported."""

import os
import sys

from scrapy.settings import BaseSettings

from topkcrawl.crawl.component import Component
from topkcrawl.errors import BadInput
from topkcrawl.extras import require

SCHEDULER = "topkcrawl.crawl.redis.scheduler.SharedScheduler"
PUT_BACK = "topkcrawl.crawl.redis.turns.PutBack"
CRAWL_COMMAND = "topkcrawl.crawl.commands.crawl"


class SharedCrawl(Component):
    def update_settings(self, settings: BaseSettings) -> None:
        # `extract` and `explain` run the spider too, but owe their user the very pages named.
        inherited = os.environ.get("TOPK_REDIS_URL") if CRAWL_COMMAND in sys.modules else None
        if not settings.get("TOPK_REDIS_URL", inherited) or not self._can_be_shared():
            return
        require("cluster", "redis", "scrapy_redis")
        if settings["JOBDIR"]:
            raise BadInput(
                "JOBDIR does not go with TOPK_REDIS_URL: a shared crawl keeps its place in Redis. "
                "Drop JOBDIR, or crawl alone with -s TOPK_REDIS_URL="
            )
        settings.set("SCHEDULER", SCHEDULER, priority="cmdline")
        settings["DOWNLOADER_MIDDLEWARES_BASE"][PUT_BACK] = 990

    def _can_be_shared(self) -> bool:
        """Whether this is a crawl with start URLs, and not the bots or one of the demo site."""
        spider = self.crawler.spider
        return bool(spider and spider.name == "topk" and vars(spider)["arguments"].start)
