"""Reads the days on which a page was published and last changed, from its own metadata."""

import re
from collections.abc import Iterator
from datetime import date, timedelta

from lxml import etree

from topkcrawl.extraction.dates.parse import read_date
from topkcrawl.extraction.dates.timestamps import local_day, read_timestamp
from topkcrawl.extraction.page.document import Document
from topkcrawl.extraction.page.json_ld import Thing, parse_blocks, text_of, values_of

FIRST_DAY = date(1991, 1, 1)  # an earlier one is a template's placeholder
CLOCK_SLACK = timedelta(days=1)  # the page's time zone may be ahead of ours
# Types of the page itself, the most telling first. Its items have dates too, such as a film's.
ARTICLE, PAGE = re.compile("Article|Posting"), re.compile(r"\w+Page\b|ItemList")
# For each schema.org property, the names of the <meta> elements and the class that say the same.
META_NAMES = {
    "datePublished": "article:published_time og:published_time dc.date.issued dcterms.issued "
    "dcterms.created parsely-pub-date pubdate publishdate publish-date publish_date",
    "dateModified": "article:modified_time og:updated_time dc.date.modified dcterms.modified",
}
CLASSES = {"datePublished": "published", "dateModified": "updated"}


def page_dates(
    document: Document, fetched: date, language: str | None
) -> tuple[str | None, str | None]:
    """The days of publication and of the last change, in ISO 8601 and the page's own time zone."""
    things = _own_things(document)
    found = []
    for name in META_NAMES:
        days = (_day(text, language) for text in _stated(name, things, document.root))
        found.append(next((d for d in days if d and FIRST_DAY <= d <= fetched + CLOCK_SLACK), None))
    published, modified = (day.isoformat() if day else None for day in found)
    return published, modified


def _own_things(document: Document) -> list[Thing]:
    blocks = parse_blocks(document.json_ld_scripts, mentioning='"date')
    outer = [thing for block in blocks for thing in values_of(block) if isinstance(thing, dict)]
    for key in ("@graph", "mainEntity"):
        outer += [t for thing in outer for t in values_of(thing.get(key)) if isinstance(t, dict)]
    return [t for kind in (ARTICLE, PAGE) for t in outer if kind.search(str(t.get("@type")))]


def _stated(name: str, things: list[Thing], root: etree._Element) -> Iterator[str]:
    """What the page gives for a schema.org property, from the most trusted source to the least."""
    yield from (text_of(thing.get(name)) for thing in things)
    names = META_NAMES[name].split()
    for meta in root.iter("meta"):
        if (meta.get("property") or meta.get("name", "")).lower() in names:
            yield meta.get("content", "")
    marked = {
        element.get("content") or element.get("datetime", "")
        for element in root.iter("meta", "time")
        if name in element.get("itemprop", "") or CLASSES[name] in element.get("class", "").split()
        if _is_about_the_page(element)
    }
    if len(marked) == 1:  # several are those of items, comments or other articles
        yield marked.pop()


def _is_about_the_page(element: etree._Element) -> bool:
    for ancestor in element.iterancestors():
        if ancestor.tag in ("aside", "li", "nav"):
            return False
        if kind := ancestor.get("itemtype"):
            return bool(ARTICLE.search(kind) or PAGE.search(kind))
    return True


def _day(text: str, language: str | None) -> date | None:
    return local_day(read_timestamp(text) or read_timestamp(read_date(text, language)), None)
