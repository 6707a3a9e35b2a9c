"""Reads entries from a page's schema.org data."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from html import unescape

from w3lib.html import remove_tags

from topkcrawl.extraction.content.description import shortened
from topkcrawl.extraction.content.media import resolve
from topkcrawl.extraction.dates.timestamps import read_timestamp, span_of
from topkcrawl.extraction.page.document import Document
from topkcrawl.extraction.page.json_ld import (
    Thing,
    first_of,
    main_things,
    parse_blocks,
    text_of,
    thing_of,
    url_of,
    values_of,
)
from topkcrawl.extraction.page.model import Page
from topkcrawl.local.entries.entry import MAX_TITLE_CHARS, FoundEntry
from topkcrawl.local.entries.entry_details import OF_KIND, clean_detail
from topkcrawl.local.entries.locality import ANYWHERE, Locality
from topkcrawl.local.entries.phones import phone_in

TYPES = {
    "event": re.compile(r"\w*Event|Festival"),
    "headline": re.compile(r"\w*Article|BlogPosting"),
    "offer": re.compile("Offer"),
    "doctor": re.compile(r"\w*Physician|Dentist"),
    "department": re.compile("MedicalClinic"),
    "shop": re.compile(r"\w*Store|Restaurant|CafeOrCoffeeShop|Bakery"),
    "notice": re.compile("SpecialAnnouncement"),
}
TERM = re.compile(r"(?:https?://schema\.org/|schema:)?([A-Za-z]+)")


def declared_entries(
    document: Document, page: Page, locality: Locality = ANYWHERE
) -> Iterator[FoundEntry]:
    for thing in main_things(parse_blocks(document.json_ld_scripts)):
        if entry := _entry(thing, page, locality):
            yield entry


def merge_declared(shown: FoundEntry, declared: FoundEntry) -> FoundEntry:
    """Merge an entry with its data, which wins but for a shown time: offsets are often wrong."""
    entry, time = declared.filled_from(shown), shown.details.get("time")
    if time and not entry.details["time"].startswith(time):
        return replace(entry, details=entry.details | {"time": time})
    return entry


def plain_text(markup: object) -> str:
    return " ".join(unescape(remove_tags(markup)).split()) if isinstance(markup, str) else ""


def _entry(thing: Thing, page: Page, locality: Locality) -> FoundEntry | None:
    declared = str(first_of(thing.get("@type")))
    kind = next((kind for kind, types in TYPES.items() if types.fullmatch(declared)), None)
    title = plain_text(thing.get("headline") or thing.get("name"))[:MAX_TITLE_CHARS]
    if not kind or not title or "Cancelled" in str(thing.get("eventStatus")):
        return None
    start = _moment(thing, "startDate", "datePublished", "datePosted", "validFrom")
    end = _moment(thing, "endDate", "validThrough", "priceValidUntil", "expires")
    first, last, time = span_of(start, end, locality.zone)
    if kind == "event" and not _moment(thing, "startDate"):  # the day it was posted is not its day
        first, time = None, None
    details = _details(thing) | {"time": time if kind == "event" else None}
    return FoundEntry(
        kind,
        title,
        resolve(page, url_of(thing.get("url"))),
        shortened(plain_text(thing.get("description"))),
        first,
        last,
        resolve(page, url_of(thing.get("image"))),
        {name: text for name in OF_KIND.get(kind, ()) if (text := details.get(name))},
    )


def _moment(thing: Thing, *names: str) -> date | None:
    return next(filter(None, (read_timestamp(first_of(thing.get(name))) for name in names)), None)


def _details(thing: Thing) -> dict[str, str | None]:
    location = thing.get("location")
    address = thing_of(location).get("address")
    street = text_of(thing_of(address).get("streetAddress")) or text_of(address)
    return {
        "place": clean_detail(text_of(location) or street),
        "speciality": _names(thing.get("medicalSpecialty")),
        "floor": clean_detail(text_of(thing.get("floorLevel"))),
        "category": _names(thing.get("category") or thing.get("servesCuisine")),
        "phone": phone_in(text_of(thing.get("telephone"))),
    }


def _names(value: object) -> str | None:
    """Join schema.org values as text: "https://schema.org/PlasticSurgery" is "Plastic Surgery"."""
    names = []
    for text in filter(None, map(text_of, values_of(value))):
        term = TERM.fullmatch(text)
        names.append(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", term[1]) if term else text)
    return clean_detail(", ".join(names))
