"""Words an update for pages and mail. An update is what one crawl changed of a list or client."""

from collections.abc import Collection

from topkcrawl.local.clients.changes import entry_change_in_words
from topkcrawl.portal.responses import Data
from topkcrawl.records import heading_of, timestamp
from topkcrawl.store.entities.lookup import Entities
from topkcrawl.store.history import by_version, change_as_json
from topkcrawl.store.models import Change, StoredList
from topkcrawl.store.wording import READ_DIFFERENTLY, change_in_words, summarise

MAX_LINES = 100
RECENT_UPDATES = 10


def recent_updates(stored: StoredList) -> list[Data]:
    own = Change.objects.filter(list=stored)
    versions = own.order_by("-version_id").values_list("version_id", flat=True).distinct()
    recent = own.filter(version__in=list(versions[:RECENT_UPDATES]))
    return [list_update(batch) for _, batch in by_version(recent, Entities())][::-1]


def list_update(batch: list[Change], followed: Collection[str] = ()) -> Data:
    """One version's changes. Those of `followed` names come first, and are never folded."""
    rows = list(map(change_as_json, batch))
    told, shifts, columns = summarise(rows, batch[0].version.parsed(), keep=followed)
    told.sort(key=lambda row: row["name"] not in followed)
    lines = [_line(row, row["name"], row["attribute"], change_in_words(row)) for row in told]
    return _cut(lines) | {
        "at": timestamp(batch[0].at),
        "title": heading_of(rows[0]),
        "list_id": batch[0].list_id,
        "id": batch[0].list.reference["id"],
        "shifts": shifts,
        "columns": columns,
        "note": READ_DIFFERENTLY if batch[0].version.read_differently else None,
    }


def client_update(client_id: int, rows: list[Data]) -> Data:
    """One poll's changes, from the rows that `describe_changes` gives."""
    lines = [
        _line(row, row["title"], row["field"], entry_change_in_words(row)) | {"url": row["url"]}
        for row in sorted(rows, key=lambda row: row["kind"] == "retired")
    ]
    return _cut(lines) | {"at": rows[0]["at"], "title": rows[0]["client"], "client_id": client_id}


def _line(row: Data, name: str, field: str | None, words: str) -> Data:
    values = {key: row[key] for key in ("kind", "old", "new")}
    return values | {"name": name, "field": field, "words": words}


def _cut(lines: list[Data]) -> Data:
    return {"lines": lines[:MAX_LINES], "more": len(lines[MAX_LINES:])}
