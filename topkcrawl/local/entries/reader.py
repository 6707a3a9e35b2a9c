"""Reads one page of a client's site: its entries, and the feeds and pages that it leads to."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import urldefrag, urlsplit

from topkcrawl.extraction.content.media import resolve
from topkcrawl.extraction.models.trained import EntryModel, load_entry_model
from topkcrawl.extraction.page.document import read_document
from topkcrawl.extraction.page.headlines import read_headlines
from topkcrawl.extraction.page.model import Page
from topkcrawl.items import Source
from topkcrawl.local.entries.calendars import calendar_addresses
from topkcrawl.local.entries.content_area import ContentArea
from topkcrawl.local.entries.entry import MAX_ENTRIES, FoundEntry
from topkcrawl.local.entries.entry_details import with_details
from topkcrawl.local.entries.features import describe
from topkcrawl.local.entries.feeds import feed_address
from topkcrawl.local.entries.fields import FieldReader
from topkcrawl.local.entries.lines import parse_listing
from topkcrawl.local.entries.locality import ANYWHERE, Locality
from topkcrawl.local.entries.page_kind import is_home, page_kind
from topkcrawl.local.entries.pagination import letter_addresses, next_address
from topkcrawl.local.entries.patterns import titles_at
from topkcrawl.local.entries.records import records_of
from topkcrawl.local.entries.schema_org import declared_entries, merge_declared
from topkcrawl.local.entries.strays import MAX_SECTION_WORDS, tiles_among
from topkcrawl.local.entries.titles import find_titles
from topkcrawl.local.entries.words import kind_named
from topkcrawl.urls import list_id

MAX_SECTIONS_OF_A_KIND = 2
NO_PAGE = re.compile(r"\.(?!s?html?|php|aspx?|jsp|cfm)[a-z]{3,4}$|/(?:feed|rss)/?$", re.IGNORECASE)


@dataclass
class ListingPage:
    kind: str  # of the page's entries, as far as the page says
    entries: list[FoundEntry] = field(default_factory=list)
    feed: str | None = None
    calendars: list[str] = field(default_factory=list)
    next_page: str | None = None
    letters: list[str] = field(default_factory=list)  # the pages of an A-Z index
    # The site's news, offers, events and directory pages that this page links to.
    sections: list[str] = field(default_factory=list)
    # The mend's pattern, if that is what gave the entries.
    pattern: str | None = None
    is_cut: bool = False  # it has more than MAX_ENTRIES


def read_page(
    source: Source,
    client_kind: str = "other",
    pattern: str | None = None,
    locality: Locality = ANYWHERE,
    model: EntryModel | Path | None = None,
) -> ListingPage:
    """Read a page's entries: those that `pattern` selects, or else those that the model finds.

    `model` may be a folder of models. Raises PageTooLarge past the limits on a page.
    """
    document = read_document(source.html, source.url)
    page, headlines = parse_listing(source, document), read_headlines(source.html)
    named = page_kind(source.url, headlines, client_kind)
    listing, area = ListingPage(named or "notice"), ContentArea(page)
    titles = titles_at(pattern, page) if pattern else []
    listing.pattern = pattern if titles else None
    if page.lines and not titles:
        description = describe(area, named, is_home=is_home(source.url))
        trained = model if isinstance(model, EntryModel) else load_entry_model(model)
        titles = find_titles(description, trained, headlines)
    records, today = records_of(titles[:MAX_ENTRIES], page), locality.today(source.fetched_at)
    details = FieldReader(area, records, client_kind, headlines.language, today, locality)
    entries = [details.entry(record, named, listing.kind) for record in records]
    lines = [record.section.lines(page) for record in records]
    entries = with_details(entries, lines, page, headlines.language, locality)
    tiles = tiles_among(entries, records)
    stories = {entry.url for entry in entries if entry not in tiles}
    listing.sections = _sections(page, client_kind, stories)
    declared = list(declared_entries(document, page, locality))
    listing.is_cut, declared = max(len(titles), len(declared)) > MAX_ENTRIES, declared[:MAX_ENTRIES]
    if listing.pattern:
        entries = _with_declared(entries, declared)[: len(entries)]
    else:
        sections = set(map(list_id, listing.sections))
        # A tile that leads to "Offers" is a part of the menu.
        entries = [e for e in entries if not (e in tiles and e.url and list_id(e.url) in sections)]
        entries = _with_declared(entries, declared)
    listing.entries = _distinct(entries)
    listing.feed = feed_address(document, page)
    listing.calendars = calendar_addresses(document, page)
    listing.next_page, listing.letters = next_address(document), letter_addresses(document, page)
    return listing


def _sections(page: Page, client_kind: str, stories: set[str | None]) -> list[str]:
    """The links to the site's news, offers, events and directories. `stories` are no sections."""
    host, found = urlsplit(page.url).netloc.removeprefix("www."), dict[str, str]()
    links = [(node.link, text) for line in page.lines for text, node in line.pieces if node.link]
    for link, words in dict.fromkeys(links):
        text = " ".join(words.split())
        url = resolve(page, link)
        if not url or urlsplit(url).netloc.removeprefix("www.") != host:
            continue
        last = urlsplit(url).path.strip("/").rpartition("/")[2].rsplit(".", 1)[0].replace("-", " ")
        names = (name for name in (text, last) if name.count(" ") < MAX_SECTION_WORDS)
        kind = next(filter(None, (kind_named(name, client_kind) for name in names)), None)
        if kind and url not in stories and not NO_PAGE.search(url):
            found.setdefault(urldefrag(url).url, kind)
    # /offers/ is the section, and /offers/summer-sale one of its entries.
    tops = [
        url
        for url in found
        if not any(url.startswith(top.rstrip("/") + "/") for top in found if top != url)
    ]
    tops.sort(key=lambda url: urlsplit(url).path.strip("/").count("/"))
    return [
        url
        for at, url in enumerate(tops)
        if sum(found[other] == found[url] for other in tops[:at]) < MAX_SECTIONS_OF_A_KIND
    ]


