"""Where an item stands: in which lists, among which rivals, and since when."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from topkcrawl.records import Item, Json, RankedList, timestamp
from topkcrawl.store.entities.brands import items_of_brand
from topkcrawl.store.entities.lookup import Entities
from topkcrawl.store.entities.namesakes import mentions_of
from topkcrawl.store.models import ListTopic, Mention, StoredList, Version
from topkcrawl.store.order import is_alphabetical

MAX_RIVALS, MAX_MISSING, MAX_NAMESAKES = 10, 100, 10
# A brand that no list has as an item gets these empty, so that scripts find every key.
SECTIONS = (
    *("names", "lists", "dropped", "topics", "rivals"),
    *("prices", "ratings", "awards", "history", "namesakes"),
)


class Listing(NamedTuple):
    """A list that holds the item."""

    stored: StoredList
    record: RankedList
    item: Item
    others: dict[str | None, Item]  # by entity


def standing(name: str) -> Json | None:
    """What `topkcrawl item --json` prints for a name, a brand or an entity's id."""
    entities = Entities()
    found = entities.named(name)
    own = _standing(found[0], found[1:], entities) if found else None
    items = [item for item in items_of_brand(name, entities) if item["entity"] not in found]
    if items and not own:
        own = {"entity": None, "name": name, "image": None} | {key: [] for key in SECTIONS}
    return own and own | {"items": items}


def standing_by_id(entity: str, *, with_namesakes: bool = False) -> Json | None:
    """As `standing`. An id that was merged gives the entity that it is now part of."""
    entities = Entities()
    current = entities.with_id(entity)
    found = _standing(current, [], entities) if current else None
    if found and with_namesakes:
        others = [other for other in entities.named(found["name"]) if other != current]
        found["namesakes"] = _namesakes(others, entities)
    return found


def _standing(entity: str, namesakes: list[str], entities: Entities) -> Json | None:
    mentioned = entities.mentions([entity])
    if not (mentions := list(mentioned.select_related("list__topic").order_by("pk"))):
        return None
    holding = StoredList.objects.filter(pk__in=mentioned.filter(left_at=None).values("list"))
    listings = []
    for stored in holding.select_related("current"):
        record = stored.record
        pairs = zip(entities.of_list(stored.pk).of_items(record), record.items, strict=True)
        items = dict(reversed(list(pairs)))  # an item that is listed twice counts where it is first
        if item := items.pop(entity, None):
            listings.append(Listing(stored, record, item, items))
    listings.sort(key=lambda listing: (listing.item.rank, listing.stored.pk))
    held = {listing.stored.pk for listing in listings}
    names = Counter(m.name for m in mentions if not m.left_at or not held)
    left = sorted((m for m in mentions if m.list_id not in held), key=lambda m: str(m.left_at))
    versions = Version.objects.filter(list__in=mentioned.values("list")).order_by("at", "pk")
    return {
        "entity": entity,
        "name": min(names, key=lambda name: (-names[name], len(name))),
        "names": sorted({mention.name for mention in mentions}),
        "image": next(filter(None, (listing.item.image for listing in listings)), None),
        "lists": list(map(_place, listings)),
        "dropped": list({mention.list_id: _dropped(mention) for mention in left}.values()),
        "topics": _topics(mentions, held),
        "rivals": _rivals(listings),
        "prices": list(_cells(listings, "price")),
        "ratings": list(_cells(listings, "rating")),
        "awards": list(_cells(listings, "award")),
        "history": list(_history(versions.iterator(200), mentions)),
        "namesakes": _namesakes(namesakes, entities),
    }


def _place(listing: Listing) -> Json:
    stored, record, item, _ = listing
    return stored.reference | {
        "name": item.name,
        "rank": item.rank,
        "stated_rank": item.stated_rank,
        "of": len(record.items),
        "alphabetical": is_alphabetical(record),
        "stale": bool(stored.stale_since),
    }


