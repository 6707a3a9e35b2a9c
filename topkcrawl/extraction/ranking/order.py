"""Which way a list counts, and whether the page holds all of it."""

import re
from typing import TypeVar

from topkcrawl.extraction.candidates.leads import Candidate
from topkcrawl.extraction.candidates.sequences import has_ties, regularity, steadiness
from topkcrawl.extraction.candidates.table_order import ranks_in_table
from topkcrawl.extraction.page.model import Page
from topkcrawl.extraction.ranking.positions import declared_part
from topkcrawl.records import Order

T = TypeVar("T")
STEADY = 0.5
BARE_RANK = re.compile(r"#?((?!(?:19|20)\d\d)\d{1,5})\.?")
# A list that is this much shorter than its stated count is a part, not a miscount.
MIN_SHARE_OF_COUNT = 0.8


def order_of(candidate: Candidate) -> Order:
    up, down = steadiness(candidate.numbers, 1), steadiness(candidate.numbers, -1)
    if max(up, down) < STEADY:
        return "asc" if has_ties(candidate.numbers) else "none"
    return "asc" if up >= down else "desc"


def stated_ranks(candidate: Candidate, page: Page) -> list[int | None]:
    """The page's own number for each lead."""
    unnumbered: list[int | None] = [None] * len(candidate.leads)
    if order_of(candidate) == "none":
        return declared_part(candidate, page) or unnumbered
    if ranks := ranks_in_table(candidate):
        return ranks
    if any(lead.number is not None for lead in candidate.leads):
        return candidate.numbers
    # An <ol> counts from 1 on every page, and so a site hides its numbers and prints its own.
    return _printed_ranks(candidate, page) or declared_part(candidate, page) or candidate.numbers


def _printed_ranks(candidate: Candidate, page: Page) -> list[int | None] | None:
    """The numbers that open each list item, on a line of their own. Years may count as well."""
    ranks: list[int | None] = []
    for lead in candidate.leads:
        item = lead.line.block.closest("li")
        if not (item and (found := BARE_RANK.fullmatch(page.lines[item.start].text))):
            return None
        ranks.append(int(found[1]))
    return ranks if regularity(ranks) >= STEADY else None


def in_rank_order(values: list[T], candidate: Candidate) -> list[T]:
    return values[::-1] if order_of(candidate) == "desc" else values


def lacks_its_top(candidate: Candidate, page: Page) -> bool:
    """Ranks 11 to 20 are the second page of a list, and 10 to 6 the first half of a countdown."""
    numbers = in_rank_order(stated_ranks(candidate, page), candidate)
    offsets = [number - rank for rank, number in enumerate(numbers, 1) if number is not None]
    # Ties lag behind their places, so the first number speaks for a list that has them.
    return bool(offsets) and (min(offsets) > 0 or (offsets[0] > 0 and has_ties(numbers)))
