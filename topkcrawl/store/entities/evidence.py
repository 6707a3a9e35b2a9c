"""Decides whether two names are one thing, by what speaks for and against it."""

from collections.abc import Iterable, Iterator
from itertools import product

from rapidfuzz import fuzz

from topkcrawl.extraction.models.trained import load_shipped
from topkcrawl.records import Item, RankedList
from topkcrawl.store.diff import earlier_indexes
from topkcrawl.store.entities.clues import Clues, read_items, read_names, without_former_name
from topkcrawl.store.entities.features import Named, pair_features
from topkcrawl.store.entities.words import YEAR, stems
from topkcrawl.store.index.vocabulary import is_english
from topkcrawl.store.links import holds_rank
from topkcrawl.store.models import KnownName

MODEL_FILE = "names.npz"
LIKELY = 0.65
SIMILAR_DESCRIPTION = 90


def likeness(one: KnownName, other: KnownName) -> float:
    """How likely two names are one thing, from 0 to 1."""
    if _keys(one) & _keys(other):
        # "Apple" among fruits is not "Apple" in a list of who knows what.
        return float(one.kind == other.kind or " " in one.words or not is_english(one.words))
    features = pair_features(named(one), named(other))
    if features["other_model"]:  # "Pixel 9" and "Pixel 9 Pro"
        return 0
    return float(load_shipped(MODEL_FILE).chances([features])[0])


def named(name: KnownName) -> Named:
    return Named(without_former_name(name.text), name.concept, name.subject, name.kind)


def _keys(name: KnownName) -> set[str]:
    """The keys of the name, and of those that it says it has had."""
    own, former, _ = read_names(name.text)
    return {each.key for each in (own, *former)}


def is_longer_form(one: KnownName, other: KnownName) -> bool:
    """Whether one name only adds to the other, so that a shared link shows them to be one."""
    ours, theirs = set(one.words.split()), set(other.words.split())
    return (ours <= theirs or theirs <= ours) and not _are_two_models(ours, theirs)


def all_match(ours: list[KnownName], theirs: list[KnownName]) -> bool:
    """Whether each name of one entity matches each of the other's, so that no join is a chain.

    "Zoho" may be "Zoho CRM" or "Zoho Mail", but not both. A name may also match through one that
    a page has shown to be the same, as by "formerly".
    """
    names = sorted(ours + theirs, key=lambda name: -name.pk)  # of equal texts, the oldest counts

    def forms(name: KnownName) -> list[KnownName]:
        keys = _keys(name)
        same = (n for n in names if _keys(n) & keys or (n.proof and n.proof == name.proof))
        return [name, *{each.text: each for each in same}.values()]

    one, other = ({name.words: name for name in own}.values() for own in (ours, theirs))
    return all(
        any(x is y or likeness(x, y) >= LIKELY for x, y in product(a, b))
        for a, b in product(map(forms, one), map(forms, other))
    )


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
    return False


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
