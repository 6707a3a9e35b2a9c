"""Whether two records are one list, and whether a new reading of a page can be believed."""

import re

from rapidfuzz import fuzz

from topkcrawl.extraction.page.obstacles import LOCKED
from topkcrawl.store import Record
from topkcrawl.store.diff import columns_of, has_same_title, items_by_name
from topkcrawl.text import wording_key
from topkcrawl.urls import main_host

NUMBERS = re.compile(r"\d+")
# Shares of the earlier names that a record still has.
MOSTLY_THE_SAME = 0.5
HARDLY_THE_SAME = 0.25
# A list that keeps no more than this share of its length has not just lost an item or two.
MUCH_SHORTER = 0.7
SIMILAR_TITLE = 65
# Cells that say "Subscribe to see" in place of their values.
MIN_LOCKED_CELLS, MAX_LOCK_CHARS = 2, 50

PARTLY_READ = "only part of the list could be read"
ONLY_ITS_START = "the page shows only the start of the list"
ANOTHER_LIST = "the page shows another list"


def is_one_list(old: Record, new: Record) -> bool:
    """For two addresses, which a redirect or a link says are one page."""
    if is_for_another_market(old, new):
        return False
    has_same_title = NUMBERS.sub("", wording_key(old["title"])) == NUMBERS.sub(
        "", wording_key(new["title"])
    )
    shared = _shared_names(old, new)
    if has_same_title:
        return shared >= HARDLY_THE_SAME or main_host(old["url"]) == main_host(new["url"])
    return shared >= MOSTLY_THE_SAME and _has_same_topic(old, new)


def is_for_another_market(old: Record, new: Record) -> bool:
    currencies = _currencies(old), _currencies(new)
    places = [wording_key(record["location"]) for record in (old, new) if record["location"]]
    return (all(currencies) and currencies[0].isdisjoint(currencies[1])) or len(set(places)) > 1


def do_most_names_agree(old: Record, new: Record) -> bool:
    before, after = items_by_name(old).keys(), items_by_name(new).keys()
    return len(before & after) > MOSTLY_THE_SAME * max(len(before), len(after))


def is_short_of_count(old: Record, new: Record) -> bool:
    """Whether `new` is the same list from its first place on, with fewer items than it states."""
    items = new["items"]
    if new["complete"] or not items or len(items) >= (new["k"] or 0):
        return False
    return (items[0].get("stated_rank") or 1) <= 1 and _shared_names(new, old) >= MOSTLY_THE_SAME


def is_newly_locked(old: Record, new: Record) -> bool:
    return _locked_cells(new) >= _locked_cells(old) + MIN_LOCKED_CELLS


def is_retitled(old: Record, new: Record) -> bool:
    """To another topic."""
    is_unlike = (
        fuzz.token_sort_ratio(wording_key(old["title"]), wording_key(new["title"])) < SIMILAR_TITLE
    )
    return is_unlike and not _has_same_topic(old, new)


def doubt_about(old: Record, new: Record) -> str | None:
    """Why a page that answers as usual may be a wall or an error page, in any language."""
    if is_lesser_part(old, new):
        return PARTLY_READ  # of a list that never was whole, and whose part may really shrink
    size, former_size = len(new["items"]), len(old["items"])
    is_resized = size != former_size and new["k"] != size
    is_much_shorter = is_resized and size <= MUCH_SHORTER * former_size
    if is_much_shorter and _in_page_order(new) == _in_page_order(old)[:size]:
        return ONLY_ITS_START
    if _shared_names(old, new) >= HARDLY_THE_SAME:
        return None
    if not has_same_title(old, new) and new["k"] == size:
        return None  # a wall keeps the old title, or has one that announces no list
    # A chart whose entries have all changed keeps its form.
    has_lost_numbers = old["order"] != "none" and new["order"] == "none"
    has_lost_columns = bool(old["schema"]) and columns_of(old).isdisjoint(columns_of(new))
    if has_lost_numbers or has_lost_columns or _form(old) != _form(new):
        return ANOTHER_LIST
    if not has_same_title(old, new) and _has_details(old):
        return None  # a box of links on an error page has neither columns nor descriptions
    return ANOTHER_LIST if is_resized or is_retitled(old, new) else None


def is_lesser_part(old: Record, new: Record) -> bool:
    """Whether `new` is not complete, and is shorter or starts later than `old`."""
    if new["complete"]:
        return False
    was, now = ([item.get("stated_rank") for item in record["items"]] for record in (old, new))
    return len(now) < len(was) or (was[:1] == [1] and (now[0] or 1) > 1)


def _form(record: Record) -> list[bool]:
    """Whether most of its items have a link, a picture and a description."""
    items, fields = record["items"], ("url", "image", "description")
    return [sum(bool(item[field]) for item in items) > len(items) / 2 for field in fields]


def _has_details(record: Record) -> bool:
    return bool(record["schema"]) or _form(record)[-1]


def _locked_cells(record: Record) -> int:
    cells = (cell for item in record["items"] for cell in item["attributes"].values())
    return sum(
        bool(LOCKED.search(cell["text"])) for cell in cells if len(cell["text"]) < MAX_LOCK_CHARS
    )


def _shared_names(old: Record, new: Record) -> float:
    before, after = items_by_name(old).keys(), items_by_name(new).keys()
    return len(before & after) / max(len(before), 1)


def _has_same_topic(old: Record, new: Record) -> bool:
    """By the title, or by a word that both concepts have."""
    before, after = (set(wording_key(record["concept"] or "").split()) for record in (old, new))
    is_unknown = not (before or after)
    return (
        wording_key(old["title"]) == wording_key(new["title"]) or is_unknown or bool(before & after)
    )


def _in_page_order(record: Record) -> list[str]:
    names = [name for name, _ in items_by_name(record)]
    return names[::-1] if record["order"] == "desc" else names


def _currencies(record: Record) -> set[str]:
    prices = [column["name"] for column in record["schema"] if column["type"] == "money"]
    cells = (item["attributes"].get(name, {}) for item in record["items"] for name in prices)
    return {cell["unit"] for cell in cells if cell.get("unit")}
