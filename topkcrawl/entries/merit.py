"""Judges whether a cluster of lines are the titles of records."""

import re
from collections.abc import Iterator
from statistics import fmean

from topkcrawl.candidates.leads import STRONG, Candidate
from topkcrawl.candidates.wording import PRICE
from topkcrawl.dates.days import is_dated, is_only_a_date, is_year_label, names_a_day
from topkcrawl.entries.bounds import Record
from topkcrawl.entries.content_area import ContentArea
from topkcrawl.entries.words import kind_named
from topkcrawl.page.model import Page

# Short links are as often a side menu, so they count only on a page that has nothing better.
LAST_RESORT = 0.1
MIN_HEADLINE_CHARS = 40
TITLE_CLASS = re.compile(r"title|headline|name", re.IGNORECASE)
DOCUMENT = re.compile(r"\.(?:pdf|docx?|xlsx?)\b", re.IGNORECASE)


def has_substance(record: Record, page: Page) -> bool:
    has_day = any(names_a_day(line.text) for line in record.section.lines(page))
    return bool(record.url or record.image or has_day)


def is_box_of_links(record: Record, area: ContentArea) -> bool:
    """The title is a menu's, over its links."""
    below = area.page.lines[record.section.lead.line.index + 1 : record.section.end]
    if sum(not area.holds(line) for line in below) > max(3, len(below) / 2):
        return True
    links = {node.link for line in below for _, node in line.pieces} - {None}
    is_terse = all(len(line.text) < 2 * MIN_HEADLINE_CHARS for line in below)
    is_linked = record.url and record.section.lead.line.lead.link
    return (
        len(links) > max(1, len(below) / 2)
        and is_terse
        and not is_linked
        and not names_a_day(record.title)
    )


def merit(
    candidate: Candidate, records: list[Record], area: ContentArea, is_listing: bool
) -> float:
    """How much a cluster looks like the titles of records; zero where it does not."""
    page = area.page
    leads, titles = [r.section.lead for r in records], [r.title for r in records]

    def share(flags: Iterator[object]) -> float:
        return fmean(map(bool, flags))

    heading = share(lead.line.block.heading for lead in leads)
    linked = share(record.url for record in records)
    pictured = share(record.image for record in records)
    dated = share(map(is_dated, titles))
    bare_date = share(map(is_only_a_date, titles))
    long = share(title.count(" ") >= 3 and not is_only_a_date(title) for title in titles)
    sentence = share(title[-1] == "." and not title.endswith(".m.") for title in titles)
    named = share(
        TITLE_CLASS.search(f"{x.line.block.classes} {x.line.lead.classes}") for x in leads
    )
    bold = share(lead.emphasis == STRONG for lead in leads)
    central = share(area.is_central(lead.line) for lead in leads)
    opens = share(r.section.start == r.section.lead.line.index for r in records)
    has_body = share(r.section.end - r.section.start > 1 or r.section.lead.rest for r in records)
    is_card = share(
        r.section.card and r.section.card.end - r.section.card.start > 1 for r in records
    )
    substance = share(has_substance(record, page) for record in records)
    documents = share(DOCUMENT.search(record.url or "") for record in records)
    boxes = share(is_box_of_links(record, area) for record in records)
    distinct = len({(r.title, r.url if r.url and bare_date else None) for r in records}) / len(
        records
    )
    divisions = share(
        (title.count(" ") < 2 and kind_named(title)) or is_year_label(title) for title in titles
    )
    priced = share(PRICE.search(title) and title.count(" ") < 3 for title in titles)
    is_many, prominent = len(records) > 2, max(heading, named, bold) > 0.5
    looks_like_records = (
        (prominent and substance > 0.5 and (has_body > 0.5 or long > 0.5 or is_listing))
        or (prominent and has_body > 0.5 and (is_listing or (is_card > 0.5 and is_many)))
        or (linked > 0.5 and is_many and max(long, documents, pictured * is_card) > 0.5)
        or (dated == 1 and sentence < 0.5)
        or (is_listing and is_many and _is_plain_listing(candidate, linked, long, sentence))
    )
    is_placed = central > 0.5 or (heading > 0.5 and linked > 0.5 and long > 0.5)
    if not looks_like_records or not is_placed or max(divisions, priced, 1.5 * boxes) > 0.5:
        return 0
    if distinct < 0.5 and not (heading > 0.5 and substance > 0.5 and long > 0.5):
        return 0
    # A day above several documents names them all.
    dossiers = share(len({x.lead.link for x in r.section.lines(page)}) > 2 for r in records) * opens
    as_column = 2 - candidate.facts.get("column", 2) + 2 * candidate.facts.get("name_header", 0)
    is_headline = fmean(map(len, titles)) >= MIN_HEADLINE_CHARS
    if not (prominent or is_headline or is_listing or max(dated, documents) > 0.5):
        return LAST_RESORT
    return (
        1 + 3 * heading + bold * (1 - heading) + named + linked + 1.5 * long + 2 * distinct
        + opens / 2 + is_card + dated * (2 - bare_date) - 2 * sentence
        + 3 * bare_date * dossiers + (1 - bare_date) * as_column
    )  # fmt: skip


def _is_plain_listing(candidate: Candidate, linked: float, long: float, sentence: float) -> bool:
    is_list = all(lead.line.block.closest("li", "dt") for lead in candidate.leads)
    return sentence < 0.3 and (linked > 0.8 or bool(candidate.grid) or (is_list and long < 0.5))