def _with_declared(entries: list[FoundEntry], declared: list[FoundEntry]) -> list[FoundEntry]:
    """Merge in schema.org's entries. A lone article or shop describes the page, and is ignored."""
    merged, unmatched = list(entries), []
    by_title_or_link = defaultdict(list)
    for index, entry in enumerate(entries):
        for key in _keys(entry):
            by_title_or_link[key].append(index)
    for thing in declared:
        near = sorted(at for key in _keys(thing) for at in by_title_or_link[key])
        same = (
            at
            for at in near
            if thing.is_same(entries[at]) or thing.is_same(replace(entries[at], url=None))
        )
        if (at := next(same, None)) is None:
            unmatched.append(thing)
        else:
            merged[at] = merge_declared(entries[at], thing)
    kinds = Counter(thing.kind for thing in declared)
    return merged + [
        thing for thing in unmatched if kinds[thing.kind] > 1 or thing.kind in ("event", "offer")
    ]


def _keys(entry: FoundEntry) -> list[str]:
    return [entry.title.casefold(), *([list_id(entry.url)] if entry.url else [])]


def _distinct(entries: list[FoundEntry]) -> list[FoundEntry]:
    """Merge entries that the page shows twice. Those that share only a link stay apart."""
    unique: dict[object, FoundEntry] = {}
    for entry in entries:
        day = entry.date if entry.kind == "event" or not entry.url else None
        key: object = entry.title.casefold(), entry.url and list_id(entry.url), day
        if entry.kind == "event" and key in unique and unique[key].starts_apart_from(entry):
            key = key, entry.start_time  # a second sitting
        unique[key] = unique[key].filled_from(entry) if key in unique else entry
    return list(unique.values())
