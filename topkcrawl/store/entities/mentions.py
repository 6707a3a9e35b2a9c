"""Keeps which names each list has and has had, and what it is about."""

import json
import logging
from collections.abc import Iterable
from datetime import datetime

from topkcrawl.store import Record
from topkcrawl.store.database import exclusively
from topkcrawl.store.diff import Difference, earlier_indexes
from topkcrawl.store.entities import joining
from topkcrawl.store.entities.aliases import spelling_of
from topkcrawl.store.entities.clues import read_items
from topkcrawl.store.entities.evidence import renamed_items
from topkcrawl.store.entities.namesakes import mentions_of, traits_for
from topkcrawl.store.entities.topics import topic_of
from topkcrawl.store.models import ListTopic, Mention, Version
from topkcrawl.store.traits import identifying_columns
from topkcrawl.store.upgrade import with_new_names

logger = logging.getLogger(__name__)

# One lock for all: a name in one site's list may join entities of any other.
LOCK = "entities"
LISTS_AT_ONCE = 50
LISTS_WORTH_A_NOTICE = 500


def note_version(
    list_id: int, old: Record | None, new: Record, at: datetime, *, is_upgrade: bool = False
) -> None:
    """Call this in the transaction that saves the record, before the search index is written."""
    catch_up([list_id])
    if old is None or _identity(old) != _identity(new):
        with exclusively(LOCK):
            _note(list_id, old, new, at, is_upgrade)


def catch_up(list_ids: Iterable[int] | None = None) -> None:
    """Gives entities to the lists, or those of them, that a release without entities stored."""
    waiting = ListTopic.objects.filter(topic=None).order_by("pk").values_list("pk", flat=True)
    waiting = waiting if list_ids is None else waiting.filter(pk__in=list_ids)
    if (count := waiting.count()) >= LISTS_WORTH_A_NOTICE:
        logger.warning("Identifying the items of %d stored lists; this is done once", count)
    for _ in range(0, count, LISTS_AT_ONCE):
        with exclusively(LOCK):
            for list_id in waiting[:LISTS_AT_ONCE]:
                replay(list_id)


def replay(list_id: int) -> None:
    """Notes each of the list's kept versions in turn. Hold the entities' lock."""
    old, extractor = None, None
    for version in Version.objects.filter(list=list_id).order_by("pk").iterator(20):
        new = json.loads(version.record)
        _note(list_id, old, new, version.at, version.extractor != extractor)
        old, extractor = new, version.extractor


def change_fields(list_id: int, old: Record, new: Record, found: list[Difference]) -> list[Record]:
    """The fields of a Change for each difference. One of a namesake says whose it is."""
    own = Mention.objects.filter(list=list_id)
    namesakes = list(own.filter(name__in=own.exclude(trait="").values("name")).order_by("pk"))
    was, now = (
        {i["rank"]: m and m.pk for i, m in zip(r["items"], mentions_of(r, namesakes), strict=True)}
        for r in (old, new)
    )
    rows = [difference._asdict() for difference in found]
    for row in rows:
        rank = row.pop("rank") or row["new"]
        row["mention_id"] = was.get(row["old"]) if row["kind"] == "removed" else now.get(rank)
    return rows


def _identity(record: Record) -> list[object]:
    """All that entities and topics are read from."""
    fields, columns = (
        ("title", "concept", "criterion", "time", "location"),
        identifying_columns(record),
    )
    items = {
        (
            item["name"],
            item.get("destination") or item["url"],
            *(item["attributes"].get(column, {}).get("text") for column in columns),
        )
        for item in record["items"]
    }
    return [*map(record.get, fields), items]


def _note(list_id: int, old: Record | None, new: Record, at: datetime, is_upgrade: bool) -> None:
    old = old or new | {"items": []}
    mentions = list(Mention.objects.filter(list=list_id).select_related("known").order_by("pk"))
    stayed = earlier_indexes(with_new_names(old, new) if is_upgrade else old, new)
    traits = traits_for(old, new, stayed, mentions)
    earlier = {index: m for index, m in enumerate(mentions_of(old, mentions)) if m}
    items = read_items(new, traits)
    known = joining.known_names(items)

    present, current = {(mention.name, mention.trait): mention for mention in mentions}, []
    for index, (item, trait) in enumerate(zip(new["items"], traits, strict=True)):
        if (name := item["name"], trait) not in present:
            # A namesake whose trait has changed is still the thing that it was.
            was = earlier.get(stayed[index]) if trait and index in stayed else None
            fields = {"spelling": spelling_of(name), "known": was.known if was else known[index]}
            present[name, trait] = Mention(list_id=list_id, name=name, trait=trait, **fields)
        current.append(present[name, trait])
    Mention.objects.bulk_create((m for m in present.values() if not m.pk), joining.AT_ONCE)
    last_ranks = {m.pk: old["items"][index]["rank"] for index, m in reversed(earlier.items())}
    gone = _note_exits(mentions, current, last_ranks, at)

    joining.join_matches(items, known)
    # An item that stays is what it was, under a new title or a new name too.
    same = {(mention.known_id, own.pk) for mention, own in zip(current, known, strict=True)}
    if gone:
        pairs = [*renamed_items(old, new), *zip(stayed.values(), stayed, strict=True)]
        same |= {(earlier[a].known_id, known[b].pk) for a, b in pairs if a in earlier}
    for one, other in sorted(pair for pair in same if pair[0] != pair[1]):
        joining.join_names(one, other, is_proven=True)
    joining.part_namesakes(list_id)
    ListTopic(list_id=list_id, topic=topic_of(new)).save()


def _note_exits(
    mentions: list[Mention], current: list[Mention], last_ranks: dict[int, int], at: datetime
) -> list[Mention]:
    """Marks the mentions that have left or are back, and returns those that have left."""
    shown = set(current)
    gone = [mention for mention in mentions if mention not in shown and not mention.left_at]
    back = [mention for mention in mentions if mention in shown and mention.left_at]
    for mention in gone:
        mention.left_at, mention.last_rank = at, last_ranks.get(mention.pk)
    for mention in back:
        mention.left_at = mention.last_rank = None
    Mention.objects.bulk_update(gone + back, ["left_at", "last_rank"], joining.AT_ONCE)
    return gone
