"""Tells apart the items that have one name, such as two songs called "Home"."""

import re
from functools import cached_property
from itertools import product

from rapidfuzz import fuzz

from topkcrawl.records import RankedList
from topkcrawl.store.entities.topics import read_concept
from topkcrawl.store.entities.words import WORKS
from topkcrawl.store.index.names import read_name
from topkcrawl.store.links import Link, read_links

CREATOR, YEAR = "creator", "year"
IDENTIFYING_ROLES = (CREATOR, "brand", "address", YEAR)
PLACE_COLUMN = re.compile(r"location|city|county|state|province|region|country", re.IGNORECASE)
SIMILAR_SPELLING = 85
MAX_COMPARISONS = 10_000  # among the items of one name; any more are paired in their order

Pair = tuple[int, int]  # an item's index in the old record, and in the new one


def identifying_columns(record: RankedList) -> dict[str, str]:
    """The columns that say which thing an item is, each with its role. Creators come first."""
    roles = {
        column.name: column.role or column.name.casefold()
        for column in record.schema
        if column.role in IDENTIFYING_ROLES or PLACE_COLUMN.fullmatch(column.name)
    }
    # A film's year is part of what it is. A player may be listed for two seasons.
    if YEAR in roles.values() and read_concept(record).kind not in WORKS:
        roles = {name: role for name, role in roles.items() if role != YEAR}
    return dict(sorted(roles.items(), key=lambda column: column[1] != CREATOR))


class Traits:
    """What each of a record's items has besides its name. Items go by their index."""

    def __init__(self, record: RankedList) -> None:
        self.record, self.items = record, record.items

    @cached_property
    def columns(self) -> dict[str, str]:
        return identifying_columns(self.record)

    def of(self, at: int) -> list[str]:
        """The item's identifying cells, and then its link if that identifies it."""
        return list(filter(None, [*self.cells(at).values(), self.link(at)]))

    def cells(self, at: int) -> dict[str, str]:
        """The words of its identifying cells, by role."""
        cells = self.items[at].attributes
        texts = {role: cells[name].text for name, role in self.columns.items() if name in cells}
        return {role: " ".join(read_name(text).words) for role, text in texts.items()}

    def link(self, at: int) -> str:
        link = self._links[at]
        return link.target if link.identifies(read_name(self.items[at].name).words) else ""

    def details(self, at: int) -> set[object]:
        """All else that may show which of two namesakes it is."""
        item = self.items[at]
        cells = {(name, cell.text) for name, cell in item.attributes.items()}
        return {*cells, *filter(None, [item.image, item.description, self._links[at].target])}

    @cached_property
    def _links(self) -> list[Link]:
        return read_links(self.record)


def are_two_things(one: Traits, at: int, other: Traits, other_at: int) -> bool:
    """Whether two items of one name are different things, by their cells or their links."""
    if _conflicts(one.cells(at), other.cells(other_at)):
        return True
    return len({one.link(at), other.link(other_at)} - {""}) > 1


def cells_agree(one: str, other: str) -> bool:
    """Whether one adds to the other or corrects it: "Ann Lee", "Anne Lee", "Ann Lee feat. Bo"."""
    if one.isdecimal() and other.isdecimal():
        return abs(int(one) - int(other)) <= 1
    return not (one and other) or fuzz.token_set_ratio(one, other) >= SIMILAR_SPELLING


def pair_namesakes(
    old: Traits, new: Traits, groups: list[tuple[list[int], list[int]]]
) -> list[Pair]:
    """Pairs old items with new ones. Each group has the old and the new indexes of one name."""
    pairs = [pair for earlier, later in groups for pair in _likeliest(old, earlier, new, later)]
    replaced = {pair for pair in pairs if _is_replaced(old, new, pair)}
    if len(replaced) > max(len(pairs) / 2, 2):  # the site has changed how it fills a column
        return pairs
    return [pair for pair in pairs if pair not in replaced]


def _likeliest(old: Traits, earlier: list[int], new: Traits, later: list[int]) -> list[Pair]:
    if not 1 < len(earlier) * len(later) <= MAX_COMPARISONS:
        return list(zip(earlier, later, strict=False))

    def unlikeness(pair: Pair) -> tuple[int, ...]:
        was, now = pair
        return (
            len(_conflicts(old.cells(was), new.cells(now))),
            -len(set(old.of(was)) & set(new.of(now))),
            -len(old.details(was) & new.details(now)),
            abs(earlier.index(was) - later.index(now)),
        )

    pairs: dict[int, int] = {}
    for was, now in sorted(product(earlier, later), key=unlikeness):
        if was not in pairs and now not in pairs.values():
            pairs[was] = now
    return list(pairs.items())


def _is_replaced(old: Traits, new: Traits, pair: Pair) -> bool:
    """Whether a namesake has taken the item's place. One new link or address alone is an edit."""
    was, now = pair
    if old.items[was].attributes == new.items[now].attributes:
        return False
    if not (roles := _conflicts(old.cells(was), new.cells(now))):
        return False
    if old.link(was) and new.link(now):
        return old.link(was) != new.link(now)
    return CREATOR in roles or YEAR in roles


def _conflicts(one: dict[str, str], other: dict[str, str]) -> set[str]:
    return {role for role in one.keys() & other.keys() if not cells_agree(one[role], other[role])}
