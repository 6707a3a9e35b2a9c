"""Which way a list counts, and whether the page holds all of it."""

from typing import TypeVar

from topkcrawl.candidates.leads import Candidate
from topkcrawl.candidates.lists import ranks_in_table
from topkcrawl.candidates.sequences import steadiness
from topkcrawl.records import Order

T = TypeVar("T")
STEADY = 0.5
# A count that the body does not match is reported only if the title surely states it.
SURE_COUNT = 0.5
# A list that is this much shorter than its stated count is a part, not a miscount.
MIN_SHARE_OF_COUNT = 0.8


def order_of(candidate: Candidate) -> Order:
    up, down = steadiness(candidate.numbers, 1), steadiness(candidate.numbers, -1)
    if max(up, down) < STEADY:
        return "none"
    return "asc" if up >= down else "desc"


def stated_ranks(candidate: Candidate) -> list[int | None]:
    """The page's own number for each lead."""
    if order_of(candidate) == "none":
        return [None] * len(candidate.leads)
    return ranks_in_table(candidate) or candidate.numbers


def in_rank_order(values: list[T], candidate: Candidate) -> list[T]:
    return values[::-1] if order_of(candidate) == "desc" else values


def lacks_its_top(candidate: Candidate) -> bool:
    """Ranks 11 to 20 are the second page of a list, and 10 to 6 the first half of a countdown."""
    if order_of(candidate) == "none":
        return False
    numbers = in_rank_order(candidate.numbers, candidate)
    offsets = [number - rank for rank, number in enumerate(numbers, 1) if number is not None]
    return min(offsets) > 0
