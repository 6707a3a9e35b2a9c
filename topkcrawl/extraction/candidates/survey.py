"""What a page offers as its list, before any model has looked at it."""

from collections.abc import Iterable
from functools import cached_property
from heapq import nlargest
from math import inf
from operator import attrgetter

from topkcrawl.extraction.candidates.adverts import Adverts
from topkcrawl.extraction.candidates.awards import named_beside
from topkcrawl.extraction.candidates.clusters import clusters
from topkcrawl.extraction.candidates.leads import PLAIN, Candidate, Lead, read_leads
from topkcrawl.extraction.candidates.lists import html_lists
from topkcrawl.extraction.candidates.prose import prose_candidates
from topkcrawl.extraction.candidates.sequences import beside_ranks, numbered_sequences, regularity
from topkcrawl.extraction.candidates.table_order import only_enumerates
from topkcrawl.extraction.candidates.tables import table_columns
from topkcrawl.extraction.candidates.traits import Traits, find_headline
from topkcrawl.extraction.candidates.wording import stem_of
from topkcrawl.extraction.page.grid import Grid, grids
from topkcrawl.extraction.page.limits import MAX_ITEMS, PageTooLarge
from topkcrawl.extraction.page.model import Line, Page, Region
from topkcrawl.extraction.title import Announcement

MIN_OPEN_ITEMS = 3
MIN_UNTITLED_ITEMS, MIN_UNTITLED_REGULARITY = 5, 0.7
# Candidates are compared in pairs, so their number must not grow with the page.
MAX_WHOLE, MAX_GROUPS, MAX_PROSE = 80, 60, 30
PLACE_AND_TEXT = attrgetter("line", "text")
OUTSIDE_CONTENT = Region.NAVIGATION | Region.COMMENTS


class Survey:
    """Each kind of candidate is found when it is first asked for, since few pages need all.

    Each may raise PageTooLarge.
    """

    def __init__(self, page: Page, announcement: Announcement) -> None:
        self.page, self.announcement = page, announcement
        self.title, self.counts = announcement.title_for(None), set(announcement.counts)
        self.leads, self.grids = read_leads(page.lines), grids(page)
        self._unranked = {grid.node for grid in self.grids if self._is_unranked(grid)}
        skipped = {index for node in self._unranked for index in range(node.start, node.end)}
        skipped.add(find_headline(page, self.title))
        self._content = [x for x in self.leads if x.line.index not in skipped and _may_open_item(x)]
        self._sequences = list(numbered_sequences(self._content))
        # Numbers alone on their lines. Those in cells are read with their tables.
        self.ranks = [s for s in self._sequences if not s[0].text and s[0].line.block.tag != "td"]

    @cached_property
    def traits(self) -> Traits:
        return Traits(self.page, self.leads, self.title, self.counts)

    @cached_property
    def whole(self) -> list[Candidate]:
        """Lists, tables and numbered sequences, as the page bounds them."""
        ranked = [grid for grid in self.grids if grid.node not in self._unranked]
        found = [*html_lists(self._content)]
        found += table_columns(ranked, self.leads, stem_of(self.title), self.counts)
        for sequence in self._sequences:
            if sequence[0].text:
                found.append(Candidate(sequence, {"sequence"}))
            elif sequence in self.ranks:
                named = beside_ranks(sequence, self.leads)
                found += (Candidate(leads, {"beside"}) for leads in named)
        if not (self.announcement.is_titled or self.has_ranks or any(map(is_ranking, found))):
            return []
        found = self._likeliest([self._adverts.without(c, self.counts) for c in found], MAX_WHOLE)
        return found + self._named(c for c in found if "sequence" in c.origins)

    @cached_property
    def groups(self) -> list[Candidate]:
        """Clusters of leads that are marked up alike, which may hold strangers."""
        rows = (row for grid in self.grids for row in grid.rows)
        in_tables = {line for row in rows for cell in row[1:] for line in cell}
        worded = [
            lead
            for lead in self._content
            if lead.text and (lead.line not in in_tables or lead.emphasis != PLAIN)
        ]
        found = merged(Candidate(members, {origin}) for origin, members in clusters(worded))
        found = [self._adverts.without(group, self.counts) for group in found]
        smallest = min([MIN_OPEN_ITEMS, *self.counts])
        found = [group for group in found if len(group.leads) >= smallest and is_varied(group)]
        found = self._likeliest(found, MAX_GROUPS)
        return found + self._named(found)

    @cached_property
    def prose(self) -> list[Candidate]:
        """Lists inside running text."""
        return self._likeliest(list(prose_candidates(self.page.lines, self.counts)), MAX_PROSE)

    @property
    def has_ranks(self) -> bool:
        return any(len(sequence) >= MIN_UNTITLED_ITEMS for sequence in self.ranks)

    @cached_property
    def _adverts(self) -> Adverts:
        return Adverts(self.page.lines)

    def _is_unranked(self, grid: Grid) -> bool:
        is_all_header = any(grid.header) and not grid.rows
        return is_all_header or (not self.announcement.is_likely and only_enumerates(grid))

    def _likeliest(self, found: list[Candidate], most: int) -> list[Candidate]:
        """Those of a stated length, and the longest. A chart may have a small list in every row."""
        if any(len(candidate.leads) > MAX_ITEMS for candidate in found):
            raise PageTooLarge("too_many_items")
        kept = set(nlargest(most, found, key=lambda c: (len(c.leads) in self.counts, len(c.leads))))
        return [candidate for candidate in found if candidate in kept]

    def _named(self, found: Iterable[Candidate]) -> list[Candidate]:
        return [named for each in found if (named := named_beside(each, self.traits))]


def is_ranking(candidate: Candidate) -> bool:
    """Whether its numbers make it a list, where no title announces one."""
    own = [lead.number for lead in candidate.leads]
    is_numbered = max(regularity(own), regularity(candidate.numbers)) >= MIN_UNTITLED_REGULARITY
    # Any article may number a few headings of its own.
    is_in_text = regularity(own) >= MIN_UNTITLED_REGULARITY
    return is_numbered and len(own) >= MIN_UNTITLED_ITEMS * (2 if is_in_text else 1)


def is_varied(candidate: Candidate) -> bool:
    """Whether it has names, and not a label that repeats in every item ("Pros", "Buy now")."""
    return len({lead.whole for lead in candidate.leads}) > len(candidate.leads) / 2


def merged(candidates: Iterable[Candidate]) -> list[Candidate]:
    """One candidate for each run of leads, with all that was found out about it."""
    unique: dict[tuple[tuple[Line, str], ...], Candidate] = {}
    for candidate in candidates:
        key = tuple(map(PLACE_AND_TEXT, candidate.leads))
        if (known := unique.setdefault(key, candidate)) is not candidate:
            known.origins = known.origins | candidate.origins
            if candidate.facts.get("regret", inf) <= known.facts.get("regret", inf):
                known.facts = known.facts | candidate.facts
            if not any(known.numbers):
                known.numbers = candidate.numbers
    return list(unique.values())


def _may_open_item(lead: Lead) -> bool:
    """Class names mislead at times, so a heading counts even in what looks like a menu."""
    return not lead.line.region & OUTSIDE_CONTENT or bool(lead.line.block.heading)
