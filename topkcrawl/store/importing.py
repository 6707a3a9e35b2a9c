"""Checks the records that come from files and programs, and saves them to the store."""

import json
from datetime import UTC, datetime, timedelta
from typing import Any, Literal
from urllib.parse import urlsplit

from topkcrawl.exporters.shape import check_shape
from topkcrawl.records import FORMAT, Json, RankedList, id_of, timestamp

Outcome = Literal["new", "changed", "unchanged", "older", "withheld"]

# A list from the future would keep every crawl until then from updating it.
CLOCK_ERROR = timedelta(days=1)
MAX_HOST_CHARS = 255
QUERY_FIELDS = ("stale", "stale_since", "match")  # a store adds these to what it gives out
TITLE_FIELDS = ("language", "concept", "criterion", "time", "location")


def checked_record(given: Any) -> RankedList:
    """Validates JSON as a record, and fills in the fields that it lacks. Raises ValueError."""
    try:
        record: Json = json.loads(json.dumps(given), parse_constant=lambda _: None)
    except (TypeError, RecursionError) as error:
        raise ValueError(f"the list is not plain JSON: {error}") from None
    check_shape(record)
    if (record.get("format") or FORMAT) > FORMAT:
        raise ValueError(f"the list is in format {record['format']}; upgrade topkcrawl")
    address = urlsplit(record["url"])
    if not address.scheme or len(address.netloc) > MAX_HOST_CHARS:
        raise ValueError('the list has no valid "url", by which the store would know it')
    if not record["items"]:
        raise ValueError("the list has no items")
    if not record.get("fetched_at"):
        raise ValueError('the list has no "fetched_at"')
    if (at := _moment(record["fetched_at"])) > datetime.now(UTC) + CLOCK_ERROR:
        raise ValueError('"fetched_at" is in the future')
    if record.get("stale_since"):
        record["stale_since"] = timestamp(_moment(record["stale_since"]))
    own = {"id": id_of(record), "fetched_at": timestamp(at)}
    return RankedList.from_dict(_from_title(record) | record | own)


def load_record(record: RankedList) -> Outcome:
    """Saves a checked record to the open store, and says what that did."""
    from topkcrawl.store.diff import digest
    from topkcrawl.store.models import StoredList
    from topkcrawl.store.saving import save_record

    stale_since, at = record.extra.get("stale_since"), record.fetch_time
    record = record.replace(extra={n: v for n, v in record.extra.items() if n not in QUERY_FIELDS})
    before = StoredList.objects.filter(addresses__id=record.id).first()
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


def _from_title(record: Json) -> Json:
    """Reads from the title the fields that search needs, if the record was made without them."""
    if record.keys() >= {*TITLE_FIELDS}:
        return {}
    from topkcrawl.extraction.title import read_title

    title = read_title(record["title"], record.get("language"))
    return {name: getattr(title, name) for name in TITLE_FIELDS}


def _moment(text: str) -> datetime:
    moment = datetime.fromisoformat(text)
    try:
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except OverflowError:
        raise ValueError(f"{text} is not a time") from None
