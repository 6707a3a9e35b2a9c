"""The other pages of a listing: the next one, and those of an A-Z index."""

from urllib.parse import urlsplit

from topkcrawl.content.media import resolve
from topkcrawl.page.document import Document
from topkcrawl.page.model import Page
from topkcrawl.paging.controls import CAROUSEL_NAME, is_usable, text_of
from topkcrawl.paging.pager import Pager
from topkcrawl.urls import site_of, web_url

MIN_LETTERS = 3
DIGITS = ("0-9", "0–9", "#")


def next_address(document: Document) -> str | None:
    ahead = Pager(document).read().next
    url = _on_site(ahead.url, document.url) if ahead and ahead.is_sure else None
    return None if url and CAROUSEL_NAME.search(urlsplit(url).query) else url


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
