"""What runs in a bot's process: one crawl, of trusted clients or of the others."""

import sys
from dataclasses import dataclass

from scrapy.crawler import AsyncCrawlerProcess

from topkcrawl.crawl import process
from topkcrawl.crawl.checks import prepare_settings
from topkcrawl.errors import BadInput, print_error
from topkcrawl.processes import Parent
from topkcrawl.settings import project_settings

MIDDLEWARES = {
    "topkcrawl.crawl.middlewares.recorder.Recorder": None,
    "topkcrawl.crawl.middlewares.revalidation.Revalidation": None,
    "topkcrawl.local.bots.middlewares.SlotAndDeadline": 10,
    "topkcrawl.local.bots.middlewares.SiteLimits": 20,
    "topkcrawl.local.bots.middlewares.RevalidateEveryPage": 150,
}
EXTENSIONS = {"topkcrawl.crawl.extensions.report.Report": None}
SETTINGS = {
    "ITEM_PIPELINES": {},
    "DOWNLOAD_MAXSIZE": 10 * 1024 * 1024,
    "DOWNLOAD_TIMEOUT": 20,
    "RETRY_TIMES": 1,  # the next poll is another try
    "AUTOTHROTTLE_START_DELAY": 0.25,
}


@dataclass
class BotOptions:
    trusted: bool
    clients: list[int] | None = None  # to poll once; else those that come due
    seconds: float = 0  # for how long to take clients that come due


def run_bot(parent: Parent, options: BotOptions) -> None:
    """Polls clients, and sends the parent a `PollResult` for each."""
    settings = project_settings()
    settings.setdict(SETTINGS, priority="project")
    if not options.trusted:
        settings.set("PUBLIC_ADDRESSES_ONLY", True, priority="project")
    settings["DOWNLOADER_MIDDLEWARES"].update(MIDDLEWARES, priority="project")
    settings["EXTENSIONS"].update(EXTENSIONS, priority="project")
    try:
        prepare_settings(settings)
        crawls = AsyncCrawlerProcess(settings)
        process.run(
            crawls, crawls.create_crawler("clients"), {"options": options, "parent": parent}
        )
    except BadInput as error:
        print_error(error)
    sys.exit(1)  # the spider ends the process when all went well
