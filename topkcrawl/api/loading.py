"""Puts records from files and programs into the store, which trusts only a crawl's."""

import json
from datetime import UTC, datetime, timedelta
from typing import Any, Literal
from urllib.parse import urlsplit

from topkcrawl.exporters.shape import check_shape
from topkcrawl.records import FORMAT, timestamp
from topkcrawl.store import Record
from topkcrawl.urls import list_id

Outcome = Literal["new", "changed", "unchanged", "older", "withheld"]

# A list from the future would keep every crawl until then from updating it.
CLOCK_ERROR = timedelta(days=1)
MAX_HOST_CHARS = 255
OF_A_QUERY = ("stale", "stale_since", "match")
OF_THE_TITLE = ("language", "concept", "criterion", "time", "location")
DEFAULTS: Record = {
    "format": FORMAT,
    **dict.fromkeys(("id", "url", "fetched_at", "title", "language", "k")),
    **dict.fromkeys(("concept", "criterion", "time", "location")),
    "order": "asc",
    "confidence": 1.0,
    "scores": {"p": 0.0, "v": 0.0},
    "rendered": False,
    "complete": True,
}
# No `stated_rank`: a record that lacks the field hides its ties. See order.earlier_places.
ITEM_FIELDS = ("url", "image", "description")


def checked_record(given: Any) -> Record:
    """A copy, with the fields that were trimmed from it. Raises ValueError."""
    try:
        record: Record = json.loads(json.dumps(given), parse_constant=lambda _: None)
    except (TypeError, RecursionError) as error:
        raise ValueError(f"the list is not plain JSON: {error}") from None
    check_shape(record)
    if (record.get("format") or FORMAT) > FORMAT:
        raise ValueError(f"the list is in format {record['format']}; upgrade topkcrawl")
    address = urlsplit(record["url"])
    if not address.scheme or len(address.netloc) > MAX_HOST_CHARS:
        raise ValueError('the list has no valid "url", by which the store would know it')
    if not isinstance(record.get("scores") or {}, dict):
        raise ValueError('the list has no valid "scores"')
    if not record["items"]:
        raise ValueError("the list has no items")
    if not record.get("fetched_at"):
        raise ValueError('the list has no "fetched_at"')
    if (at := _moment(record["fetched_at"])) > datetime.now(UTC) + CLOCK_ERROR:
        raise ValueError('"fetched_at" is in the future')
    record = _from_title(record) | record
    return (DEFAULTS | {name: value for name, value in record.items() if value is not None}) | {
        "id": list_id(record["url"]),
        "fetched_at": timestamp(at),
        "stale_since": record.get("stale_since") and timestamp(_moment(record["stale_since"])),
        "schema": [_column(column) for column in record.get("schema") or ()],
        "items": [_item(item) for item in record["items"]],
    }


def load_record(record: Record) -> Outcome:
    """Takes what `checked_record` gives. The store must be open."""
    from topkcrawl.store.diff import digest
    from topkcrawl.store.reading import lists_at
    from topkcrawl.store.saving import save_record

    stale_since, at = record["stale_since"], _moment(record["fetched_at"])
    record = {name: value for name, value in record.items() if name not in OF_A_QUERY}
    before = lists_at(record["url"]).first()
    if before and at <= before.confirmed_at:
        # Saved again, it would count as a new visit: that ends staleness, or undoes a change.
        same = before.versions.filter(digest=digest(record))
        if same.filter(pk=before.current_id).exists() or same.filter(at=at).exists():
            return "unchanged"
        if at < before.confirmed_at:
            return "older"
    stored = save_record(record)
    if stored.stale_since:
        return "withheld"
    if stale_since and stored.confirmed_at <= _moment(stale_since):
        stored.stale_since, stored.stale_reason = _moment(stale_since), "it was stale when exported"
        stored.save(update_fields=["stale_since", "stale_reason"])
    if not before:
        return "new"
    return "unchanged" if stored.current_id == before.current_id else "changed"


def _from_title(record: Record) -> Record:
    """Search and topics go by these fields, which a record made by hand seldom has."""
    if record.keys() >= {*OF_THE_TITLE}:
        return {}
    from topkcrawl.extraction.title import read_title

    title = read_title(record["title"], record.get("language"))
    return {name: getattr(title, name) for name in OF_THE_TITLE}


def _moment(text: str) -> datetime:
    moment = datetime.fromisoformat(text)
    try:
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except OverflowError:
        raise ValueError(f"{text} is not a time") from None


def _column(column: Record) -> Record:
    return column | {"type": str(column.get("type") or "text")}


def _item(item: Record) -> Record:
    cells = {name: _cell(name, cell) for name, cell in (item.get("attributes") or {}).items()}
    return item | {name: item.get(name) for name in ITEM_FIELDS} | {"attributes": cells}


def _cell(name: str, cell: Record) -> Record:
    value = cell.get("value")
    text = cell.get("text") or ("" if value is None else str(value))
    label = name if cell.get("label") is None else cell["label"]
    return cell | {"label": label, "text": text, "value": value, "unit": cell.get("unit")}
