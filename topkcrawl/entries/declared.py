"""Entries from a page's schema.org data."""

import re
from collections.abc import Iterator
from datetime import date
from html import unescape

from w3lib.html import remove_tags

from topkcrawl.content.description import shortened
from topkcrawl.content.media import resolve
from topkcrawl.dates.parse import read_iso_day
from topkcrawl.entries.entry import MAX_TITLE_CHARS, FoundEntry
from topkcrawl.page.document import Document
from topkcrawl.page.json_ld import Thing, first_of, main_things, parse_blocks, url_of
from topkcrawl.page.model import Page

TYPES = {
    "event": re.compile(r"\w*Event|Festival"),
    "headline": re.compile(r"\w*Article|BlogPosting"),
    "offer": re.compile("Offer"),
    "doctor": re.compile(r"\w*Physician|Dentist"),
    "department": re.compile("MedicalClinic"),
    "shop": re.compile(r"\w*Store|Restaurant|CafeOrCoffeeShop|Bakery"),
    "notice": re.compile("SpecialAnnouncement"),
}


def declared_entries(document: Document, page: Page) -> Iterator[FoundEntry]:
    for thing in main_things(parse_blocks(document.json_ld_scripts)):
        if entry := _entry(thing, page):
            yield entry


def plain_text(markup: object) -> str:
    return " ".join(unescape(remove_tags(markup)).split()) if isinstance(markup, str) else ""


def _entry(thing: Thing, page: Page) -> FoundEntry | None:
    declared = str(first_of(thing.get("@type")))
    kind = next((kind for kind, types in TYPES.items() if types.fullmatch(declared)), None)
    title = plain_text(thing.get("headline") or thing.get("name"))[:MAX_TITLE_CHARS]
    if not kind or not title or "Cancelled" in str(thing.get("eventStatus")):
        return None
    return FoundEntry(
        kind,
        title,
        resolve(page, url_of(thing.get("url"))),
        shortened(plain_text(thing.get("description"))),
        _day(thing, "startDate", "datePublished", "datePosted", "validFrom"),
        _day(thing, "endDate", "validThrough", "priceValidUntil", "expires"),
        resolve(page, url_of(thing.get("image"))),
    )


def _day(thing: Thing, *names: str) -> date | None:
    return next(filter(None, (read_iso_day(str(thing.get(name))) for name in names)), None)