def _dropped(mention: Mention) -> Json:
    at = mention.left_at and timestamp(mention.left_at)
    titles = Version.objects.filter(list=mention.list_id, at=mention.left_at).values("title")
    left = {"name": mention.name, "last_rank": mention.last_rank, "at": at}
    return mention.list.reference | dict(titles.order_by("pk").last() or {}) | left


def _topics(mentions: list[Mention], held: set[int]) -> list[Json]:
    by_topic = defaultdict(set)
    for mention in mentions:
        by_topic[mention.list.topic.topic].add(mention.list_id)
    topics = []
    for topic, own in by_topic.items():
        total, holding = ListTopic.objects.filter(topic=topic).count(), own & held
        lists = (
            StoredList.objects.filter(topic__topic=topic).select_related("current").order_by("pk")
        )
        lacking = (s for s in lists[: MAX_MISSING + len(holding)] if s.pk not in holding)
        record = StoredList.objects.select_related("current").get(pk=min(own)).record
        label = f"{record.criterion or ''} {record.concept}".strip()
        label += f", {record.location}" if record.location else ""
        topics.append(
            {
                "topic": label if record.concept else record.heading,
                "lists": total,
                "holding": len(holding),
                "share": round(len(holding) / total, 3),
                "missing": [stored.reference for stored in lacking][:MAX_MISSING],
            }
        )
    return sorted(topics, key=lambda topic: (-topic["holding"], -topic["lists"]))


def _rivals(listings: list[Listing]) -> list[Json]:
    """The items that it meets most often. `ahead` counts the lists that rank the rival higher."""
    rivals: dict[str | None, Json] = {}
    distance: Counter[str | None] = Counter()
    for _, record, own, others in listings:
        is_ranked = not is_alphabetical(record)
        for entity, item in others.items():
            new = {"entity": entity, "name": item.name, "lists": 0, "ahead": 0}
            rival = rivals.setdefault(entity, new)
            rival["lists"] += 1
            rival["ahead"] += is_ranked and item.rank < own.rank
            distance[entity] += abs(item.rank - own.rank)
    closest = sorted(rivals.values(), key=lambda r: (-r["lists"], distance[r["entity"]]))
    return closest[:MAX_RIVALS]


def _cells(listings: list[Listing], role: str) -> Iterator[Json]:
    for stored, record, item, _ in listings:
        if cell := record.cell_of(item, role):
            yield stored.reference | cell.to_dict()


def _history(versions: Iterator[Version], mentions: list[Mention]) -> Iterator[Json]:
    """A point wherever its rank, name or price in a list is new. The rank is null once it left."""
    lists = {mention.list_id: mention.list for mention in mentions}
    own = {mention.pk for mention in mentions}
    listed: defaultdict[int, list[Mention]] = defaultdict(list)  # with their namesakes
    for mention in mentions:
        namesakes = Mention.objects.filter(list=mention.list_id, name=mention.name).order_by("pk")
        listed[mention.list_id] += namesakes if mention.trait else [mention]
    absent = dict.fromkeys(("name", "rank", "stated_rank", "price"))
    last: dict[int, Json] = {}
    for version in versions:
        record, point = version.parsed(), absent
        items = zip(record.items, mentions_of(record, listed[version.list_id]), strict=True)
        if item := next((item for item, mention in items if mention and mention.pk in own), None):
            price = cell.text if (cell := record.cell_of(item, "price")) else None
            point = {field: getattr(item, field, None) for field in absent} | {"price": price}
        if point != last.get(version.list_id, absent):
            last[version.list_id] = point
            then = {"title": record.title, "section": record.section, "at": timestamp(version.at)}
            yield lists[version.list_id].reference | then | point


def _namesakes(others: list[str], entities: Entities) -> list[Json]:
    """The other things that the name may mean, each with the first list that had it."""
    mentions = {e: entities.mentions([e]).earliest("pk") for e in others[:MAX_NAMESAKES]}
    return [{"entity": e, "name": m.name} | m.list.reference for e, m in mentions.items()]
