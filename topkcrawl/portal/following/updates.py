"""An update is what one reading of a list or a client changed, in words for pages and mail."""

from collections.abc import Collection

from topkcrawl.portal.responses import Data
from topkcrawl.records import timestamp
from topkcrawl.store.diff import NAME
from topkcrawl.store.entities.lookup import Entities
from topkcrawl.store.history import by_version, change_as_json
from topkcrawl.store.models import Change, StoredList
from topkcrawl.store.wording import READ_DIFFERENTLY, as_shown, part_shifts, shifts_in_words

MAX_LINES = 100
LEAPS = 10
RECENT_UPDATES = 10
FIELD_NAMES = {"ends": "last day"}


def recent_updates(stored: StoredList) -> list[Data]:
    own = Change.objects.filter(list=stored)
    versions = own.order_by("-version_id").values_list("version_id", flat=True).distinct()
    recent = own.filter(version__in=list(versions[:RECENT_UPDATES]))
    return [list_update(batch) for _, batch in by_version(recent, Entities())][::-1]


def list_update(batch: list[Change], followed: Collection[str] = ()) -> Data:
    """Mere shifts are folded, but for those of the items whose names are `followed`."""
    rows = list(map(change_as_json, batch))
    shifted = [row for row in part_shifts(rows, LEAPS)[1] if row["name"] not in followed]
    folded = set(map(id, shifted)) if len(shifted) > 1 else set()  # one is as short by its name
    told = [as_shown(row) for row in rows if id(row) not in folded]
    told.sort(key=lambda row: row["name"] not in followed)
    lines = [_line(row, row["name"], row["attribute"], _item_words(row)) for row in told]
    return _cut(lines) | {
        "at": timestamp(batch[0].at),
        "title": batch[0].version.title,
        "list_id": batch[0].list_id,
        "shifts": shifts_in_words(shifted) if folded else None,
        "note": READ_DIFFERENTLY if batch[0].version.read_differently else None,
    }


def client_update(client_id: int, rows: list[Data]) -> Data:
    """`rows` are one poll's, from `describe_changes`."""
    lines = [
        _line(row, row["title"], row["field"], _entry_words(row)) | {"url": row["url"]}
        for row in sorted(rows, key=lambda row: row["kind"] == "retired")
    ]
    return _cut(lines) | {"at": rows[0]["at"], "title": rows[0]["client"], "client_id": client_id}


def _line(row: Data, name: str, field: str | None, words: str) -> Data:
    values = {key: row[key] for key in ("kind", "old", "new")}
    return values | {"name": name, "field": field, "words": words}


def _cut(lines: list[Data]) -> Data:
    return {"lines": lines[:MAX_LINES], "more": len(lines[MAX_LINES:])}


def _item_words(row: Data) -> str:
    old, new = row["old"], row["new"]
    if row["kind"] == "added":
        return f"entered at {new}"
    if row["kind"] == "removed":
        return f"left from {old}"
    if row["kind"] == "moved":
        return f"{'rose' if new < old else 'fell'} from {old} to {new}"
    return _edit_words(row["attribute"], old, new, is_name=row["attribute"] == NAME)


def _entry_words(row: Data) -> str:
    if row["kind"] == "new":
        return f"is a new {row['entry_kind']}"
    if row["kind"] == "revived":
        return "is back"
    if row["kind"] == "retired":
        return "has ended" if row["entry_kind"] in ("offer", "event") else "is no longer listed"
    field = FIELD_NAMES.get(row["field"]) or row["field"]
    return _edit_words(field, row["old"], row["new"], is_name=field == "title")


def _edit_words(field: str, old: str | None, new: str | None, *, is_name: bool) -> str:
    if is_name:
        return f"was renamed: {old} → {new}"
    return f"changed its {field}: {old or 'none'} → {new or 'none'}"
