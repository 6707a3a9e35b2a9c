"""topkcrawl extract: the lists in saved pages, folders and URLs."""

import argparse
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from scrapy import signals
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.settings import Settings

from topkcrawl.cli import command_parser
from topkcrawl.cli.stored import opened_store
from topkcrawl.crawl import process
from topkcrawl.crawl.config import Config
from topkcrawl.crawl.display import show
from topkcrawl.crawl.documents import html_of
from topkcrawl.crawl.errors import BadInput, print_error
from topkcrawl.crawl.output import Output
from topkcrawl.crawl.report import counted, reasons
from topkcrawl.crawl.saved import find_pages, is_plain_text, read_page
from topkcrawl.crawl.tally import LOST_STARTS
from topkcrawl.extraction import Extraction, NoList
from topkcrawl.page.source import Source

Writer = Callable[[dict[str, Any]], None]
UNREADABLE = ("broken_gzip", "not_a_page")


def main(argv: list[str]) -> int:
    options = _parse(argv)
    settings = settings_with(options.set, render=options.render)
    config = Config.from_settings(settings)
    paths, urls = find_pages(options.inputs)
    output = Output(options.output, settings, inputs=paths) if options.output else None
    write: Writer = output.write if output else lambda record: show(record, config.print)
    if options.render:
        urls += [path.absolute().as_uri() for path in paths if not is_plain_text(path)]
        paths = [path for path in paths if is_plain_text(path)]

    statuses = []
    if paths:
        with _also_storing(write, config) as store_and_write:
            limit = settings.getint("DOWNLOAD_MAXSIZE")
            statuses.append(_read_files(paths, config, limit, store_and_write))
    if urls:
        statuses.append(_crawl(urls, settings, output))
    if output:
        output.close(even_if_empty=not all(statuses))
    return max(statuses)


def _parse(argv: list[str]) -> argparse.Namespace:
    parser = command_parser("extract")
    add = parser.add_argument
    add("inputs", nargs="+", metavar="PATH|URL", help=".html, .html.gz or .txt; a folder; a URL")
    add("-o", "-O", "--output", type=Path, metavar="FILE", help="write here, replacing the file")
    add("--render", action="store_true", help="run saved pages in the browser, offline")
    add("-s", "--set", action="append", default=[], metavar="NAME=VALUE", help="change a setting")
    options = parser.parse_intermixed_args(argv)
    if options.output == Path("-"):
        options.output = None
    return options


def settings_with(assignments: list[str], *, render: bool) -> Settings:
    settings = process.project_settings()
    if render:
        settings.set("TOPK_RENDER", "always", priority="cmdline")
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise BadInput(f"-s takes NAME=VALUE, not {assignment!r}")
        settings.set(name, value, priority="cmdline")
    process.prepare(settings)
    return settings


@contextmanager
def _also_storing(write: Writer, config: Config) -> Iterator[Writer]:
    if not config.database_url:
        yield write
        return
    with opened_store(config):
        from topkcrawl.store.saving import save_record

        def store_and_write(record: dict[str, Any]) -> None:
            save_record(record)
            write(record)

        yield store_and_write


def _read_files(paths: list[Path], config: Config, max_size: int, write: Writer) -> int:
    skipped: Counter[str] = Counter()
    status = 0
    for path in paths:
        try:
            page = read_page(path, max_size)
            ranked = Extraction(Source(page.url, html_of(page)), config.extraction_options()).run()
        except NoList as no_list:
            skipped[no_list.reason] += 1
            if no_list.reason in UNREADABLE:
                print_error(f"{path}: {no_list.reason.replace('_', ' ')}")
                status = 1
        except Exception as error:  # one bad file does not end the run
            skipped["error"] += 1
            print_error(f"could not read {path}: {error!r}")
            status = 1
        else:
            write(ranked.to_dict())
    lists = len(paths) - skipped.total()
    if skipped or len(paths) > 1:
        print(f"{counted(len(paths), 'file')}, {counted(lists, 'list')}", file=sys.stderr)
    if skipped:
        print(f"Skipped: {reasons(dict(skipped.most_common()))}", file=sys.stderr)
    return status


def _crawl(urls: list[str], settings: Settings, output: Output | None) -> int:
    if output:
        settings.set("TOPK_PRINT", "none", priority="cmdline")
    runner = AsyncCrawlerProcess(settings)
    crawler = runner.create_crawler("topk")
    if output:
        crawler.signals.connect(output.write, signals.item_scraped)
    status = process.run(runner, crawler, {"start": urls, "depth": 0})
    # Each page was asked for by name, so each that is missing is a failure.
    return status or int(bool(crawler.stats.get_value(LOST_STARTS)))
