"""Reads the attributes that a page's schema.org ItemList gives each item."""

import re
from collections.abc import Iterator
from math import isfinite

from topkcrawl.extraction.candidates.leads import Lead
from topkcrawl.extraction.content.attributes.pairs import Origin, Pair, is_label
from topkcrawl.extraction.content.values.parse import Value
from topkcrawl.extraction.page.item_lists import declared_lists
from topkcrawl.extraction.page.json_ld import Thing, text_of, thing_of, values_of
from topkcrawl.extraction.page.model import Page
from topkcrawl.text import plain_words

PROPERTIES = {
    "brand": "Brand",
    "author": "Author",
    "director": "Director",
    "byArtist": "Artist",
    "genre": "Genre",
    "datePublished": "Published",
    "startDate": "Date",
    "priceRange": "Price range",
    "servesCuisine": "Cuisine",
    "telephone": "Telephone",
}
ADDRESS = ("streetAddress", "addressLocality", "addressRegion", "postalCode", "addressCountry")
RANK = re.compile(r"^#?\d{1,3}[.):]\s")


def declared_entries(page: Page, leads: list[Lead], names: list[str]) -> list[Thing]:
    """The ItemList entry with the same name as each item, or an empty one."""
    known: dict[str, Thing] = {}
    for entries in declared_lists(page.json_ld):
        for entry in entries:
            key = _key(text_of(entry["name"]))
            known[key] = entry | known.get(key, {})
    known.pop("", None)
    if not known:
        return [{} for _ in leads]
    return [
        next(filter(None, (known.get(_key(text)) for text in (lead.text, lead.whole, name))), {})
        for lead, name in zip(leads, names, strict=True)
    ]


def declared_pairs(entry: Thing) -> Iterator[Pair]:
    offer = thing_of(entry.get("offers"))
    price = text_of(offer.get("price", offer.get("lowPrice")))
    if price:
        currency = text_of(offer.get("priceCurrency"))
        yield _pair("Price", f"{price} {currency}".strip(), _value("money", price, currency))
    review = thing_of(entry.get("review"))
    rating = thing_of(entry.get("aggregateRating") or review.get("reviewRating"))
    if score := text_of(rating.get("ratingValue")):
        stated = text_of(rating.get("bestRating"))
        # The standard's default is 5, which pages that rate out of 10 forget.
        best = stated or ("5" if re.match(r"[0-4](?!\d)|5(?:\.0*)?$", score) else "")
        scale = f"/{best}" if best else ""
        yield _pair("Rating", score + scale, _value("rating", score, scale))
    if count := text_of(rating.get("reviewCount", rating.get("ratingCount"))):
        yield _pair("Reviews", count)
    for name, label in PROPERTIES.items():
        if text := ", ".join(filter(None, map(text_of, values_of(entry.get(name))))):
            yield _pair(label, text)
    address = thing_of(entry.get("address"))
    parts = (text_of(address.get(part)) for part in ADDRESS)
    if text := ", ".join(filter(None, parts)) or text_of(entry.get("address")):
        yield _pair("Address", text)
    for extra in map(thing_of, values_of(entry.get("additionalProperty"))):
        if is_label(label := text_of(extra)) and (text := text_of(extra.get("value"))):
            yield _pair(label, f"{text} {text_of(extra.get('unitText'))}".strip())


def _pair(label: str, text: str, value: Value | None = None) -> Pair:
    return Pair(label, text, Origin.ELSEWHERE, value=value)


def _value(kind: str, digits: str, unit: str) -> Value | None:
    """The number as a Value. schema.org writes a decimal point, whatever the page's language."""
    try:
        number = float(digits)
    except ValueError:
        return None
    if not isfinite(number):
        return None
    return Value(kind, int(number) if number.is_integer() else number, unit or None)


def _key(name: str) -> str:
    return " ".join(plain_words(RANK.sub("", name)))
