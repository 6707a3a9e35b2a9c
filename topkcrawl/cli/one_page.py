"""Reads the one page that a command is about, from a file or as a crawl would fetch it."""

from pathlib import Path

from scrapy.http import TextResponse
from scrapy.settings import Settings

from topkcrawl.config import Config
from topkcrawl.errors import BadInput, NoList
from topkcrawl.explain.fetch import fetch
from topkcrawl.files.atomic import check_writable
from topkcrawl.items import Source
from topkcrawl.sources.documents import html_of
from topkcrawl.sources.saved import advice_to_crawl, find_pages, is_plain_text, read_page, url_of
from topkcrawl.sources.stdin import STDIN, StdinMiddleware


def read_one_page(
    entry: str, settings: Settings, output: Path | None, *, render: bool
) -> tuple[TextResponse, Source] | None:
    """None once an error has been printed. `output` is checked before anything is fetched."""
    if entry and Path(entry[:255]).is_dir():
        raise BadInput(f"{entry} is a folder; name one page in it")
    paths, urls = find_pages([entry])
    if output:
        check_writable(output)
    if urls:
        return fetch(urls[0], settings)
    (path,) = paths
    if output and path.exists() and output.exists() and output.samefile(path):
        raise BadInput(f"the output would replace {path}; name another file with -o")
    if advice := advice_to_crawl(path, Config.from_settings(settings).models):
        raise BadInput(advice)
    if render and not is_plain_text(path):
        if path == STDIN:
            StdinMiddleware.add_to(settings)
        return fetch(url_of(path), settings)
    try:
        page = read_page(path, settings.getint("DOWNLOAD_MAXSIZE"))
    except NoList as no_list:
        raise BadInput(f"{path}: {no_list.reason.replace('_', ' ')}") from None
    return page, Source(page.url, html_of(page))
