"""`scrapy crawl` for a scheduled job: with `-a _run=JOB`, the store says what to crawl."""

import argparse
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from scrapy.crawler import AsyncCrawlerProcess
from scrapy.settings import BaseSettings

from topkcrawl.cli.stored import opened_store
from topkcrawl.config import Config
from topkcrawl.crawl.commands import crawl
from topkcrawl.errors import BadInput, print_error

if TYPE_CHECKING:
    from topkcrawl.schedules.job import Job


class Command(crawl.Command):
    job: "Job | None" = None

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        super().process_options(args, opts)
        settings = self.settings
        assert settings is not None
        if "_run" not in opts.spargs:
            return
        store_url = settings["SCHEDULES_STORE_URL"] or os.environ["TOPK_DATABASE_URL"]
        settings.set("TOPK_DATABASE_URL", store_url, priority="cmdline")
        # Only a run that was sent to several nodes is shared, whatever the node's environment says.
        settings.set("TOPK_REDIS_URL", settings["SCHEDULES_REDIS_URL"] or "", priority="cmdline")
        try:
            with opened_store(Config.from_settings(settings)):
                from topkcrawl.schedules.job import Job

                self.job = Job.take(opts.spargs["_run"], settings)
        except (BadInput, OSError) as error:
            # With no way to the store, the job's log is where the daemon looks for the cause.
            _log(settings, f"Failed: {error}")
            print_error(error)
            sys.exit(1)
        if not self.job:
            _log(settings, "The other nodes have ended this run")
            sys.exit(0)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        if self.job:
            assert isinstance(self.crawler_process, AsyncCrawlerProcess)
            self.exitcode = self.job.crawl(self.crawler_process)
        else:
            super().run(args, opts)


def _log(settings: BaseSettings, line: str) -> None:
    if settings["LOG_FILE"]:
        with Path(settings["LOG_FILE"]).open("a", encoding="utf-8") as log:
            print(line, file=log)
