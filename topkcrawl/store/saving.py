"""Writes a crawl's lists to the store. Saving the same record again changes nothing."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any
from urllib.parse import urlsplit

from topkcrawl.store import Record, addresses, likeness, upgrade
from topkcrawl.store.database import exclusively
from topkcrawl.store.diff import (
    Difference,
    differences,
    digest,
    earlier_ranks,
    fingerprint,
    has_same_headings,
    has_same_title,
)
from topkcrawl.store.entities.mentions import note_version
from topkcrawl.store.entities.renames import with_renames
from topkcrawl.store.labels import label_list
from topkcrawl.store.models import Address, Change, StoredList, Version
from topkcrawl.store.order import SHUFFLES_AS_PROOF, count_shuffles
from topkcrawl.store.search.index import index_list
from topkcrawl.text import well_formed

# A doubtful page that stays as it is for so long has really changed.
DOUBT_LASTS = timedelta(days=7)


def save_record(
    record: Record, moved_from: Sequence[str] = (), canonical: str | None = None
) -> StoredList:
    """`moved_from` are the addresses that redirect to the record's for good."""
    record = _storable(_without_entities(record))
    url, at, content = record["url"], _time_of(record), digest(record)
    with exclusively(likeness.site_of(record)):
        address = Address.objects.select_related("list__current").filter(id=record["id"]).first()
        if address and at < address.list.confirmed_at:
            return address.list  # a slower crawl, with an older copy of the page
        if address is None:
            stored = addresses.list_to_join(record, moved_from, canonical) or _new_list(record)
        elif addresses.has_parted(address, record, content):
            stored = _list_of_its_own(address, record)
        else:
            stored = address.list
        if not (address and addresses.lags_behind(address, content)):
            if why := _reason_to_withhold(stored, record):
                stored.stale_since, stored.stale_reason = stored.stale_since or at, why
                stored.save(update_fields=["stale_since", "stale_reason", "doubted_since"])
                return stored
            _update(stored, record, content)
        stored.confirmed_at = max(at, stored.confirmed_at)
        stored.stale_since, stored.stale_reason, stored.doubted_since = None, "", None
        stored.save()
        host, reading = urlsplit(url).netloc, upgrade.reading_of(record)
        Address(record["id"], stored.pk, url, host, content, at, reading).save()
        return stored


def _without_entities(record: Record) -> Record:
    """Those in an export are another store's."""
    items = [{key: item[key] for key in item if key != "entity"} for item in record["items"]]
    return record | {"items": items}


def _storable(value: Any) -> Any:
    """A record may come from a file that an earlier release wrote."""
    if isinstance(value, dict):
        return {_storable(key): _storable(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(_storable, value))
    return well_formed(value) if isinstance(value, str) else value


def _time_of(record: Record) -> datetime:
    return datetime.fromisoformat(record["fetched_at"])


def _new_list(record: Record) -> StoredList:
    site = likeness.site_of(record)
    return StoredList.objects.create(url=record["url"], site=site, confirmed_at=_time_of(record))


def _list_of_its_own(address: Address, record: Record) -> StoredList:
    """It begins with what the address showed last, so that its next change is not lost."""
    earlier, stored = addresses.last_shown(address), _new_list(record)
    addresses.leave(address)
    if earlier:
        note_version(stored.pk, None, earlier, _time_of(earlier))
        _add_version(stored, earlier, address.digest, [], address.reading)
    stored.save()
    address.list = stored
    address.save()
    return stored


def _reason_to_withhold(stored: StoredList, record: Record) -> str | None:
    if not stored.current:
        return None
    old = stored.record
    if stored.current.reading != upgrade.reading_of(record):
        if not upgrade.may_be_a_failure(old, record):
            return None
        old = upgrade.with_new_names(old, record)
    if likeness.is_partly_read(old, record):
        return likeness.PARTLY_READ
    if not (doubt := likeness.doubt_about(old, record)):
        return None
    stored.doubted_since = stored.doubted_since or _time_of(record)
    return doubt if _time_of(record) - stored.doubted_since < DOUBT_LASTS else None


def _update(stored: StoredList, record: Record, content: str) -> None:
    reading = upgrade.reading_of(record)
    if not stored.current:
        note_version(stored.pk, None, record, _time_of(record))
        _add_version(stored, record, content, [], reading)
        return
    old, is_upgrade = stored.record, stored.current.reading != reading
    note_version(stored.pk, old, record, _time_of(record), is_upgrade=is_upgrade)
    if is_upgrade:
        old = upgrade.with_new_names(old, record)
        found, is_in_doubt = upgrade.compare(old, record)
        is_unlike = is_in_doubt or not has_same_title(old, record)
    else:
        old, found = with_renames(stored.pk, old, record)
        found += differences(old, record)
        is_unlike = len(old["items"]) != len(record["items"]) or not has_same_headings(old, record)
    stored.shuffles = count_shuffles(stored.shuffles, record, earlier_ranks(old, record))
    if stored.shuffles >= SHUFFLES_AS_PROOF:
        found = [difference for difference in found if difference.kind != "moved"]
    if found or is_unlike:
        _add_version(stored, record, content, found, reading)
        return
    # Links, pictures, descriptions, ages and the order of ties follow the page.
    if is_upgrade:
        _make_findable(stored, record)
        Address.objects.filter(list=stored, digest=stored.current.digest).update(digest=content)
    stored.current.record, stored.current.digest = stored.serialised(record), content
    stored.current.reading = reading
    stored.current.save(update_fields=["record", "digest", "reading"])
    stored.fingerprint = fingerprint(record)


def _add_version(
    stored: StoredList, record: Record, content: str, found: list[Difference], reading: int
) -> None:
    at, text = _time_of(record), stored.serialised(record)
    version = Version.objects.create(
        list=stored, at=at, digest=content, record=text, reading=reading
    )
    Change.objects.bulk_create(
        Change(list=stored, version=version, at=at, **difference._asdict()) for difference in found
    )
    _make_findable(stored, record)
    stored.current, stored.title, stored.fingerprint = version, record["title"], fingerprint(record)


def _make_findable(stored: StoredList, record: Record) -> None:
    index_list(stored.pk, record | {"url": stored.url})
    label_list(stored.pk, record)
