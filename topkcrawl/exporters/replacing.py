"""Decides whether a run may replace an earlier file, and names the file that it writes if not."""

import re
from itertools import count
from pathlib import Path

from topkcrawl.exporters.list_urls import list_urls
from topkcrawl.exporters.tally import Tally
from topkcrawl.messages import counted
from topkcrawl.urls import list_id, site_of

INTERRUPTED = "the run was interrupted"
PARTIAL_STEM = re.compile(r".*\.partial(-\w+)?")


def reason_to_keep(files: list[Path], format: str, found: int, tally: Tally) -> str | None:
    """Why the earlier files of an output must stay, after a run that found this many lists."""
    if tally.cut_short:
        return tally.cut_short
    try:
        earlier = {list_id(url): site_of(url) for file in files for url in list_urls(file, format)}
    except Exception:  # another program's file, or a damaged one: each library has its own errors
        earlier = None
    if earlier == {}:
        return None
    if not found:
        return "the run found no list"

    found = max(found - tally.other_lists, 1)  # from here on, a page counts once
    # A page that now shows a notice or a wall gives no list, whatever its language and status.
    earlier = earlier or {}
    expected = {page for page in earlier if page in tally.pages}
    on_these_sites = {page for page, site in earlier.items() if site in tally.sites}
    # Other lists were left out on purpose, unless time ran out or a failed page led to them.
    if tally.limit == "time" or (tally.failures and not tally.limit):
        expected |= on_these_sites
    if 2 * found < len(expected):
        return f"the run found {counted(found, 'list')} where the file has {len(expected):,}"

    # Some sites refuse most of their pages on every visit, and still give all their lists.
    is_as_before = bool(expected | on_these_sites) and found >= len(earlier)
    pages = found + tally.skipped.total()
    if 2 * tally.failures > pages and not is_as_before:
        return f"{tally.failures:,} of {counted(pages, 'page')} failed"
    return None


def has_content(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def partial_path(output: Path) -> Path:
    """A free name beside the output: lists.partial.csv, then lists.partial-2.csv and so on."""
    output = output.resolve() if output.is_symlink() else output
    marks = (f".partial-{number}" if number > 1 else ".partial" for number in count(1))
    paths = (output.with_stem(output.stem + mark) for mark in marks)
    return next(path for path in paths if not path.exists())


def is_partial(path: Path) -> bool:
    return bool(PARTIAL_STEM.fullmatch(path.stem))
