"""The part of `topkcrawl extract` that fetches or renders pages, as a crawl of depth 0."""

from typing import Any

from scrapy import signals
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.settings import Settings

from topkcrawl.crawl import process
from topkcrawl.crawl.extensions.stopping import fail_output
from topkcrawl.crawl.middlewares.stdin import StdinMiddleware
from topkcrawl.crawl.stats import LOST_STARTS
from topkcrawl.crawl.tallying import TallyKeeper
from topkcrawl.exporters.output import Output
from topkcrawl.exporters.tally import Tally
from topkcrawl.sources.stdin import STDIN_URL


def extract_urls(urls: list[str], settings: Settings, output: Output | None, tally: Tally) -> int:
    if any(url.startswith(STDIN_URL) for url in urls):
        StdinMiddleware.add_to(settings)
    if output:
        settings.set("TOPK_PRINT", "none", priority="cmdline")
    runner = AsyncCrawlerProcess(settings)
    crawler = runner.create_crawler("topk")

    def write(item: dict[str, Any]) -> None:
        try:
            if output:
                output.write(item)
        except OSError as error:  # Scrapy would log it for each list, and go on
            fail_output(crawler, error, is_stdout=False, is_last=True)

    crawler.signals.connect(write, signals.item_scraped)
    keeper = TallyKeeper(crawler, tally)
    status = process.run(runner, crawler, {"start": urls, "depth": 0})
    keeper.close(crawler.stats.get_value("finish_reason"))
    # Each page was asked for by name, so each that is missing is a failure.
    return status or int(bool(crawler.stats.get_value(LOST_STARTS)))
