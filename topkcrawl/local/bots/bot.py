"""A bot's process: one crawl, of trusted clients or of the others. `supervisor.py` starts it.

It reads its options as one JSON line, writes one for each poll, and ends when its input closes.
"""

import json
import os
import sys
from dataclasses import asdict, dataclass, field
from threading import Event, Thread

from scrapy.crawler import AsyncCrawlerProcess
from scrapy.settings import Settings

from topkcrawl.crawl import process
from topkcrawl.crawl.checks import prepare_settings
from topkcrawl.errors import BadInput, print_error
from topkcrawl.exporters.terminal import write_json_line
from topkcrawl.local.clients.results import PollResult
from topkcrawl.settings import project_settings

MIDDLEWARES = {
    "topkcrawl.crawl.middlewares.recorder.Recorder": None,
    "topkcrawl.crawl.middlewares.revalidation.Revalidation": None,
    "topkcrawl.local.bots.middlewares.SlotAndDeadline": 10,
    "topkcrawl.local.bots.middlewares.SiteLimits": 20,
    "topkcrawl.local.bots.middlewares.RevalidateEveryPage": 150,
}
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
    must_stop: Event = field(default_factory=Event)

    def report(self, result: PollResult) -> None:
        if not self.must_stop.is_set():
            write_json_line(asdict(result))

    def finish(self) -> None:
        """Exit at once, as all is saved. Scrapy would wait for the sites that ran out of time."""
        os._exit(0)


def bot_settings(*, trusted: bool) -> Settings:
    settings = project_settings()
    settings.setdict(SETTINGS, priority="project")
    if not trusted:
        settings.set("PUBLIC_ADDRESSES_ONLY", True, priority="project")
    settings["DOWNLOADER_MIDDLEWARES"].update(MIDDLEWARES, priority="project")
    settings["EXTENSIONS"].update(
        {"topkcrawl.crawl.extensions.report.Report": None}, priority="project"
    )
    prepare_settings(settings)
    return settings


def main() -> int:
    options = BotOptions(**json.loads(sys.stdin.readline()))

    def watch_input() -> None:
        os.read(0, 1)
        options.must_stop.set()

    Thread(target=watch_input, daemon=True).start()
    try:
        crawls = AsyncCrawlerProcess(bot_settings(trusted=options.trusted))
        process.run(crawls, crawls.create_crawler("clients"), {"options": options})
    except BadInput as error:
        print_error(error)
    return 1  # a crawl that went well has ended in `finish`


if __name__ == "__main__":
    sys.exit(main())
