"""The spider's -a arguments, checked before anything is fetched or overwritten."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from scrapy.http import TextResponse

from topkcrawl.crawl.start.urllist import read_url_list
from topkcrawl.errors import BadInput
from topkcrawl.sources.inputs import (
    ARCHIVE_NAME,
    MARKUP,
    is_file,
    is_url_list,
    local_path,
    typed_url_or_error,
)
from topkcrawl.sources.mhtml import is_mhtml
from topkcrawl.sources.stdin import STDIN_URL, stdin_bytes

DEFAULT_DEPTH = 2
URL_WITH_PATH = re.compile(r"https?://[^/?]+[/?]", re.IGNORECASE)
SAVED_PAGE_NAME = re.compile(r"\.(?:gz|html?|[xm]ht(?:ml)?)$", re.IGNORECASE)
MARKDOWN_NAME = re.compile(r"\.(?:md|markdown)$", re.IGNORECASE)


@dataclass(frozen=True)
class Arguments:
    start: list[str]  # empty where none was given
    depth: int
    allow: re.Pattern[str] | None
    deny: re.Pattern[str] | None

    @classmethod
    def parse(
        cls,
        start: str | Iterable[str] | None = None,
        depth: str | int = DEFAULT_DEPTH,
        allow: str | None = None,
        deny: str | None = None,
        **others: object,
    ) -> Self:
        # Scrapyd adds arguments of its own, which begin with an underscore.
        if unknown := [name for name in others if not name.startswith("_")]:
            raise BadInput(f"-a {unknown[0]} is not an argument; use start, depth, allow or deny")
        if not str(depth).strip().isdecimal():
            raise BadInput(f"depth must be a whole number, 0 or more, not {depth!r}")
        if isinstance(start, str):
            entries = _piped_urls() if start == "-" else split_start(start)
        else:
            entries = list(start or ())
        urls = list(dict.fromkeys(url for entry in entries for url in _start_urls(entry)))
        if start is not None and not urls:
            raise BadInput("start is empty; give URLs or a file of URLs")
        return cls(urls, int(depth), _pattern("allow", allow), _pattern("deny", deny))

    def admits(self, url: str) -> bool:
        """Whether `allow` and `deny` let the URL through."""
        if self.deny and self.deny.search(url):
            return False
        return not self.allow or bool(self.allow.search(url))


def _pattern(name: str, text: str | None) -> re.Pattern[str] | None:
    try:
        return re.compile(text) if text else None
    except re.error as error:
        raise BadInput(f"{name} is not a regular expression: {error}") from None


def split_start(start: str) -> list[str]:
    """Split at commas, but not at those inside a URL's path or a file's name."""
    if is_file(start):
        return [start]
    entries: list[str] = []
    for piece in re.split(r",|\s+(?=https?://)", start):
        stands_alone = not piece or piece[0].isspace() or "://" in piece or is_file(piece)
        if entries and URL_WITH_PATH.match(entries[-1]) and not stands_alone:
            entries[-1] += f",{piece}"
        elif piece.strip():
            entries.append(piece.strip())
    return entries


def _piped_urls() -> list[str]:
    text = TextResponse(STDIN_URL, body=stdin_bytes()).text
    if not is_url_list(text):
        raise BadInput(
            "standard input is not a list of URLs; "
            "read a page with `topkcrawl extract -`, and give a sitemap or feed as a file"
        )
    return read_url_list(text, "standard input")


def _start_urls(entry: str) -> list[str]:
    if entry == "-":  # a schedule, for one, would have nothing to read
        raise BadInput("only `topkcrawl crawl -a start=-` reads URLs from standard input")
    if entry.startswith(STDIN_URL):
        return [entry]
    return _read_file(local_path(entry)) if is_file(entry) else [typed_url_or_error(entry)]


def _read_file(path: Path) -> list[str]:
    """The URLs in a file, or its own URI if it is a saved page, a sitemap or a feed."""
    uri = path.absolute().as_uri()
    if ARCHIVE_NAME.search(path.name):
        raise BadInput(f"{path} is a WARC file; read it with topkcrawl extract")
    if SAVED_PAGE_NAME.search(path.name):
        return [uri]
    try:
        body = path.read_bytes()
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None
    if body.startswith(b"PK\x03\x04"):
        raise BadInput(f"{path} is a workbook or an archive; save the URLs as text or CSV")
    text = TextResponse(uri, body=body).text
    is_markdown = MARKDOWN_NAME.search(path.name) and not is_url_list(text)
    is_document = is_markdown or MARKUP.match(text) or is_mhtml(body)
    return [uri] if is_document else read_url_list(text, str(path))
