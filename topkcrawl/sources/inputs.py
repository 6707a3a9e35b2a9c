"""Tells what a user has given: a file, a URL or a list of URLs."""

import re
from pathlib import Path

from w3lib.url import file_uri_to_path

from topkcrawl.errors import BadInput
from topkcrawl.urls import typed_url

ARCHIVE_NAME = re.compile(r"\.warc(?:\.gz)?$", re.IGNORECASE)
BARE_URL = re.compile(r"""(?:^|[\s,;])["'<]?https?://""", re.IGNORECASE)  # not a link's target
SAMPLED_LINES = 200
MARKUP = re.compile(r"\s*<(?!https?:)", re.IGNORECASE)


def is_file(text: str) -> bool:
    try:
        return local_path(text).exists() and not local_path(text).is_dir()
    except (OSError, RuntimeError, ValueError):  # too long for a name, or an unknown ~user
        return False


def local_path(text: str) -> Path:
    return Path(file_uri_to_path(text) if text.startswith("file:") else text).expanduser()


def typed_url_or_error(entry: str) -> str:
    if url := typed_url(entry):
        return url
    if "://" in entry and not entry.startswith("file:"):
        raise BadInput(f"{entry!r} is not a valid http or https URL")
    raise BadInput(f"{entry}: no such file, and not a URL")


def is_url_list(text: str) -> bool:
    """Whether the text is a list of URLs and no page: most of its lines hold one."""
    lines = [line.strip() for line in text.splitlines() if line.strip(' \t,;"')]
    rows = [line for line in lines if not line.startswith("#")][:SAMPLED_LINES]
    with_url = sum(bool(BARE_URL.search(row) or typed_url(row)) for row in rows)
    return with_url > 0 and 2 * with_url >= len(rows) and not MARKUP.match(text)
