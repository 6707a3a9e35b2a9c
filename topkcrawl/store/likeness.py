"""Measures how alike two records are: in their names, their topic and their market."""

import re

from rapidfuzz import fuzz

from topkcrawl.records import RankedList
from topkcrawl.store.diff import items_by_name
from topkcrawl.text import wording_key
from topkcrawl.urls import main_host

NUMBERS = re.compile(r"\d+")
# Shares of the earlier names that a record still has.
MOSTLY_THE_SAME = 0.5
HARDLY_THE_SAME = 0.25
SIMILAR_TITLE = 65


def shared_names(old: RankedList, new: RankedList) -> float:
    """The share of the old record's names that the new one has."""
    return len(items_by_name(old).keys() & items_by_name(new).keys()) / max(len(old.items), 1)


def do_most_names_agree(old: RankedList, new: RankedList) -> bool:
    shorter, longer = sorted((old, new), key=lambda record: len(record.items))
    return shared_names(longer, shorter) > MOSTLY_THE_SAME


def is_one_list(old: RankedList, new: RankedList) -> bool:
    """Whether two addresses show one list, given that a redirect or a link says so."""
    if is_for_another_market(old, new):
        return False
    if NUMBERS.sub("", wording_key(old.title)) == NUMBERS.sub("", wording_key(new.title)):
        return shared_names(old, new) >= HARDLY_THE_SAME or main_host(old.url) == main_host(new.url)
    return shared_names(old, new) >= MOSTLY_THE_SAME and _has_same_topic(old, new)


def is_for_another_market(old: RankedList, new: RankedList) -> bool:
    """Whether the records have different currencies, or name different places."""
    currencies = _currencies(old), _currencies(new)
    places = {wording_key(record.location) for record in (old, new) if record.location}
    return (all(currencies) and currencies[0].isdisjoint(currencies[1])) or len(places) > 1


def is_retitled(old: RankedList, new: RankedList) -> bool:
    """Whether the new title is unlike the old, and on another topic."""
    similarity = fuzz.token_sort_ratio(wording_key(old.title), wording_key(new.title))
    return similarity < SIMILAR_TITLE and not _has_same_topic(old, new)


def _has_same_topic(old: RankedList, new: RankedList) -> bool:
    """Whether their concepts share a word, or are both unknown."""
    before, after = (set(wording_key(record.concept or "").split()) for record in (old, new))
    return bool(before & after) or not (before or after)


def _currencies(record: RankedList) -> set[str]:
    prices = [column.name for column in record.schema if column.type == "money"]
    cells = (item.attributes.get(name) for item in record.items for name in prices)
    return {cell.unit for cell in cells if cell and cell.unit}
