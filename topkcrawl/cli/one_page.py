"""Reads the one page that a command is about, from a file or as a crawl would fetch it."""

from pathlib import Path

from scrapy.settings import Settings

from topkcrawl.config import Config
from topkcrawl.crawl.middlewares.stdin import StdinMiddleware
from topkcrawl.crawl.one_url import fetch_page
from topkcrawl.errors import BadInput, NoList
from topkcrawl.extraction.options import Options
from topkcrawl.files.atomic import check_writable
from topkcrawl.sources.documents import FetchedPage, read_response, response_of
from topkcrawl.sources.saved import advice_to_crawl, find_pages, is_plain_text, read_content, url_of
from topkcrawl.sources.stdin import STDIN


def one_input(entry: str) -> Path | str:
    """The file or the URL that a command's argument names."""
    if entry and Path(entry[:255]).is_dir():
        raise BadInput(f"{entry} is a folder; name one page in it")
    paths, urls = find_pages([entry])
    return urls[0] if urls else paths[0]


def read_one_page(
    entry: str, settings: Settings, options: Options, output: Path | None, *, render: bool
) -> FetchedPage:
    """Reads the page, once it has checked that `output` can be written."""
    given = one_input(entry)
    if output:
        check_writable(output)
    if isinstance(given, str):
        return fetch_page(given, settings, options)
    if output and given.exists() and output.exists() and output.samefile(given):
        raise BadInput(f"the output would replace {given}; name another file with -o")
    if advice := advice_to_crawl(given, Config.from_settings(settings).models):
        raise BadInput(advice)
    if render and not is_plain_text(given):
        if given == STDIN:
            StdinMiddleware.add_to(settings)
        return fetch_page(url_of(given), settings, options)
    try:
        return read_response(response_of(read_content(given, settings.getint("DOWNLOAD_MAXSIZE"))))
    except NoList as no_list:
        raise BadInput(f"{given}: {no_list.reason.replace('_', ' ')}") from None
