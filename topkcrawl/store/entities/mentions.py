"""Keeps which names each list has and has had, and what it is about."""

from collections.abc import Sequence
from datetime import datetime

from topkcrawl.records import RankedList
from topkcrawl.store.database import BATCH_SIZE, batches, exclusively
from topkcrawl.store.diff import Difference, earlier_indexes
from topkcrawl.store.entities import joining
from topkcrawl.store.entities.aliases import spelling_of
from topkcrawl.store.entities.clues import read_items
from topkcrawl.store.entities.evidence import renamed_items
from topkcrawl.store.entities.namesakes import mentions_of, traits_for
from topkcrawl.store.entities.topics import topic_of
from topkcrawl.store.models import Change, ListTopic, Mention, StoredList, Version
from topkcrawl.store.traits import identifying_columns
from topkcrawl.store.upgrade import with_new_names

# One lock for all: a name in one site's list may join entities of any other.
LOCK = "entities"


def update_mentions(
    list_id: int, old: RankedList | None, new: RankedList, *, is_upgrade: bool = False
) -> None:
    """Gives a new record's items their mentions and entities.

    Call this in the transaction that saves the record, before the search index is written.
    """
    if old is None or _inputs(old) != _inputs(new):
        with exclusively(LOCK):
            _update(list_id, old, new, new.fetch_time, is_upgrade)


def replay_versions(lists: Sequence[StoredList]) -> None:
    """Gives entities to each kept version in turn, once the joins so far are judged again."""
    with exclusively(LOCK):
        for batch in batches(lists):
            own = Mention.objects.filter(list__in=batch)
            joining.judge_again(set(own.values_list("known__entity", flat=True)))
        for stored in lists:
            old, extractor = None, None
            for version in stored.versions.order_by("pk").iterator(20):
                new = version.parsed()
                _update(stored.pk, old, new, version.at, version.extractor != extractor)
                old, extractor = new, version.extractor


def as_changes(
    version: Version, old: RankedList, new: RankedList, found: Sequence[Difference]
) -> list[Change]:
    """An unsaved Change for each difference. That of a namesake says whose it is."""
    own = Mention.objects.filter(list=version.list_id)
    namesakes = list(own.filter(name__in=own.exclude(trait="").values("name")).order_by("pk"))
    was, now = (
        {i.rank: m for i, m in zip(record.items, mentions_of(record, namesakes), strict=True)}
        for record in (old, new)
    )
    rows = [difference._asdict() for difference in found]
    for row in rows:
        rank = row.pop("rank") or row["new"]
        row["mention"] = was.get(row["old"]) if row["kind"] == "removed" else now.get(rank)
    return [Change(list_id=version.list_id, version=version, at=version.at, **row) for row in rows]


def _inputs(record: RankedList) -> list[object]:
    """All that entities and topics are read from."""
    columns = identifying_columns(record)
    items = {(i.name, i.destination or i.url, *map(i.text_of, columns)) for i in record.items}
    return [record.title, record.concept, record.criterion, record.time, record.location, items]


def _update(
    list_id: int, old: RankedList | None, new: RankedList, at: datetime, is_upgrade: bool
) -> None:
    old = old or new.replace(items=[])
    mentions = list(Mention.objects.filter(list=list_id).select_related("known").order_by("pk"))
    stayed = earlier_indexes(with_new_names(old, new) if is_upgrade else old, new)
    traits = traits_for(old, new, stayed, mentions)
    earlier = {index: m for index, m in enumerate(mentions_of(old, mentions)) if m}
    items = read_items(new, traits)
    known = joining.known_names(items)

    present, current = {(mention.name, mention.trait): mention for mention in mentions}, []
    for index, (item, trait) in enumerate(zip(new.items, traits, strict=True)):
        if (name := item.name, trait) not in present:
            # A namesake whose trait has changed is still the thing that it was.
            was = earlier.get(stayed[index]) if trait and index in stayed else None
            fields = {"spelling": spelling_of(name), "known": was.known if was else known[index]}
            present[name, trait] = Mention(list_id=list_id, name=name, trait=trait, **fields)
        current.append(present[name, trait])
    Mention.objects.bulk_create((m for m in present.values() if not m.pk), BATCH_SIZE)
    last_ranks = {m.pk: old.items[index].rank for index, m in reversed(earlier.items())}
    gone = _mark_exits(mentions, current, last_ranks, at)

    joining.join_matches(items, known)
    # An item that stays is what it was, under a new title or a new name too.
    same = {(mention.known_id, own.pk) for mention, own in zip(current, known, strict=True)}
    if gone:
        pairs = [*renamed_items(old, new), *zip(stayed.values(), stayed, strict=True)]
        same |= {(earlier[a].known_id, known[b].pk) for a, b in pairs if a in earlier}
    for one, other in sorted(pair for pair in same if pair[0] != pair[1]):
        joining.join(one, other, is_kept=True)
    joining.split_namesakes(list_id)
    ListTopic(list_id=list_id, topic=topic_of(new)).save()


def _mark_exits(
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
    Mention.objects.bulk_update(gone + back, ["left_at", "last_rank"], BATCH_SIZE)
    return gone
