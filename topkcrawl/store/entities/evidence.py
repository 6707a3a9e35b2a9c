"""Whether names that have met under a term are one thing, and what speaks against it."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations

from topkcrawl.store.entities.clues import LINK, SLIP, YEAR, Clues
from topkcrawl.store.entities.words import stems
from topkcrawl.store.models import KnownName
from topkcrawl.store.search.names import Name, is_slip
from topkcrawl.store.search.vocabulary import is_english

ID_IN_LINK = re.compile(r"\d{3}")
MIN_TELLING_LETTERS = 3


def is_match(way: int, one: KnownName, other: KnownName) -> bool:
    ours, theirs = tuple(one.words.split()), tuple(other.words.split())
    if way == SLIP:
        return is_slip(Name(ours, "", ""), Name(theirs, "", ""))
    if way == LINK:
        is_part = set(ours) <= set(theirs) or set(theirs) <= set(ours)
        return is_part and not _are_two_models(ours, theirs)
    # "Apple" among fruits is not "Apple" in a list of who knows what.
    return one.kind == other.kind or len(ours) > 1 or not is_english(one.words)


def is_renamed(old: Clues, new: Clues) -> bool:
    """For an item that left a list, and one that came to it at the same time."""
    if not old.link or old.link != new.link or _are_two_models(old.name.words, new.name.words):
        return False
    if old.name.remark and new.name.remark and old.name.remark != new.name.remark:
        return False
    # A link such as /go/1 belongs to the place in the list, whoever holds it, and so may a link
    # that has only what both names share, such as their maker.
    was, now = set(old.core), set(new.core)
    own = [word for word in was ^ now if len(word) >= MIN_TELLING_LETTERS]
    is_named = any(word in old.link for word in own)
    return was <= now or now <= was or is_named or bool(ID_IN_LINK.search(old.link))


def are_at_odds(ours: Iterable[KnownName], theirs: Iterable[KnownName]) -> bool:
    """Whether anything known of two entities says that they are two."""
    one, other = list(ours), list(theirs)
    for marks in (_kinds, _years, _remarks, _qualifiers):
        a, b = marks(one), marks(other)
        if a and b and not any(_agree(x, y) for x in a for y in b):
            return True
    return _clashes(one + other) > _clashes(one) | _clashes(other)


def _clashes(names: list[KnownName]) -> set[frozenset[str]]:
    """Offers that differ. "Sales Cloud" among CRMs is a "CRM", but not a "Marketing Cloud"."""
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


def _kinds(names: list[KnownName]) -> set[str]:
    return {name.kind for name in names if name.kind}


def _years(names: list[KnownName]) -> set[str]:
    return {year for name in names for year in YEAR.findall(name.remark)}


def _remarks(names: list[KnownName]) -> set[str]:
    return {name.remark for name in names if name.remark and not YEAR.fullmatch(name.remark)}


def _qualifiers(names: list[KnownName]) -> set[str]:
    return {name.qualifier for name in names if name.qualifier}


def _are_two_models(one: Iterable[str], other: Iterable[str]) -> bool:
    differing = set(one) ^ set(other)
    return any(w.isdigit() or w.endswith("+") or w in stems("variants") for w in differing)
