"""Finds and reads pages that are saved on disk, or piped in."""

import re
import shlex
from collections.abc import Iterable
from pathlib import Path

from topkcrawl.errors import BadInput, NoList
from topkcrawl.extraction.gate import pass_gate
from topkcrawl.extraction.options import Options
from topkcrawl.items import Source
from topkcrawl.sources.content import Content, convert, format_by_name
from topkcrawl.sources.inputs import is_file, is_url_list, local_path, typed_url_or_error
from topkcrawl.sources.stdin import STDIN, stdin_bytes, stdin_url

PAGE_FILES = ".html, .xhtml, .mhtml, .md or .txt"
NUMBERED_LINE = re.compile(r"^[# ]*\d+[.):] ", re.MULTILINE)
MAX_INSPECTED_SIZE = 1 << 26


def find_pages(entries: Iterable[str]) -> tuple[list[Path], list[str]]:
    """The files, with those inside any folder, and the URLs among a command's arguments."""
    paths: list[Path] = []
    urls: list[str] = []
    for entry in entries:
        if entry == "-" or Path(entry) == STDIN:
            stdin_bytes()  # its absence is bad input, and no fault of a page
            paths.append(STDIN)
        elif is_file(entry):
            paths.append(local_path(entry))
        elif entry and "://" not in entry and Path(entry).is_dir():
            paths += _pages_in(Path(entry))
        else:
            urls.append(typed_url_or_error(entry))
    return list(dict.fromkeys(paths)), urls


def has_page_name(path: Path) -> bool:
    return format_by_name(path.name) is not None


def is_plain_text(path: Path) -> bool:
    return format_by_name(path.name) == "text"


def url_of(path: Path) -> str:
    return stdin_url() if path == STDIN else path.absolute().as_uri()


def advice_to_crawl(path: Path, models: Path | None) -> str | None:
    """A hint to crawl the file instead, if it is a list of URLs, a sitemap or a feed."""
    is_repeatable = path == STDIN or path.is_file()  # another pipe can be read only once
    if not is_repeatable or format_by_name(path.name) in ("html", "xhtml", "mhtml"):
        return None
    # These load Scrapy, which a saved page can do without.
    from topkcrawl.sources.documents import response_of
    from topkcrawl.sources.listings import listed_pages

    try:
        content = read_content(path, MAX_INSPECTED_SIZE)
        if not (is_url_list(content.text) or listed_pages(response_of(content))):
            return None
        # "The 5 best websites" may have addresses for items, but then they are numbered.
        if NUMBERED_LINE.search(content.text) and _has_title(content, models):
            return None
    except (NoList, BadInput, OSError):  # it is reported when it is read as a page
        return None
    name, start = ("standard input", "-") if path == STDIN else (path, shlex.quote(str(path)))
    command = f"topkcrawl crawl -a start={start} -a depth=0"
    return f"{name} lists URLs, and is not a page; to fetch them, run: {command}"


def read_file(path: Path, max_size: int) -> Source:
    return Source(url_of(path), convert(read_content(path, max_size)).html)


def read_content(path: Path, max_size: int) -> Content:
    """The file's unpacked bytes. Raises NoList."""
    if 0 < max_size < (len(stdin_bytes()) if path == STDIN else path.stat().st_size):
        raise NoList("too_large")
    body = stdin_bytes() if path == STDIN else path.read_bytes()
    return Content(url_of(path), body).unpacked(max_size)


def _has_title(content: Content, models: Path | None) -> bool:
    announcement = pass_gate(Source(content.url, convert(content).html), Options(models=models))
    return announcement is not None and announcement.is_likely


def _pages_in(folder: Path) -> list[Path]:
    pages = [path for path in sorted(folder.rglob("*")) if has_page_name(path) and path.is_file()]
    if not pages:
        raise BadInput(f"{folder} holds no saved pages ({PAGE_FILES}) and no WARC files")
    return pages
