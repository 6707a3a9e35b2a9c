"""`scrapy crawl`, with one-line errors and an exit status that tells of failure."""

import argparse
import sys
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import PurePath

from scrapy.commands import crawl
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.settings import BaseSettings

from topkcrawl.config import Config
from topkcrawl.crawl import process
from topkcrawl.crawl.checks import prepare_settings
from topkcrawl.errors import BadInput, print_error
from topkcrawl.files.private import private_folder


class Command(crawl.Command):
    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        for outputs in (opts.output or [], opts.overwrite_output or []):
            outputs[:] = map(_with_format, outputs)
        super().process_options(args, opts)
        assert self.settings is not None
        try:
            if "_job" in opts.spargs and "_run" not in opts.spargs:  # Scrapyd's, and no schedule's
                _keep_lists_of_job(opts.spargs["_job"], self.settings)
            prepare_settings(self.settings)
        except BadInput as error:
            print_error(error)
            sys.exit(2)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        runner = self.crawler_process
        assert isinstance(runner, AsyncCrawlerProcess)
        try:
            if len(args) != 1 or args[0] not in runner.spider_loader.list():
                raise BadInput(
                    "expected `crawl topk -a start=URL`, not `crawl " + " ".join(args) + "`"
                )
            self.exitcode = process.run(runner, runner.create_crawler(args[0]), opts.spargs)
        except BadInput as error:
            print_error(error)
            self.exitcode = 2
        except KeyboardInterrupt:  # before Scrapy has taken the signal over
            self.exitcode = process.STOPPED


def _keep_lists_of_job(job: str, settings: BaseSettings) -> None:
    """Add an output in the data folder, unless the user has named one.

    Scrapyd deletes all but its last few item files, and without `items_dir` it writes none.
    """
    feeds = settings.getdict("FEEDS")
    if all(str(uri).endswith(f"/{job}.jl") for uri in feeds):
        with suppress(OSError):  # the node's user may have no home
            folder = private_folder(Config.from_settings(settings).data_folder() / "jobs")
            output = folder / f"{datetime.now(UTC):%Y%m%dT%H%M%SZ}-{PurePath(job).name}.jsonl"
            feeds[output.as_uri()] = {"format": "jsonlines"}
            settings.set("FEEDS", BaseSettings(feeds, priority="cmdline"), priority="cmdline")


def _with_format(output: str) -> str:
    """Name the output's format in lower case, since Scrapy would refuse lists.Csv."""
    extension = PurePath(output).suffix[1:]
    is_clear = ":" in output or extension == extension.lower()
    return output if is_clear else f"{output}:{extension.lower()}"
