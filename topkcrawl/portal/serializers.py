"""Areas, clients, entries and lists as plain values, for pages and their JSON twins."""

from zoneinfo import ZoneInfo

from django.db.models import F, QuerySet

from topkcrawl.extraction.knowledge.areas import Area
from topkcrawl.local.clients.models import Client, Entry
from topkcrawl.local.clients.overview import detail_fields, health
from topkcrawl.local.clients.waits import waiting_until
from topkcrawl.portal.responses import Data
from topkcrawl.records import timestamp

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


def area(place: Area) -> Data:
    return {"id": place.id, "name": place.name, "label": place.label}


def client(shown: Client) -> Data:
    until = waiting_until(shown)
    return {
        "id": shown.pk,
        "name": shown.name,
        "kind": shown.kind,
        "area": shown.area_name,
        "url": shown.urls[0],
        "health": health(shown),
        "last_poll": shown.polled_at and timestamp(shown.polled_at),
        "down_since": shown.down_since and timestamp(shown.down_since),
        "waiting_until": until and timestamp(until),
        "timezone": shown.timezone,
    }


def entries(found: QuerySet[Entry], limit: int, offset: int = 0) -> list[Data]:
    # The ids first: sorting whole rows and their joins is what takes the time.
    return entries_by_id(list(found.values_list("pk", flat=True)[offset : offset + limit]))


def entries_by_id(ids: list[int]) -> list[Data]:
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


def newest(found: QuerySet[Entry]) -> QuerySet[Entry]:
    return found.order_by("-first_seen", "pk")


def list_summary(list_id: int, record: Data, length: int | None = None) -> Data:
    items = [{key: i.get(key) for key in ("rank", "stated_rank", "name")} for i in record["items"]]
    fields = {name: record[name] for name in ("title", "url", "fetched_at", "stale", "complete")}
    return fields | {"list_id": list_id, "size": len(items), "items": items[: length or PREVIEWED]}
