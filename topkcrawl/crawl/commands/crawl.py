"""`scrapy crawl`, with one-line errors and an exit status that tells of failure."""

import argparse
import sys
from pathlib import PurePath

from scrapy.commands import crawl
from scrapy.crawler import AsyncCrawlerProcess

from topkcrawl.config import prepare_settings
from topkcrawl.crawl import process
from topkcrawl.errors import BadInput, print_error


class Command(crawl.Command):
    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        for outputs in (opts.output or [], opts.overwrite_output or []):
            outputs[:] = map(_with_format, outputs)
        super().process_options(args, opts)
        assert self.settings is not None
        try:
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


def _with_format(output: str) -> str:
    """Scrapy takes a file's extension as typed, so it would refuse lists.Csv."""
    extension = PurePath(output).suffix[1:]
    is_clear = ":" in output or extension == extension.lower()
    return output if is_clear else f"{output}:{extension.lower()}"
