"""Keeps which names each list has and has had, and what it is about."""

import json
import logging
from collections.abc import Iterable
from datetime import datetime

from topkcrawl.store import Record
from topkcrawl.store.database import exclusively
from topkcrawl.store.diff import items_by_name
from topkcrawl.store.entities import joining
from topkcrawl.store.entities.aliases import spelling_of
from topkcrawl.store.entities.clues import Clues, read_items
from topkcrawl.store.entities.evidence import is_renamed
from topkcrawl.store.entities.topics import topic_of
from topkcrawl.store.models import KnownName, ListTopic, Mention, Version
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
                old, extractor = None, None
                for version in Version.objects.filter(list=list_id).order_by("pk").iterator(20):
                    new = json.loads(version.record)
                    _note(list_id, old, new, version.at, version.extractor != extractor)
                    old, extractor = new, version.extractor


def _identity(record: Record) -> list[object]:
    """All that entities and topics are read from."""
    fields = ("title", "concept", "criterion", "time", "location")
    items = {(item["name"], item.get("destination") or item["url"]) for item in record["items"]}
    return [*map(record.get, fields), items]


def _note(list_id: int, old: Record | None, new: Record, at: datetime, is_upgrade: bool) -> None:
    items = read_items(new)
    mentions = {mention.name: mention for mention in Mention.objects.filter(list=list_id)}
    known = dict(zip(items, joining.known_names(list(items.values())), strict=True))
    before = {item["name"]: item for item in (old["items"][::-1] if old else ())}
    gone = [m for name, m in mentions.items() if name not in items and not m.left_at]
    back = [m for name, m in mentions.items() if name in items and m.left_at]
    for mention in gone:
        mention.left_at, mention.last_rank = at, before.get(mention.name, {}).get("rank")
    for mention in back:
        mention.left_at = mention.last_rank = None
    Mention.objects.bulk_update(gone + back, ["left_at", "last_rank"], joining.AT_ONCE)
    come = [name for name in items if name not in mentions]
    Mention.objects.bulk_create(
        (Mention(list_id=list_id, name=n, spelling=spelling_of(n), known=known[n]) for n in come),
        joining.AT_ONCE,
    )
    joining.join_matches(list(items.values()), list(known.values()))
    # A name that stays under a new title is what it was.
    same = [
        (mention.known_id, known[name].pk)
        for name, mention in mentions.items()
        if name in known and mention.known_id != known[name].pk
    ]
    if old and gone:
        renames = dict(_renames(old, new, items, is_upgrade))
        same += [(m.known_id, known[renames[m.name]].pk) for m in gone if m.name in renames]
    for pair in same:
        entities = set(KnownName.objects.filter(pk__in=pair).values_list("entity", flat=True))
        if len(entities) > 1:
            joining.join(*entities, is_proven=True)
    joining.part_namesakes(list_id)
    ListTopic(list_id=list_id, topic=topic_of(new)).save()


def _renames(
    old: Record, new: Record, items: dict[str, Clues], is_upgrade: bool
) -> Iterable[tuple[str, str]]:
    """Old and new names of items that stayed: as the comparison of versions has it, or by link."""
    before = read_items(old)
    by_link = {clues.link: name for name, clues in items.items() if name not in before}
    for was, clues in before.items():
        if (name := by_link.get(clues.link)) and is_renamed(clues, items[name]):
            yield was, name
    after = items_by_name(new)
    keys = items_by_name(with_new_names(old, new) if is_upgrade else old)
    for item, key in zip(old["items"], keys, strict=True):
        if key in after:
            yield item["name"], after[key]["name"]
