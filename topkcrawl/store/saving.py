"""Writes a crawl's lists to the store. Saving the same record again changes nothing."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

from topkcrawl.extraction.provenance import Provenance
from topkcrawl.records import RankedList
from topkcrawl.store import Record, addresses, doubts, likeness, pages, ruled_out, upgrade, versions
from topkcrawl.store.database import exclusively
from topkcrawl.store.diff import digest
from topkcrawl.store.models import Address, StoredList
from topkcrawl.store.versions import time_of
from topkcrawl.text import well_formed
from topkcrawl.urls import main_host

UNKNOWN = Provenance()


def save_record(
    ranked: RankedList,
    moved_from: Sequence[str] = (),
    canonical: str | None = None,
    provenance: Provenance = UNKNOWN,
) -> StoredList:
    """`moved_from` are the addresses that redirect to the record's for good.

    A caller that has the record's pages gets `provenance` from `Rereader.prepare`.
    """
    record = _storable(_without_entities(ranked.to_dict()))
    url, at, content = record["url"], time_of(record), digest(record)
    extractor = provenance.extractor
    with exclusively(main_host(record["url"])):
        address = Address.objects.select_related("list__current").filter(id=record["id"]).first()
        if address and at < address.list.confirmed_at:
            return address.list  # a slower crawl, with an older copy of the page
        if address is None:
            stored = addresses.list_to_join(record, moved_from, canonical) or _new_list(record)
        elif addresses.has_parted(address, record, content, extractor):
            stored = _list_of_its_own(address, record)
        else:
            stored = address.list
        if stored.is_ruled_out:
            ruled_out.restore(stored)
        is_lagging = address and addresses.lags_behind(address, content, extractor)
        if not is_lagging and (why := _take(stored, record, provenance)):
            stored.stale_since, stored.stale_reason = stored.stale_since or at, why
            stored.save()
            return stored
        stored.confirmed_at = max(at, stored.confirmed_at)
        stored.stale_since, stored.stale_reason = None, ""
        doubts.end_doubt(stored)
        stored.save()
        Address(record["id"], stored.pk, url, urlsplit(url).netloc, content, at, extractor).save()
        return stored


def _take(stored: StoredList, record: Record, provenance: Provenance) -> str | None:
    """Makes the record the list's current version, or returns why it is withheld."""
    extractor, at, earlier = provenance.extractor, time_of(record), stored.current
    is_correction = earlier and upgrade.is_correction(earlier.extractor, extractor)
    if (
        (baseline := provenance.baseline)
        and earlier
        and upgrade.is_usable(baseline, stored, record, extractor)
    ):
        versions.add_baseline(stored, _as_stored(stored, _storable(baseline.record)), extractor)
    doubt = doubts.doubt_about(stored, record, provenance)
    if doubt and is_correction and doubts.yields_to_rule(doubt, stored, record):
        doubt = None
    if doubt and not doubt.may_end:
        doubts.end_doubt(stored)
        return doubt.reason
    if not provenance.goes_on:
        record = _as_stored(stored, record)
    if doubt:
        doubts.hold(stored, record, extractor)
        if not doubts.has_lasted(stored, at):
            return doubt.reason
        for held in doubts.held_records(stored):
            versions.update(stored, held, extractor, accepted_at=at)
    versions.update(stored, record, extractor)
    assert stored.current
    # A record without pages that only confirms the version leaves that its pages.
    if stored.current.extractor == extractor:
        pages.keep(stored, provenance.pages)
    return None


def _as_stored(stored: StoredList, record: Record) -> Record:
    """A whole list that has shrunk below its stated count is still whole."""
    old = stored.record if stored.current else None
    has_shrunk = old and old["complete"] and likeness.is_short_of_count(old, record)
    return record | {"complete": True} if has_shrunk else record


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


def _new_list(record: Record) -> StoredList:
    site = main_host(record["url"])
    return StoredList.objects.create(url=record["url"], site=site, confirmed_at=time_of(record))


def _list_of_its_own(address: Address, record: Record) -> StoredList:
    """It begins with what the address showed last, so that its next change is not lost."""
    earlier, stored = addresses.last_shown(address), _new_list(record)
    addresses.leave(address)
    if earlier:
        versions.update(stored, earlier, address.extractor)
    stored.save()
    address.list = stored
    address.save()
    return stored
