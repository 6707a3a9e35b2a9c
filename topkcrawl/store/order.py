"""What a list's order says: which of its items are tied, and whether it looks shuffled."""

from bisect import bisect, insort
from itertools import chain, groupby, pairwise, repeat
from sys import maxsize
from typing import Any

from topkcrawl.store import Record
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


def places(record: Record) -> list[int]:
    """Each item's rank, but tied items share that of the first of them."""
    items = record["items"]
    stated = [item.get("stated_rank") for item in items]
    marks = stated if any(stated) else _sorting_values(record) or [None] * len(items)
    found: list[int] = []
    for mark, tied in groupby(zip(marks, items, strict=True), key=lambda pair: pair[0]):
        ranks = [item["rank"] for _, item in tied]
        found += ranks if mark is None else ranks[:1] * len(ranks)
    return found


def earlier_places(old: Record, new: Record) -> list[int]:
    """A record from before ranks were stated hides its ties, so today's stand in for them."""
    if any(item.get("stated_rank") is not None for item in old["items"]) or not has_stated_order(
        new
    ):
        return places(old)
    return [
        min(pair) for pair in zip(places(old), chain(places(new), repeat(maxsize)), strict=False)
    ]


def tied_ranks(record: Record) -> list[list[int]]:
    """The ranks of each run of table rows that have the same value in the sorting column.

    Items with descriptions are an editor's choice, whose order counts whatever their ratings.
    """
    items, values = record["items"], _sorting_values(record)
    if not values or any(item["description"] for item in items):
        return []
    runs = groupby(zip(values, items, strict=True), key=lambda pair: pair[0])
    return [ranks for _, run in runs if len(ranks := [item["rank"] for _, item in run]) > 1]


def has_stated_order(record: Record) -> bool:
    """Whether the page's numbers alone say where each item stands: they never start again."""
    stated = [item.get("stated_rank") for item in record["items"]]
    return None not in stated and stated == sorted(stated)


def is_alphabetical(record: Record) -> bool:
    """Whether its order is that of its names, and so says nothing of their merit."""
    names = [plain_words(item["name"]) for item in record["items"]]
    fewest = MIN_ALPHABETICAL if record["order"] == "none" else MIN_ALPHABETICAL_IF_NUMBERED
    if len(names) < fewest or _sorting_values(record):
        return False
    without_article = [words[1:] if words[:1] in (["the"], ["a"]) else words for words in names]
    slips = (sum(a > b for a, b in pairwise(each)) for each in (names, without_article))
    return min(slips) <= len(names) // NAMES_PER_SLIP


def count_shuffles(count: int, record: Record, earlier_ranks: list[int]) -> int:
    """The evidence, after one more reading, that a site shuffles the list for each visitor."""
    if record["order"] != "none":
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


def _sorting_values(record: Record) -> list[Any] | None:
    """The numbers by which a list is sorted, such as a league's points."""
    for column in record["schema"]:
        values = [i["attributes"].get(column["name"], {}).get("value") for i in record["items"]]
        if all(isinstance(value, int | float) for value in values):
            steps = {(b > a) - (b < a) for a, b in pairwise(values)} - {0}
            if len(steps) == 1 and len(set(values)) > max(2, MIN_DISTINCT_SHARE * len(values)):
                return values
    return None
