"""Turns areas, clients, entries and lists into plain values, for pages and their JSON twins."""

from zoneinfo import ZoneInfo

from django.db.models import F

from topkcrawl.extraction.knowledge.areas import Area
from topkcrawl.local.clients.models import Client, Entry
from topkcrawl.local.clients.overview import detail_fields, health
from topkcrawl.local.clients.waits import waiting_until
from topkcrawl.portal.responses import Data
from topkcrawl.records import Item, RankedList, timestamp

PREVIEWED = 5
KIND_NAMES = {
    "headline": "News",
    "offer": "Offers",
    "event": "Events",
    "notice": "Notices",
    "shop": "Shops",
    "department": "Hospital departments",
    "doctor": "Doctors",
}


def area_data(area: Area) -> Data:
    return {"id": area.id, "name": area.name, "label": area.label}


def client_data(client: Client) -> Data:
    until = waiting_until(client)
    return {
        "id": client.pk,
        "name": client.name,
        "kind": client.kind,
        "area": client.area_name,
        "url": client.urls[0],
        "health": health(client),
        "last_poll": client.polled_at and timestamp(client.polled_at),
        "down_since": client.down_since and timestamp(client.down_since),
        "waiting_until": until and timestamp(until),
        "timezone": client.timezone,
    }


def entries_data(ids: list[int]) -> list[Data]:
    rows = Entry.objects.filter(pk__in=ids).values(
        "id", "kind", "title", "url", "summary", "image", "date", "ends", "client_id", "hidden",
        "first_seen", "changed_at", "retired_at", "details", zone=F("client__timezone"),
        client_name=F("client__name"), read_at=F("page__read_at"), failing=F("page__failing_since"),
    )  # fmt: skip
    return [_entry(dict(row)) for row in sorted(rows, key=lambda row: ids.index(row["id"]))]


def _entry(row: Data) -> Data:
    read_at, is_stale = row.pop("read_at"), row.pop("failing") and not row["retired_at"]
    row |= {"client": row.pop("client_name"), "last_confirmed": read_at if is_stale else None}
    zone = ZoneInfo(row.pop("zone"))
    row["ended"] = row["retired_at"] and row["retired_at"].astimezone(zone).date()
    row |= detail_fields(row["details"])
    for name in ("first_seen", "changed_at", "retired_at", "last_confirmed"):
        row[name] = row[name] and timestamp(row[name])
    return row | {name: row[name] and row[name].isoformat() for name in ("date", "ends", "ended")}


def list_data(list_id: int, record: Data, length: int | None = None) -> Data:
    """A list as its card shows it, with its first `length` items."""
    first = RankedList.from_dict(record | {"items": record["items"][: length or PREVIEWED]})
    items = [
        {"rank": item.rank, "stated_rank": item.stated_rank, "name": item.name}
        | item_facts(first, item)
        for item in first.items
    ]
    names = ("id", "title", "section", "url", "fetched_at", "stale", "complete")
    fields = {name: record[name] for name in names}
    return fields | {"list_id": list_id, "size": len(record["items"]), "items": items}


def item_facts(record: RankedList, item: Item) -> Data:
    """The item's picture, and the text of its price and rating."""
    cells = {role: record.cell_of(item, role) for role in ("price", "rating")}
    return {"image": item.image} | {role: cell and cell.text for role, cell in cells.items()}
