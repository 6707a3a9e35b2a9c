"""Chooses a page's repeated records among the candidate picker's clusters and tables.

A page of a local site has no count to check against and often several kinds of record, so the
clusters are taken best first, each claiming its items' lines, until none looks like records.
"""

from collections.abc import Iterable
from dataclasses import replace

from topkcrawl.candidates.clusters import clusters
from topkcrawl.candidates.leads import Candidate, Lead, read_leads
from topkcrawl.candidates.lists import table_columns
from topkcrawl.candidates.traits import Traits
from topkcrawl.dates.days import UNTIL, is_dated, is_only_a_date, names_a_day
from topkcrawl.entries.bounds import (
    MAX_LONE_CARD_LINES,
    Record,
    is_story_title,
    lone_record,
    records_of,
    title_of,
)
from topkcrawl.entries.content_area import ContentArea
from topkcrawl.entries.merit import LAST_RESORT, has_substance, is_box_of_links, merit
from topkcrawl.entries.words import AGO, SITE_LINK
from topkcrawl.page.grid import grids
from topkcrawl.page.model import Region
from topkcrawl.title import Title

MAX_TITLE_WORDS = 32
MAX_DATED_CHARS = 90
SAMPLED_ITEMS = 30
MAX_TITLES_INSIDE = 2  # a long record with more is a group of records


def find_records(area: ContentArea, is_listing: bool) -> list[Record]:
    """`is_listing`: the page says that it lists things, so bare names count as records."""
    page = area.page
    leads = read_leads(page.lines)
    traits = Traits(page, leads, Title(""), set())
    own = [lead for lead in leads if area.holds(lead.line) and _may_be_title(lead, area)]
    lines = {lead.line for lead in own}
    found = [Candidate(group, {how}) for how, group in clusters(own) if how in ("path", "class")]
    tables = [c for c in table_columns(grids(page), leads) if c.leads[0].line in lines]
    found += [table for table in tables if len(table.grid.header if table.grid else ()) > 1]
    dated = [lead for lead in own if _is_dated_line(lead)]
    found += [Candidate(group, {"dated"}) for how, group in clusters(dated) if how == "path"]
    found += [Candidate(dated, {"dated"})] * (len(dated) > 1)
    unique = {tuple(candidate.leads): candidate for candidate in reversed(found)}
    rated = []
    for candidate in unique.values():
        sample = replace(candidate, leads=candidate.leads[:SAMPLED_ITEMS])
        rated.append((merit(sample, list(records_of(sample, traits)), area, is_listing), candidate))
    linked_headings = [lead for lead in own if lead.line.block.heading and lead.line.lead.link]
    selection = _Selection({lead.line.index for lead in dated + linked_headings})
    for value, candidate in sorted(rated, key=lambda row: (-round(row[0], 1), -len(row[1].leads))):
        is_wanted = value > LAST_RESORT or (value and not selection.records)
        if is_wanted and any(lead.line.index not in selection.lines for lead in candidate.leads):
            selection.take(r for r in records_of(candidate, traits) if not is_box_of_links(r, area))
    for lead in own:  # a lead story, or the only offer, has no cluster
        if lead.line.block.heading and (record := lone_record(lead, page)):
            is_story = record.url and is_story_title(record.title) and selection.records
            is_only = is_listing and has_substance(record, page) and not selection.records
            if (is_story and lead.line.index not in area.sidebar) or is_only:
                selection.take([record])
    # A tile such as "Contact us" still claims its lines, so that they are no records either.
    kept = [r for r in selection.records if not SITE_LINK.fullmatch(r.title.strip(" .…"))]
    return sorted(kept, key=lambda record: record.section.start)


def _is_dated_line(lead: Lead) -> bool:
    return len(lead.line.text) < MAX_DATED_CHARS and is_dated(lead.line.text)


class _Selection:
    def __init__(self, likely_titles: set[int]) -> None:
        self.likely_titles = likely_titles
        self.records: list[Record] = []
        self.lines: set[int] = set()
        self.leads: set[int] = set()

    def take(self, records: Iterable[Record]) -> None:
        """A line inside a record is a part of it, and one above records is their heading."""
        free = [
            record
            for record in records
            if record.section.lead.line.index not in self.lines
            and self.leads.isdisjoint(range(record.section.start, record.section.end))
            and not self._heads_others(record)
        ]
        for record in free:
            self.records.append(record)
            self.lines.update(range(record.section.start, record.section.end))
            self.leads.add(record.section.lead.line.index)

    def _heads_others(self, record: Record) -> bool:
        span = range(record.section.start, record.section.end)
        is_long = len(span) > MAX_LONE_CARD_LINES and not names_a_day(record.title)
        return is_long and len(self.likely_titles.intersection(span[1:])) > MAX_TITLES_INSIDE


def _may_be_title(lead: Lead, area: ContentArea) -> bool:
    title = title_of(lead)
    return (
        sum(map(str.isalpha, title)) > 1
        and title.count(" ") < MAX_TITLE_WORDS
        and bool(lead.line.block.heading or not SITE_LINK.fullmatch(title.strip(" .…")))
        and not (UNTIL.match(title) and is_only_a_date(UNTIL.sub("", title)))
        and not AGO.fullmatch(title)
        and not lead.line.region & Region.CONTENTS
        and area.headlines != [lead.line]
    )
