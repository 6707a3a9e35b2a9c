"""Matches up entries that are the same: across the pages of a poll, and between polls."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import blake2b

from rapidfuzz import fuzz

from topkcrawl.local.entries import FoundEntry
from topkcrawl.local.entries.entry import CANCELLED, VAGUE_KINDS
from topkcrawl.local.entries.feeds import is_called_off
from topkcrawl.store.equivalence import Written, meaning
from topkcrawl.text import caseless
from topkcrawl.urls import list_id

SIMILAR_TITLE = 85
MIN_SUMMARY_CHARS = 30  # "Level 2" is the summary of many shops
MAX_COMPARISONS = 250_000


@dataclass(eq=False)
class Sighting:
    """An entry as seen on one page."""

    entry: FoundEntry
    page: str
    link_key: str = ""  # empty unless the link is the entry's alone
    is_live: bool = True

    @property
    def title_key(self) -> str:
        """The hash under which the store finds the entry by its title."""
        return text_key(self.entry.title)

    @cached_property
    def title_meaning(self) -> str:
        """The same for titles that differ only in their encoding or the form of a value."""
        return meaning(Written(self.entry.title))


def text_key(text: str) -> str:
    """A hash of the text that ignores its case and spacing. The store keeps it."""
    return blake2b(caseless(text).encode(errors="replace"), digest_size=16).hexdigest()


def distinct(pages: Mapping[str, Sequence[FoundEntry]]) -> list[Sighting]:
    """Merge a poll's duplicate entries, and drop cancelled ones. The earlier page wins."""
    seen = [Sighting(entry, page) for page, entries in pages.items() for entry in entries]
    cancelled = [s.entry for s in seen if s.entry.kind == CANCELLED]
    seen = [s for s in seen if s.entry.kind != CANCELLED and not is_called_off(s.entry, cancelled)]
    by_link = _grouped(seen, lambda s: s.entry.url and list_id(s.entry.url))
    own_pages = set(map(list_id, pages))
    for link, sharers in by_link.items():
        if link not in own_pages and _are_one(sharers):
            for sighting in sharers:
                sighting.link_key = str(link)
    kept: list[Sighting] = []
    linked: dict[str, Sighting] = {}
    titled: dict[str, list[Sighting]] = defaultdict(list)
    for sighting in seen:
        namesakes = titled[sighting.title_meaning]
        first = linked.get(sighting.link_key) or _duplicate_of(sighting, namesakes)
        if first:
            _merge(first, sighting)
        else:
            kept.append(first := sighting)
        if first not in namesakes:
            namesakes.append(first)
        if first.link_key:
            linked[first.link_key] = first
    return kept


def pair_up(found: Sequence[Sighting], known: Sequence[Sighting]) -> dict[Sighting, Sighting]:
    """Pair found entries with known ones: by link, then title, summary, and similar title."""
    pairs: dict[Sighting, Sighting] = {}

    def unpaired() -> tuple[list[Sighting], list[Sighting]]:
        taken = set(pairs.values())
        olds = sorted((old for old in known if old not in taken), key=lambda old: not old.is_live)
        return [new for new in found if new not in pairs], olds

    def pair_by(
        key: Callable[[Sighting], Hashable], fits: Callable[[Sighting, Sighting], bool]
    ) -> None:
        news, olds = unpaired()
        groups = _grouped(olds, key)
        for new in news:
            group = groups.get(key(new), [])
            if old := next((old for old in group if fits(new, old)), None):
                pairs[new] = old
                group.remove(old)

    pair_by(lambda s: s.link_key, lambda new, old: True)
    pair_by(lambda s: (s.title_meaning, s.entry.date, s.entry.start_time), _may_be_same)
    pair_by(lambda s: (s.title_meaning, s.entry.date), _may_be_same)
    pair_by(lambda s: s.title_meaning, _may_be_edit)
    summaries = Counter(s.entry.summary for s in found), Counter(s.entry.summary for s in known)

    def unique_summary(sighting: Sighting) -> str | None:
        text = sighting.entry.summary or ""
        is_unique = all(counts[text] == 1 for counts in summaries)
        return text if is_unique and len(text) >= MIN_SUMMARY_CHARS else None

    pair_by(unique_summary, _may_be_edit)
    news, olds = unpaired()
    if len(news) * len(olds) <= MAX_COMPARISONS:
        pair_by(lambda s: (s.page, s.entry.date), _is_retitled)
    return pairs


def _grouped(
    sightings: Iterable[Sighting], key: Callable[[Sighting], Hashable]
) -> dict[Hashable, list[Sighting]]:
    groups = defaultdict(list)
    for sighting in sightings:
        if value := key(sighting):
            groups[value].append(sighting)
    return groups


def _are_one(sharers: list[Sighting]) -> bool:
    """Whether entries that share a link are the same. Titles may differ only between pages."""
    on_pages = _grouped(sharers, lambda s: s.page).values()
    days = {s.entry.date for s in sharers if s.entry.kind == "event" and s.entry.date}
    has_one_title = all(len({s.title_meaning for s in on_page}) == 1 for on_page in on_pages)
    has_one_time = not any(_are_two_sittings(own[0], s) for own in on_pages for s in own)
    return has_one_title and has_one_time and len(days) <= 1 and _kinds_agree(sharers)


def _kinds_agree(sightings: list[Sighting]) -> bool:
    """Whether they have at most one specific kind. An offer may have its shop's name and link."""
    return len({s.entry.kind for s in sightings}.difference(VAGUE_KINDS)) <= 1


def _are_two_sittings(one: Sighting, other: Sighting) -> bool:
    """Whether one page gives an event two times. Two pages may just disagree."""
    is_event = one.entry.kind == "event" and one.page == other.page
    return is_event and one.entry.starts_apart_from(other.entry)


def _have_two_links(one: Sighting, other: Sighting) -> bool:
    return bool(one.link_key and other.link_key and one.link_key != other.link_key)


def _duplicate_of(sighting: Sighting, namesakes: list[Sighting]) -> Sighting | None:
    day = sighting.entry.date
    fitting = [
        other
        for other in namesakes
        if _kinds_agree([sighting, other]) and not _have_two_links(sighting, other)
        if not _are_two_sittings(sighting, other)
    ]
    same_day = (other for other in fitting if other.entry.date == day)
    # A teaser often leaves the day out.
    undated = (o for o in fitting if o.page != sighting.page and None in (day, o.entry.date))
    return next(same_day, None) or next(undated, None)


def _merge(first: Sighting, other: Sighting) -> None:
    entry = first.entry.filled_from(other.entry)
    if entry.kind in VAGUE_KINDS and other.entry.kind not in VAGUE_KINDS:
        entry = replace(entry, kind=other.entry.kind)
    if other.link_key and not first.link_key:
        entry, first.link_key = replace(entry, url=other.entry.url), other.link_key
    first.entry = entry


def _may_be_same(new: Sighting, old: Sighting) -> bool:
    return _kinds_agree([new, old]) and (old.is_live or not _have_two_links(new, old))


def _may_be_edit(new: Sighting, old: Sighting) -> bool:
    return old.is_live and _kinds_agree([new, old]) and not _have_two_links(new, old)


def _is_retitled(new: Sighting, old: Sighting) -> bool:
    titles = new.entry.title.casefold(), old.entry.title.casefold()
    likeness = max(fuzz.ratio(*titles), fuzz.token_set_ratio(*titles))
    return _may_be_edit(new, old) and likeness >= SIMILAR_TITLE
