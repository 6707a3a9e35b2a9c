"""Pages saved on disk."""

from collections.abc import Iterable
from pathlib import Path

from scrapy.http import Response, TextResponse

from topkcrawl.crawl.arguments import is_file, local_path, typed_url_or_error
from topkcrawl.crawl.documents import as_page, unpacked
from topkcrawl.errors import BadInput
from topkcrawl.extraction import NoList

PAGE_SUFFIXES = (".html", ".htm", ".xhtml", ".txt")


def find_pages(entries: Iterable[str]) -> tuple[list[Path], list[str]]:
    """The files, with those inside any folder, and the URLs among a command's arguments."""
    paths: list[Path] = []
    urls: list[str] = []
    for entry in entries:
        if is_file(entry):
            paths.append(local_path(entry))
        elif entry and "://" not in entry and Path(entry).is_dir():
            paths += _pages_in(Path(entry))
        else:
            urls.append(typed_url_or_error(entry))
    return list(dict.fromkeys(paths)), urls


def has_page_name(path: Path) -> bool:
    return _suffix(path) in PAGE_SUFFIXES


def is_plain_text(path: Path) -> bool:
    return _suffix(path) == ".txt"


def read_page(path: Path, max_size: int) -> TextResponse:
    if 0 < max_size < path.stat().st_size:
        raise NoList("too_large")
    response = unpacked(Response(path.absolute().as_uri(), body=path.read_bytes()), max_size)
    if response.body.startswith(b"WARC/"):  # many pages, which would be read as one
        raise NoList("not_a_page")
    return as_page(response)


def _pages_in(folder: Path) -> list[Path]:
    pages = [path for path in sorted(folder.rglob("*")) if has_page_name(path) and path.is_file()]
    if not pages:
        raise BadInput(f"{folder} holds no .html, .html.gz, .txt, .warc or .warc.gz files")
    return pages


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix
