"""Finds the WARC files that a command's arguments name: directly, or by folder, glob or listing."""

import glob
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from topkcrawl.crawl.archives.streams import filesystem, is_web, opened, scheme_of, shown, why
from topkcrawl.errors import BadInput
from topkcrawl.extras import require
from topkcrawl.sources.inputs import ARCHIVE_NAME, is_file, local_path
from topkcrawl.sources.saved import has_page_name

if TYPE_CHECKING:
    from topkcrawl.network.policy import Policy

LISTING_NAME = re.compile(r"\.paths(?:\.gz)?$", re.IGNORECASE)
WILDCARD = re.compile(r"[*?\[]")
# Common Crawl's listings lie under this folder, and their lines start with it.
COMMON_CRAWL = "crawl-data/"
MAX_LISTING_SIZE = 1 << 26


def find_archives(
    entries: Iterable[str], policy: "Policy | None", *, only: bool
) -> tuple[list[str], list[str]]:
    """The archives' addresses, each once, and the entries that are left to be read as pages.

    With `only`, the saved pages that lie beside archives in a folder or a glob are passed over.
    """
    archives: list[str] = []
    rest: list[str] = []
    for entry in entries:
        found, others = _remote(entry, policy) if scheme_of(entry) else _local(entry)
        archives += found
        if not (found and only):
            rest += others
    if archives:
        require("cluster")
    return list(dict.fromkeys(archives)), rest


def _local(entry: str) -> tuple[list[str], list[str]]:
    if is_file(entry):
        path = local_path(entry)
        if LISTING_NAME.search(path.name):
            return _listed(str(path.absolute())), []
        return ([_address(path)], []) if _is_archive(path) else ([], [entry])
    is_folder = os.path.isdir(entry)  # noqa: PTH112 (Path's own raises on a long name)
    if is_folder:
        paths = sorted(Path(entry).rglob("*"))
    else:
        pattern = os.path.expanduser(entry) if WILDCARD.search(entry) else ""  # noqa: PTH111
        paths = sorted(map(Path, glob.glob(pattern, recursive=True)))  # noqa: PTH207
    archives = [_address(p) for p in paths if ARCHIVE_NAME.search(p.name) and not p.is_dir()]
    if is_folder and not archives:
        return [], [entry]
    pages = [str(path) for path in paths if has_page_name(path) and path.is_file()]
    return (archives, pages) if archives or pages else ([], [entry])


def _address(path: Path) -> str:
    return str(path.parent.resolve() / path.name)


def _is_archive(path: Path) -> bool:
    if ARCHIVE_NAME.search(path.name):
        return True
    if has_page_name(path) or not path.is_file():  # a pipe can be read only once
        return False
    try:
        with opened(str(path)) as stream:
            return stream.read(5) == b"WARC/"
    except Exception:  # it is reported when it is read as a page
        return False


def _remote(entry: str, policy: "Policy | None") -> tuple[list[str], list[str]]:
    name = entry.partition("?")[0] if is_web(entry) else entry
    is_listing, is_archive = LISTING_NAME.search(name), ARCHIVE_NAME.search(name)
    if is_web(entry) and not (is_listing or is_archive):
        return [], [entry]
    require("cluster")
    files = filesystem(entry, policy)
    if is_listing:
        return _listed(entry, policy), []
    is_glob = "*" in name if is_web(entry) else WILDCARD.search(name)
    if is_archive and not is_glob:
        return [entry], []
    try:
        paths = sorted(files.glob(entry) if is_glob else files.find(entry))
    except Exception as error:  # each file system has errors of its own
        raise OSError(f"cannot list {shown(entry)}: {why(error)}") from None
    if not (found := [files.unstrip_protocol(p) for p in paths if ARCHIVE_NAME.search(p)]):
        raise BadInput(f"{shown(entry)} holds no .warc or .warc.gz files")
    return found, []


def _listed(listing: str, policy: "Policy | None" = None) -> list[str]:
    """The archives that a `.paths` file names."""
    try:
        with opened(listing, policy=policy) as stream:
            content = stream.read(MAX_LISTING_SIZE + 1)
        lines = content.decode("utf-8-sig").splitlines()
    except Exception as error:
        raise OSError(f"cannot read {shown(listing)}: {why(error)}") from None
    if len(content) > MAX_LISTING_SIZE:
        raise BadInput(f"{shown(listing)} is larger than {MAX_LISTING_SIZE >> 20} MiB; split it")
    found = [
        _resolved(line.strip(), listing, f"{shown(listing)}, line {number}")
        for number, line in enumerate(lines, 1)
        if line.strip() and not line.lstrip().startswith("#")
    ]
    if not found:
        raise BadInput(f"{shown(listing)} lists no files")
    return found


def _resolved(line: str, listing: str, where: str) -> str:
    """The address of one line of a `.paths` file."""
    if not ARCHIVE_NAME.search(line):
        raise BadInput(f"{where}: {line[:200]!r} is not a .warc or .warc.gz file")
    if scheme_of(line) and not scheme_of(listing):
        filesystem(line)
        return line
    root, is_common_crawl, _ = listing.rpartition(f"/{COMMON_CRAWL}")
    if not (is_common_crawl and line.startswith(COMMON_CRAWL)):
        root = ""
    if scheme_of(listing):  # it comes from a stranger, so it can name no other host and no file
        return f"{root or listing.partition('?')[0].rpartition('/')[0]}/{line}"
    path = Path(root or Path(listing).parent, line)
    if line.startswith(COMMON_CRAWL) and not path.parent.is_dir():
        raise BadInput(
            f"{where}: {path} is not on this machine; give the listing's own URL, "
            "or put the server's address before each line"
        )
    return _address(path)
