"""Separates the items that an earlier release took for one, and corrects the changes it recorded.

Names keep the ids that they were issued, so a follow or an alert stays with the item that it named.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import pairwise, zip_longest

from django.db.models import Min
from django.utils import timezone

from topkcrawl.records import RankedList
from topkcrawl.store.database import batches, exclusively
from topkcrawl.store.diff import NAME, Difference, differences
from topkcrawl.store.entities.clues import link_term
from topkcrawl.store.entities.evidence import renamed_items
from topkcrawl.store.entities.lookup import Entities
from topkcrawl.store.entities.mentions import LOCK, as_changes, replay_versions
from topkcrawl.store.entities.namesakes import by_name
from topkcrawl.store.entities.renames import with_renames
from topkcrawl.store.links import Link, read_links
from topkcrawl.store.models import Change, KnownName, Mention, NameTerm, StoredList, Version
from topkcrawl.store.order import SHUFFLES_AS_PROOF

STILL_NEWS = timedelta(days=2)


def undo_false_merges(lists: Sequence[StoredList]) -> None:
    """Judges the lists' kept versions again by today's rules."""
    with exclusively(LOCK):
        # Each step is taken for all lists before the next, since one list's merge shows in others.
        _undo_joins({term for stored in lists for term in _false_link_terms(stored)})
        replay_versions(lists)
        for stored in lists:
            _correct_changes(stored)


def _versions(stored: StoredList) -> Iterator[tuple[Version, RankedList]]:
    return ((version, version.parsed()) for version in stored.versions.order_by("pk").iterator(20))


def _false_link_terms(stored: StoredList) -> set[str]:
    """The terms of the list's links that do not show the names that had them to be one thing."""
    links: defaultdict[str, list[Link]] = defaultdict(list)
    false = set()
    for _, record in _versions(stored):
        for link in read_links(record):
            links[link_term(link.address)].append(link)
    for (_, old), (_, new) in pairwise(_versions(stored)):
        renamed, names = dict(renamed_items(old, new)), {item.name for item in new.items}
        addresses = {link.address for link in read_links(new)}
        for at, link in enumerate(read_links(old)):
            has_left = old.items[at].name not in names and at not in renamed
            if has_left and link.address in addresses:
                false.add(link_term(link.address))
    # Versions that were pruned have left their names, and those still have the link's term.
    words: defaultdict[str, list[str]] = defaultdict(list)
    for batch in batches(links):
        terms = NameTerm.objects.filter(text__in=batch)
        for text, each in terms.values_list("text", "name__words"):
            words[text] += each.split()
    return false | {t for t in words if not any(link.identifies(words[t]) for link in links[t])}


def _undo_joins(false_terms: set[str]) -> None:
    """Deletes the terms, and forgets what was taken as proven of the names that met under one."""
    for text in false_terms:
        terms = NameTerm.objects.filter(text=text)
        holders = list(terms.values_list("name__entity", flat=True))
        entities = {entity for entity in holders if holders.count(entity) > 1}
        KnownName.objects.filter(entity__in=entities).update(proof="")
        terms.delete()


def _correct_changes(stored: StoredList) -> None:
    mentions = by_name(Mention.objects.filter(list=stored))
    entities = Entities().of_list(stored.pk)
    namesakes = {name for name, own in mentions.items() if len(own) > 1}
    earlier, old = None, None
    for version, new in _versions(stored):
        recorded = list(version.changes.order_by("pk"))
        false_renames = [
            change
            for change in recorded
            if change.attribute == NAME
            and entities.of_name(change.old) != entities.of_name(change.name)
        ]
        names = {name for change in false_renames for name in (change.old, change.name)}
        if old and earlier and earlier.extractor == version.extractor:
            names |= namesakes | _repeated_names(old) | _repeated_names(new)
            found = [each for each in _compared(version, old, new) if each.name in names]
        else:
            found = [
                each for change in false_renames for each in _split_rename(change, new, mentions)
            ]
        wrong = [change for change in recorded if change.name in names]
        _replace(wrong, as_changes(version, old or new, new, found))
        earlier, old = version, new


def _repeated_names(record: RankedList) -> set[str]:
    return {name for name, count in Counter(i.name for i in record.items).items() if count > 1}


def _compared(version: Version, old: RankedList, new: RankedList) -> list[Difference]:
    old, found = with_renames(version.list_id, old, new)
    found += differences(old, new)
    is_shuffled = version.list.shuffles >= SHUFFLES_AS_PROOF
    return [each for each in found if not (is_shuffled and each.kind == "moved")]


def _split_rename(
    rename: Change, new: RankedList, mentions: dict[str, list[Mention]]
) -> list[Difference]:
    """Splits a false rename into an arrival and an exit, where the version before is gone."""
    ranks = {item.name: item.rank for item in new.items}
    rank = ranks.get(rename.name) or rename.new_stated_rank
    last_rank = next((mention.last_rank for mention in mentions[rename.old]), None) or rank
    return [
        Difference("added", rename.name, None, rank, new_stated_rank=rename.new_stated_rank),
        Difference("removed", rename.old, last_rank, None, old_stated_rank=rename.old_stated_rank),
    ]


def _replace(wrong: list[Change], right: list[Change]) -> None:
    """Saves the right changes under the wrong ones' ids, as a digest takes a higher id for news."""
    for old, new in zip_longest(wrong, right):
        if not new:
            old.delete()
            continue
        if old:
            new.pk = old.pk
        elif new.at < timezone.now() - STILL_NEWS:
            new.pk = min(Change.objects.aggregate(lowest=Min("pk"))["lowest"] or 0, 0) - 1
        new.save()
