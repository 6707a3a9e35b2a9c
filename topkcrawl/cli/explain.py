"""topkcrawl explain: a report of why a page gave its list, or none."""

import argparse
import sys
from pathlib import Path

from scrapy.http import TextResponse
from scrapy.settings import Settings

from topkcrawl.atomic import check_writable
from topkcrawl.cli import command_parser
from topkcrawl.cli.assignments import settings_with
from topkcrawl.config import Config
from topkcrawl.errors import BadInput
from topkcrawl.explain.explanation import Explanation
from topkcrawl.explain.fetch import fetch
from topkcrawl.explain.report import write_report
from topkcrawl.explain.screenshot import NoScreenshot, Screenshot, take_screenshot
from topkcrawl.extraction import Extraction, NoList
from topkcrawl.messages import printable
from topkcrawl.page.source import Source
from topkcrawl.sources.documents import html_of
from topkcrawl.sources.saved import (
    PAGE_FILES,
    advice_to_crawl,
    find_pages,
    is_plain_text,
    read_page,
    url_of,
)
from topkcrawl.sources.stdin import STDIN, StdinMiddleware

STANDARD_OUTPUT = Path("-")


def main(argv: list[str]) -> int:
    options = _parse(argv)
    settings = settings_with(options.set, render=options.render)
    config = Config.from_settings(settings)
    if not (read := _read(options, settings, config)):
        return 1
    response, source = read
    explanation = Explanation.of(Extraction(source, config.extraction_options()))
    screenshot: Screenshot | str
    try:
        screenshot = take_screenshot(explanation, response, config, settings["USER_AGENT"])
    except NoScreenshot as why:
        screenshot = str(why)
        print(f"No screenshot: {printable(screenshot)}", file=sys.stderr)
    report = write_report(explanation, screenshot).encode(errors="replace")
    print(("" if explanation.record else "No list. ") + explanation.verdict, file=sys.stderr)
    if options.output == STANDARD_OUTPUT:
        sys.stdout.buffer.write(report)
    else:
        options.output.parent.mkdir(parents=True, exist_ok=True)
        options.output.write_bytes(report)
        print(f"Written to {options.output}", file=sys.stderr)
    return 0


def _parse(argv: list[str]) -> argparse.Namespace:
    parser = command_parser("explain")
    add = parser.add_argument
    add("input", metavar="PATH|URL", help=f"one {PAGE_FILES} file, - for standard input, or a URL")
    where = "write here, replacing the file (default: report.html; - for standard output)"
    add("-o", "-O", "--output", type=Path, default=Path("report.html"), metavar="FILE", help=where)
    add("--render", action="store_true", help="run a saved page in the browser, offline")
    add("-s", "--set", action="append", default=[], metavar="NAME=VALUE", help="change a setting")
    return parser.parse_args(argv)


def _read(
    options: argparse.Namespace, settings: Settings, config: Config
) -> tuple[TextResponse, Source] | None:
    if options.input and Path(options.input[:255]).is_dir():
        raise BadInput(f"{options.input} is a folder; name one page in it")
    paths, urls = find_pages([options.input])
    if options.output != STANDARD_OUTPUT:
        check_writable(options.output)
    if urls:
        return fetch(urls[0], settings)
    (path,) = paths
    if path.exists() and options.output.exists() and options.output.samefile(path):
        raise BadInput(f"the report would replace {path}; name another file with -o")
    if advice := advice_to_crawl(path, config.models):
        raise BadInput(advice)
    if options.render and not is_plain_text(path):
        if path == STDIN:
            StdinMiddleware.add_to(settings)
        return fetch(url_of(path), settings)
    try:
        page = read_page(path, settings.getint("DOWNLOAD_MAXSIZE"))
    except NoList as no_list:
        raise BadInput(f"{path}: {no_list.reason.replace('_', ' ')}") from None
    return page, Source(page.url, html_of(page))
