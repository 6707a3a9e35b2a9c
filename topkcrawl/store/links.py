"""Whether an item's link identifies the item, or only its position in the list.

/go/best-vpns/5 and /out?post=4812&pos=5 lead to whatever is fifth today. A link identifies an item
only by a part that no other item's link has: a word of its name, or an id.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from topkcrawl.records import Item, RankedList

PART = re.compile(r"[^\W_]+")
NUMBER = re.compile(r"\d{1,18}")
ID = re.compile(r"(?!(?:19|20)\d\d$).*\d{3}")
# An id after one of these words is a thing's.
THING = re.compile(r"(?:product|item|sku|asin|dp|app|title|track|song|book|movie|game)s?(?:id)?")
# An id in a link with one of these words may be that of a place on the page.
REDIRECT = re.compile(
    r"go|goto|out|outbound|click|clk|redir(?:ect)?|visit|recommends|refer|aff|links?|[clr]"
    r"|slot|spot|pos|position|rank|placement|pick|offer|cta"
)
MIN_WORD_CHARS = 3
MAX_COUNTER_STEP = 3  # adverts between the items may take numbers too


class Link(NamedTuple):
    address: str = ""  # without what differs between two links to one page
    target: str = ""  # also without the item's rank; empty if another item has the same
    form: str = ""  # the address without its own parts, the same for links of one kind
    own_parts: frozenset[str] = frozenset()
    has_id: bool = False
    may_be_a_slot: bool = False  # its id may belong to the position

    def names(self, words: Iterable[str]) -> bool:
        """Whether one of its own parts is one of the words, or holds a longer one."""
        for word in words:
            if len(word) > MIN_WORD_CHARS or not word.isascii():
                if any(word in part for part in self.own_parts):
                    return True
            elif len(word) == MIN_WORD_CHARS and word in self.own_parts:
                return True
        return False

    def identifies(self, words: Iterable[str]) -> bool:
        """Whether it surely belongs to the thing that has these words in its name."""
        return self.names(words) or (self.has_id and not self.may_be_a_slot)


def read_links(record: RankedList) -> list[Link]:
    """Analyses the link of each item."""
    items = record.items
    addresses = [_address(item, record) for item in items]
    ranks = [item.shown_rank for item in items]
    targets = _without_ranks(addresses, ranks)
    named = {(item.name, target) for item, target in zip(items, targets, strict=True)}
    sharers = Counter(target for _, target in named)
    users = Counter(part for _, part in {(n, p) for n, t in named for p in PART.findall(t)})
    of_the_page = set(PART.findall(unquote(f"{record.url} {record.title}").lower()))
    counted = _counted(targets)
    links = []
    for address, target, rank in zip(addresses, targets, ranks, strict=True):
        if not target or sharers[target] > 1:
            links.append(Link(address))
            continue
        own = frozenset(p for p in PART.findall(target) if users[p] == 1) - of_the_page
        links.append(_link(address, target, own, rank, target in counted))
    return links


def holds_rank(address: str, rank: int) -> bool:
    return rank in map(int, NUMBER.findall(address))


def _link(address: str, target: str, own: frozenset[str], rank: int, is_counted: bool) -> Link:
    parts = PART.findall(target)
    ids = {part for part in own if ID.match(part)}
    words = [part for part in parts if part != "id"]
    is_a_things = any(THING.fullmatch(word) and part in ids for word, part in pairwise(words))
    is_redirect = any(map(REDIRECT.fullmatch, parts))
    leads_elsewhere = is_redirect or target != unquote(address)
    is_suspect = leads_elsewhere or is_counted or holds_rank(address, rank)
    return Link(
        address,
        target,
        form=PART.sub(lambda part: "*" if part[0] in own else part[0], target),
        own_parts=own,
        has_id=bool(ids) and not (is_counted and is_redirect),
        may_be_a_slot=is_suspect and not is_a_things,
    )


def _address(item: Item, record: RankedList) -> str:
    """The item's link in a form for comparing, or "" if it leads to the list's own page."""
    try:
        link, page = urlsplit(item.destination or item.url or ""), urlsplit(record.url)
    except ValueError:
        return ""
    if not link.hostname or link[1:4] == page[1:4]:
        return ""
    return f"{link.hostname.removeprefix('www.')}{link.path.rstrip('/')}?{link.query}".lower()


def _without_ranks(addresses: list[str], ranks: list[int]) -> list[str]:
    """Takes each item's rank out of its link, if most links have it, counted from 1 or from 0."""
    addresses = list(map(unquote, addresses))
    for offset in (0, 1):
        numbered = [
            (address, rank - offset) for address, rank in zip(addresses, ranks, strict=True)
        ]
        if sum(holds_rank(*each) for each in numbered) > max(sum(map(bool, addresses)) / 2, 1):
            return [re.sub(rf"(?<!\d)0*{rank}(?!\d)", "", address) for address, rank in numbered]
    return addresses


def _counted(addresses: list[str]) -> set[str]:
    """The links with a number that counts up or down the list, as in /go/9911, /go/9912."""
    alike = defaultdict(list)
    for address in addresses:
        alike[NUMBER.sub("0", address)].append(address)
    counted = set()
    for group in alike.values():
        for numbers in zip(*(map(int, NUMBER.findall(address)) for address in group), strict=True):
            steps = {later - earlier for earlier, later in pairwise(numbers)}
            is_one_way = steps and (min(steps) > 0 or max(steps) < 0)
            is_even = len(steps) == 1 and len(group) > 2
            if is_one_way and (is_even or max(map(abs, steps)) <= MAX_COUNTER_STEP):
                counted.update(group)
    return counted
