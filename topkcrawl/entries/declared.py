"""Entries from a page's schema.org data."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from html import unescape
from typing import Any

from parsel import Selector
from w3lib.html import remove_tags

from topkcrawl.content.description import shortened
from topkcrawl.content.media import resolve
from topkcrawl.entries.entry import MAX_TITLE_CHARS, FoundEntry
from topkcrawl.page.model import Page

JSON_LD = "//script[contains(@type, 'ld+json')]/text()"
TYPES = {
    "event": re.compile(r"\w*Event|Festival"),
    "headline": re.compile(r"\w*Article|BlogPosting"),
    "offer": re.compile("Offer"),
    "doctor": re.compile(r"\w*Physician|Dentist"),
    "department": re.compile("MedicalClinic"),
    "shop": re.compile(r"\w*Store|Restaurant|CafeOrCoffeeShop|Bakery"),
    "notice": re.compile("SpecialAnnouncement"),
}
# The properties that hold a page's things. Others hold their authors, venues and tickets.
CONTAINERS = (
    "@graph", "itemListElement", "item", "mainEntity", "hasPart", "blogPost", "event", "events",
    "makesOffer", "department", "containsPlace", "employee",
)  # fmt: skip


def declared_entries(html: str, page: Page) -> Iterator[FoundEntry]:
    if "ld+json" not in html:  # the page's own tree has no scripts, so they cost a second parse
        return
    pending: list[Any] = []
    for block in Selector(text=html, type="html").xpath(JSON_LD).getall():
        with suppress(ValueError, RecursionError):
            pending.append(json.loads(block, strict=False))
    for thing in pending:  # grows as containers are opened
        if isinstance(thing, list):
            pending += thing
        elif isinstance(thing, dict):
            pending += (thing[name] for name in CONTAINERS if name in thing)
            if entry := _entry(thing, page):
                yield entry


def plain_text(markup: object) -> str:
    return " ".join(unescape(remove_tags(markup)).split()) if isinstance(markup, str) else ""


def _entry(thing: dict[str, Any], page: Page) -> FoundEntry | None:
    declared = str(_first(thing.get("@type")))
    kind = next((kind for kind, types in TYPES.items() if types.fullmatch(declared)), None)
    title = plain_text(thing.get("headline") or thing.get("name"))[:MAX_TITLE_CHARS]
    if not kind or not title or "Cancelled" in str(thing.get("eventStatus")):
        return None
    return FoundEntry(
        kind,
        title,
        _address(thing.get("url"), page),
        shortened(plain_text(thing.get("description"))),
        _day(thing, "startDate", "datePublished", "datePosted", "validFrom"),
        _day(thing, "endDate", "validThrough", "priceValidUntil", "expires"),
        _address(thing.get("image"), page),
    )


def _first(value: Any) -> Any:
    return value[0] if isinstance(value, list) and value else value


def _address(value: Any, page: Page) -> str | None:
    value = _first(value)
    value = value.get("url") if isinstance(value, dict) else value
    return resolve(page, value) if isinstance(value, str) else None


def _day(thing: dict[str, Any], *names: str) -> date | None:
    for name in names:
        with suppress(ValueError):
            return date.fromisoformat(str(thing.get(name))[:10])
    return None
