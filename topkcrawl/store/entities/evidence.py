"""Decides whether two names are one thing, by what speaks for and against it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations

from rapidfuzz import fuzz

from topkcrawl.records import Item, RankedList
from topkcrawl.store.diff import earlier_indexes
from topkcrawl.store.entities.clues import LINK, SLIP, YEAR, Clues, read_items
from topkcrawl.store.entities.words import stems
from topkcrawl.store.index.names import Name, is_slip
from topkcrawl.store.index.vocabulary import is_english
from topkcrawl.store.links import holds_rank
from topkcrawl.store.models import KnownName

SIMILAR_DESCRIPTION = 90


def is_match(way: int, one: KnownName, other: KnownName) -> bool:
    """Whether two names that share a term of that kind may be one thing."""
    ours, theirs = tuple(one.words.split()), tuple(other.words.split())
    if way == SLIP:
        return is_slip(Name(ours, "", ""), Name(theirs, "", ""))
    if way == LINK:
        is_part = set(ours) <= set(theirs) or set(theirs) <= set(ours)
        return is_part and not _are_two_models(ours, theirs)
    # "Apple" among fruits is not "Apple" in a list of who knows what.
    return one.kind == other.kind or len(ours) > 1 or not is_english(one.words)


def renamed_items(old: RankedList, new: RankedList) -> Iterator[tuple[int, int]]:
    """The old and the new index of each item that its link shows to have a new name."""
    stayed, before, after = earlier_indexes(old, new), read_items(old), read_items(new)
    holders = {clues.link.target: at for at, clues in enumerate(before) if clues.link.target}
    kept, follows = set(stayed.values()), _links_follow_items(before, after, stayed, holders)
    for now, clues in enumerate(after):
        was = holders.get(clues.link.target)
        if now in stayed or was is None or was in kept or _cannot_be_one(before[was], clues):
            continue
        link, words, earlier = clues.link, set(clues.core), set(before[was].core)
        is_part = words <= earlier or earlier <= words
        # A link with only what two different names share, such as their maker, shows nothing.
        if link.names(words | earlier if is_part else words ^ earlier):
            is_renamed = True
        elif link.form in follows:
            is_renamed = follows[link.form]
        elif link.has_id and not link.may_be_a_slot:
            is_renamed = True
        else:
            is_renamed = (link.has_id or is_part) and _looks_the_same(old.items[was], new, now)
        if is_renamed:
            yield was, now


def _links_follow_items(
    before: list[Clues], after: list[Clues], stayed: dict[int, int], holders: dict[str, int]
) -> dict[str, bool]:
    """For each form of link whose items have moved: whether such links went with them."""
    follows: dict[str, bool] = {}
    for now, was in stayed.items():
        link = after[now].link
        if (holder := holders.get(link.target)) is not None and (holder != was or now != was):
            follows[link.form] = holder == was and follows.get(link.form, True)
    return follows


def _cannot_be_one(old: Clues, new: Clues) -> bool:
    has_two_remarks = len({old.name.remark, new.name.remark} - {""}) > 1
    is_a_namesake = old.name == new.name  # or the comparison of versions would have paired them
    return has_two_remarks or is_a_namesake or _are_two_models(old.name.words, new.name.words)


def _looks_the_same(earlier: Item, new: RankedList, at: int) -> bool:
    """Whether the new item alone has the earlier one's picture or, names aside, its description."""
    image = earlier.image if not holds_rank(earlier.image or "", earlier.rank) else None
    description = (earlier.description or "").replace(earlier.name, "")

    def is_described_so(item: Item) -> bool:
        own = (item.description or "").replace(item.name, "")
        return bool(description) and fuzz.ratio(description, own) >= SIMILAR_DESCRIPTION

    pictured = [index for index, item in enumerate(new.items) if image and item.image == image]
    described = [index for index, item in enumerate(new.items) if is_described_so(item)]
    return [at] in (pictured, described)


def are_at_odds(ours: Iterable[KnownName], theirs: Iterable[KnownName]) -> bool:
    """Whether anything known of two entities says that they are two."""
    one, other = list(ours), list(theirs)
    for a, b in zip(_facts(one), _facts(other), strict=True):
        if a and b and not any(_agree(x, y) for x in a for y in b):
            return True
    return _clashes(one + other) > _clashes(one) | _clashes(other)


def _clashes(names: list[KnownName]) -> set[frozenset[str]]:
    """The pairs of offers that differ. Among CRMs, "Sales Cloud" is no "Marketing Cloud"."""
    subjects = defaultdict(set)
    for name in names:
        if name.offer:
            subjects[name.offer].add(name.subject)
    return {
        frozenset((a, b))
        for a, b in combinations(subjects, 2)
        if not _agree(a, b)
        and subjects[a].isdisjoint(b.split())
        and subjects[b].isdisjoint(a.split())
    }


def _agree(one: str, other: str) -> bool:
    a, b = set(one.split()), set(other.split())
    return a <= b or b <= a


def _facts(names: list[KnownName]) -> list[set[str]]:
    """The names' kinds, years, other remarks and qualifiers."""
    return [
        {name.kind for name in names if name.kind},
        {year for name in names for year in YEAR.findall(name.remark)},
        {name.remark for name in names if name.remark and not YEAR.fullmatch(name.remark)},
        {name.qualifier for name in names if name.qualifier},
    ]


def _are_two_models(one: Iterable[str], other: Iterable[str]) -> bool:
    differing = set(one) ^ set(other)
    return any(w.isdigit() or w.endswith("+") or w in stems("variants") for w in differing)
