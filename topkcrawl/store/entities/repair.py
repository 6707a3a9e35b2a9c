"""Parts the items that an earlier release took for one, and corrects the changes it recorded.

A migration names the lists in doubt. Their kept versions are then read again by today's rules.
Names keep the ids that they were issued, so a follow or an alert stays with the item that it named.
"""

import json
import logging
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import timedelta
from itertools import combinations, pairwise, zip_longest

from django.db.models import Min
from django.utils import timezone

from topkcrawl.store import Record
from topkcrawl.store.database import exclusively
from topkcrawl.store.diff import NAME, Difference, differences
from topkcrawl.store.entities import joining
from topkcrawl.store.entities.clues import SLIP, link_term, outline_term
from topkcrawl.store.entities.evidence import is_match, renamed_items
from topkcrawl.store.entities.lookup import Entities
from topkcrawl.store.entities.mentions import LOCK, change_fields, replay
from topkcrawl.store.entities.namesakes import by_name
from topkcrawl.store.entities.renames import with_renames
from topkcrawl.store.links import Link, read_links
from topkcrawl.store.models import Change, KnownName, ListToRepair, Mention, NameTerm, Version
from topkcrawl.store.order import SHUFFLES_AS_PROOF

logger = logging.getLogger(__name__)

LISTS_WORTH_A_NOTICE = 20
STILL_NEWS = timedelta(days=2)


def repair_lists() -> None:
    """In one transaction, so that a program that is stopped leaves all to the next."""
    with exclusively(LOCK):
        lists = list(ListToRepair.objects.order_by("pk").values_list("pk", flat=True))
        if len(lists) >= LISTS_WORTH_A_NOTICE:
            logger.warning("Checking the items of %d stored lists; this is done once", len(lists))
        # Each step is taken for all lists before the next, since one list's merge shows in others.
        _undo_joins({term for list_id in lists for term in _false_link_terms(list_id)})
        for list_id in lists:
            replay(list_id)
        for list_id in lists:
            _correct_changes(list_id)
        ListToRepair.objects.all().delete()


def _versions(list_id: int) -> Iterator[tuple[Version, Record]]:
    for version in Version.objects.filter(list=list_id).order_by("pk").iterator(20):
        yield version, json.loads(version.record)


def _false_link_terms(list_id: int) -> set[str]:
    """The terms of the list's links that do not show the names that had them to be one thing."""
    links: defaultdict[str, list[Link]] = defaultdict(list)
    false = set()
    for _, record in _versions(list_id):
        for link in read_links(record):
            links[link_term(link.address)].append(link)
    for (_, old), (_, new) in pairwise(_versions(list_id)):
        renamed, names = dict(renamed_items(old, new)), {item["name"] for item in new["items"]}
        addresses = {link.address for link in read_links(new)}
        for at, link in enumerate(read_links(old)):
            has_left = old["items"][at]["name"] not in names and at not in renamed
            if has_left and link.address in addresses:
                false.add(link_term(link.address))
    # Versions that were pruned have left their names, and those still have the link's term.
    words: defaultdict[str, list[str]] = defaultdict(list)
    for batch in joining.batches(links):
        for text, each in NameTerm.objects.filter(text__in=batch).values_list(
            "text", "name__words"
        ):
            words[text] += each.split()
    return false | {t for t in words if not any(link.identifies(words[t]) for link in links[t])}


def _undo_joins(false_terms: set[str]) -> None:
    """Deletes the terms. Where names met under one, they stay joined only by their other terms."""
    entities = set()
    for text in false_terms:
        terms = NameTerm.objects.filter(text=text)
        holders = list(terms.values_list("name__entity", flat=True))
        entities |= {entity for entity in holders if holders.count(entity) > 1}
        terms.delete()
    for entity in sorted(entities):
        names = list(
            KnownName.objects.filter(entity=entity).prefetch_related("terms").order_by("pk")
        )
        for name in names:
            KnownName.objects.filter(pk=name.pk).update(entity=name.issued)
        for one, other in combinations(names, 2):
            if _still_meet(one, other):
                joining.join_names(one.pk, other.pk)


def _still_meet(one: KnownName, other: KnownName) -> bool:
    guesses = {term.text: term.is_guess for term in one.terms.all()}
    shared = {
        t.text
        for t in other.terms.all()
        if t.text in guesses and not (t.is_guess and guesses[t.text])
    }
    if not is_match(SLIP, one, other):
        shared.discard(outline_term(one.subject, one.words.split()))
    return bool(shared)


def _correct_changes(list_id: int) -> None:
    mentions = by_name(Mention.objects.filter(list=list_id))
    entities = Entities().of_list(list_id)
    namesakes = {name for name, own in mentions.items() if len(own) > 1}
    earlier, old = None, None
    for version, new in _versions(list_id):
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
            found = [each for change in false_renames for each in _unfolded(change, new, mentions)]
        fields = change_fields(list_id, old or new, new, found)
        _replace([change for change in recorded if change.name in names], fields, version)
        earlier, old = version, new


def _repeated_names(record: Record) -> set[str]:
    return {
        name for name, count in Counter(i["name"] for i in record["items"]).items() if count > 1
    }


def _compared(version: Version, old: Record, new: Record) -> list[Difference]:
    old, found = with_renames(version.list_id, old, new)
    found += differences(old, new)
    is_shuffled = version.list.shuffles >= SHUFFLES_AS_PROOF
    return [each for each in found if not (is_shuffled and each.kind == "moved")]


def _unfolded(rename: Change, new: Record, mentions: dict[str, list[Mention]]) -> list[Difference]:
    """An arrival and an exit, where the version before is gone."""
    ranks = {item["name"]: item["rank"] for item in new["items"]}
    rank = ranks.get(rename.name) or rename.new_stated_rank
    last_rank = next((mention.last_rank for mention in mentions[rename.old]), None) or rank
    return [
        Difference("added", rename.name, None, rank, new_stated_rank=rename.new_stated_rank),
        Difference("removed", rename.old, last_rank, None, old_stated_rank=rename.old_stated_rank),
    ]


def _replace(wrong: list[Change], right: list[Record], version: Version) -> None:
    """Keeps the ids, since a member's digest takes any higher id for news."""
    for change, fields in zip_longest(wrong, right):
        if not fields:
            change.delete()
            continue
        pk = change and change.pk
        if not pk and version.at < timezone.now() - STILL_NEWS:
            pk = min(Change.objects.aggregate(lowest=Min("pk"))["lowest"] or 0, 0) - 1
        Change(pk, list_id=version.list_id, version=version, at=version.at, **fields).save()
