"""What a list's order says: which of its items are tied, and whether it looks shuffled."""

from bisect import bisect, insort
from itertools import chain, groupby, pairwise, repeat
from sys import maxsize
from typing import Any

from topkcrawl.records import RankedList
from topkcrawl.text import plain_words

SHUFFLES_AS_PROOF = 3
# A cache, or chance, may give a shuffled list in much the same order so many times.
CALM_READINGS = 3
MIN_SHUFFLED_ITEMS = 3
# A random order inverts half of all pairs, and a chart from one day to the next a few.
MIN_INVERTED_SHARE = 0.2
# A column with fewer different values than this share may be in order by chance.
MIN_DISTINCT_SHARE = 0.4
# Four names are in order by chance once in 24 lists, and five once in 120.
MIN_ALPHABETICAL, MIN_ALPHABETICAL_IF_NUMBERED = 4, 5
NAMES_PER_SLIP = 10  # a long list may have a name or two out of place


def places(record: RankedList) -> list[int]:
    """Each item's rank, but tied items share that of the first of them."""
    items = record.items
    stated = [item.stated_rank for item in items]
    marks = stated if any(stated) else _sorting_values(record) or [None] * len(items)
    found: list[int] = []
    for mark, tied in groupby(zip(marks, items, strict=True), key=lambda pair: pair[0]):
        ranks = [item.rank for _, item in tied]
        found += ranks if mark is None else ranks[:1] * len(ranks)
    return found


def earlier_places(old: RankedList, new: RankedList) -> list[int]:
    """The old record's `places`. If it has no stated ranks, the new one's ties count for it too."""
    if any(item.stated_rank is not None for item in old.items) or not has_stated_order(new):
        return places(old)
    return list(map(min, places(old), chain(places(new), repeat(maxsize))))


def tied_ranks(record: RankedList) -> list[list[int]]:
    """The ranks of each run of table rows that have the same value in the sorting column.

    Items with descriptions are an editor's choice, whose order counts whatever their ratings.
    """
    items, values = record.items, _sorting_values(record)
    if not values or any(item.description for item in items):
        return []
    runs = groupby(zip(values, items, strict=True), key=lambda pair: pair[0])
    return [ranks for _, run in runs if len(ranks := [item.rank for _, item in run]) > 1]


def has_stated_order(record: RankedList) -> bool:
    """Whether the page's numbers alone say where each item stands: they never start again."""
    stated = [item.stated_rank for item in record.items if item.stated_rank is not None]
    return len(stated) == len(record.items) and stated == sorted(stated)


def is_alphabetical(record: RankedList) -> bool:
    """Whether its order is that of its names, and so says nothing of their merit."""
    names = [plain_words(item.name) for item in record.items]
    fewest = MIN_ALPHABETICAL if record.order == "none" else MIN_ALPHABETICAL_IF_NUMBERED
    if len(names) < fewest or _sorting_values(record):
        return False
    without_article = [words[1:] if words[:1] in (["the"], ["a"]) else words for words in names]
    slips = (sum(a > b for a, b in pairwise(each)) for each in (names, without_article))
    return min(slips) <= len(names) // NAMES_PER_SLIP


def count_shuffles(count: int, record: RankedList, earlier_ranks: list[int]) -> int:
    """Updates the count of signs that a site shuffles the list, after one more reading."""
    if record.order != "none":
        return 0
    is_proven = count >= SHUFFLES_AS_PROOF
    if _is_scrambled(earlier_ranks) and (is_proven or not _sorting_values(record)):
        return count + 1 if count + 1 < SHUFFLES_AS_PROOF else SHUFFLES_AS_PROOF + CALM_READINGS
    if is_proven:
        return count - 1 if count > SHUFFLES_AS_PROOF else 0
    return 0 if earlier_ranks == sorted(earlier_ranks) else count


def _is_scrambled(ranks: list[int]) -> bool:
    size, inverted = len(ranks), 0
    seen: list[int] = []
    for rank in ranks:
        inverted += len(seen) - bisect(seen, rank)
        insort(seen, rank)
    displaced = sum(rank != in_order for rank, in_order in zip(ranks, seen, strict=True))
    is_mixed = inverted >= MIN_INVERTED_SHARE * size * (size - 1) / 2
    return size >= MIN_SHUFFLED_ITEMS and is_mixed and displaced > size / 2


def _sorting_values(record: RankedList) -> list[Any] | None:
    """The numbers by which a list is sorted, such as a league's points."""
    for column in record.schema:
        cells = (item.attributes.get(column.name) for item in record.items)
        values: list[Any] = [cell and cell.value for cell in cells]
        if all(isinstance(value, int | float) for value in values):
            steps = {(b > a) - (b < a) for a, b in pairwise(values)} - {0}
            if len(steps) == 1 and len(set(values)) > max(2, MIN_DISTINCT_SHARE * len(values)):
                return values
    return None
