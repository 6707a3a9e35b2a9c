"""Finds a brand's items in the stored lists."""

from collections import defaultdict

from django.db.models import Max

from topkcrawl.records import Json
from topkcrawl.store.entities.lookup import Entities
from topkcrawl.store.index.names import read_name
from topkcrawl.store.index.vocabulary import function_words
from topkcrawl.store.models import Mention, StoredList
from topkcrawl.store.order import is_alphabetical
from topkcrawl.text import well_formed

MAX_LISTS = 500
# No index holds the cells, so a column of brands is sought in this many of the newest lists.
MAX_SCANNED = 5000


def items_of_brand(text: str, entities: Entities) -> list[Json]:
    """The items whose name begins with the brand or whose `brand` cell has it, by their lists."""
    brand = read_name(well_formed(text)).words
    if function_words(None).issuperset(brand):
        return []
    places: defaultdict[str | None, list[Json]] = defaultdict(list)
    for stored in _lists_to_read(brand):
        record = stored.record
        is_unranked = is_alphabetical(record)
        pairs = zip(entities.of_list(stored.pk).of_items(record), record.items, strict=True)
        for entity, item in dict(reversed(list(pairs))).items():
            words, cell = read_name(item.name).words, record.cell_of(item, "brand")
            is_named = words[: len(brand)] == brand and words != brand
            if is_named or (cell and read_name(cell.text).words == brand):
                price = record.cell_of(item, "price")
                places[entity].append(
                    stored.reference
                    | {"name": item.name, "rank": item.rank, "stated_rank": item.stated_rank}
                    | {"of": len(record.items), "alphabetical": is_unranked}
                    | {"stale": bool(stored.stale_since), "price": price and price.text}
                )
    items: list[Json] = []
    for entity, own in places.items():
        own.sort(key=lambda place: place["rank"])
        items.append({"entity": entity, "name": own[0]["name"], "lists": own})
    return sorted(items, key=lambda item: (-len(item["lists"]), item["lists"][0]["rank"]))


def _lists_to_read(brand: tuple[str, ...]) -> list[StoredList]:
    lists = StoredList.objects.select_related("current").order_by("-pk")
    named = Mention.objects.filter(known__words__startswith=f"{' '.join(brand)} ", left_at=None)
    last = lists.aggregate(last=Max("pk"))["last"] or 0
    with_column = lists.filter(pk__gt=last - MAX_SCANNED, current__record__contains='"brand"')
    found = [*lists.filter(pk__in=named.values("list"))[:MAX_LISTS], *with_column[:MAX_LISTS]]
    return sorted(set(found), key=lambda stored: stored.pk)
