"""Finds a listing's other pages: the next one, and those of an A-Z index."""

import re
from urllib.parse import urlsplit

from topkcrawl.extraction.content.media import resolve
from topkcrawl.extraction.page.document import Document
from topkcrawl.extraction.page.model import Page
from topkcrawl.extraction.page.paging.controls import CAROUSEL_NAME, is_usable, text_of
from topkcrawl.extraction.page.paging.pager import Pager
from topkcrawl.urls import site_of, web_url

MIN_LETTERS = 3
DIGITS = ("0-9", "0–9", "#")
LAST_NUMBER = re.compile(r"(?<!\d)(\d{1,2})(\D*)$")


def next_address(document: Document) -> str | None:
    ahead = Pager(document).read().next
    if not ahead or not (url := _on_site(ahead.url, document.url)):
        return None
    is_next_page = ahead.is_sure or _is_next_number(document.url, url)
    return url if is_next_page and not CAROUSEL_NAME.search(urlsplit(url).query) else None


def _is_next_number(here: str, there: str) -> bool:
    """Whether `there` is `here` with its last number raised by one, as /doctors/2 to /doctors/3."""
    found = LAST_NUMBER.search(here)
    return bool(found and there == f"{here[: found.start()]}{int(found[1]) + 1}{found[2]}")


def letter_addresses(document: Document, page: Page) -> list[str]:
    letters: dict[str, str] = {}
    for link in document.root.iter("a"):
        label = text_of(link).upper()
        if (len(label) == 1 and label.isalpha()) or label in DIGITS:
            url = _on_site(resolve(page, link.get("href", "")), document.url)
            if url and is_usable(link):
                letters.setdefault(label, url)
    urls = list(dict.fromkeys(letters.values()))
    return urls if len(urls) >= MIN_LETTERS else []


def _on_site(address: str | None, here: str) -> str | None:
    url = web_url((address or "").partition("#")[0])
    return url if url and site_of(url) == site_of(here) else None
