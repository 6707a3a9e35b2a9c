"""Writes a crawl's lists to the store. Saving the same record again changes nothing."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

from topkcrawl.extraction.provenance import Provenance, rule_in
from topkcrawl.records import RankedList
from topkcrawl.store import addresses, doubts, hiding, pages, sections, upgrade, versions
from topkcrawl.store.database import exclusively
from topkcrawl.store.diff import digest
from topkcrawl.store.entities.lookup import Entities
from topkcrawl.store.likeness import do_most_names_agree
from topkcrawl.store.models import Address, StoredList
from topkcrawl.text import well_formed
from topkcrawl.urls import list_id, main_host

UNKNOWN = Provenance()
LEFT_THE_PAGE = "the page no longer shows this list"


def save_and_identify(record: RankedList, *origin: Any) -> tuple[StoredList, list[str | None]]:
    """As `save_record`, and gives its items' entities. A name that is held in doubt has none."""
    stored = save_record(record, *origin)
    return stored, Entities().of_list(stored.pk).of_items(_storable(record))


def save_record(
    record: RankedList,
    moved_from: Sequence[str] = (),
    canonical: str | None = None,
    provenance: Provenance = UNKNOWN,
) -> StoredList:
    """Saves a record as its list's current version, or marks the list stale if it is in doubt.

    `moved_from` are the addresses that redirect to the record's for good. A caller that has the
    record's pages gets `provenance` from `Rereader.prepare`.
    """
    record = _storable(record)
    url, at, content = record.url, record.fetch_time, digest(record)
    extractor = provenance.extractor
    with exclusively(main_host(record.url)):
        if record.id == (page := list_id(url)):
            _arrange_page(record, provenance)
        address = Address.objects.select_related("list__current").filter(id=record.id).first()
        if address and at < address.list.confirmed_at:
            return address.list  # a slower crawl, with an older copy of the page
        if address is None:
            stored = addresses.list_to_join(record, moved_from, canonical) or _new_list(record)
        elif addresses.shows_another_list(address, record, content, extractor):
            stored = _list_of_its_own(address, record)
        else:
            stored = address.list
        is_lagging = address and addresses.lags_behind(address, content, extractor)
        if not is_lagging and (why := _take(stored, record, provenance)):
            stored.stale_since, stored.stale_reason = stored.stale_since or at, why
        else:
            stored.confirmed_at = max(at, stored.confirmed_at)
            stored.stale_since, stored.stale_reason = None, ""
            doubts.end_doubt(stored)
            host = urlsplit(url).netloc
            Address(record.id, page, stored.pk, url, host, content, at, extractor).save()
        stored.save()
        hiding.settle(stored)
        return stored


def _arrange_page(main: RankedList, provenance: Provenance) -> None:
    """Matches the page's stored lists to its records, and deals with those that it has lost."""
    others = [_storable(RankedList.from_dict(other)) for other in provenance.others or ()]
    if not (left := sections.arrange([main, *others])):
        return
    lost = StoredList.objects.filter(id__in=left)
    if rule_in(provenance.extractor) and main.confidence == 1:
        hiding.withdraw(lost)  # the user has said which list the page has
    elif provenance.others is not None:
        fresh = lost.filter(stale_since=None)
        fresh.update(stale_since=main.fetch_time, stale_reason=LEFT_THE_PAGE)


def _take(stored: StoredList, record: RankedList, provenance: Provenance) -> str | None:
    """Makes the record the list's current version, or returns why it is withheld."""
    extractor = provenance.extractor
    is_correction = stored.current and upgrade.is_correction(stored.current.extractor, extractor)
    if baseline := upgrade.usable_baseline(stored, record, provenance):
        versions.add_baseline(stored, _still_whole(stored, _storable(baseline)), extractor)
    doubt = doubts.doubt_about(stored, record, provenance)
    # The user's new rule ends a doubt if it matched, but cannot make a part of the list whole.
    is_taught = is_correction and record.confidence == 1
    if doubt and is_taught and (doubt.may_end or not do_most_names_agree(stored.record, record)):
        doubt = None
    if doubt and not doubt.may_end:
        doubts.end_doubt(stored)
        return doubt.reason
    if not provenance.goes_on:
        record = _still_whole(stored, record)
    if doubt:
        if not (lasting := doubts.hold(stored, record, extractor)):
            return doubt.reason
        for held in lasting:
            versions.update(stored, held, extractor, accepted_at=record.fetch_time)
    versions.update(stored, record, extractor)
    assert stored.current
    # A record without pages that only confirms the version leaves that its pages.
    if stored.current.extractor == extractor:
        pages.keep(stored, provenance.pages)
    return None


def _still_whole(stored: StoredList, record: RankedList) -> RankedList:
    """Marks the record as complete if it is a whole list that has shrunk below its stated count."""
    old = stored.record if stored.current and not record.complete else None
    has_shrunk = old and old.complete and doubts.is_short_of_count(old, record)
    return record.replace(complete=True) if has_shrunk else record


def _storable(record: RankedList) -> RankedList:
    """A copy without another store's entities, and without text that a database would refuse."""
    fields = _well_formed(record.to_dict())
    for item in fields["items"]:
        item.pop("entity", None)
    return RankedList.from_dict(fields)


def _well_formed(value: Any) -> Any:
    if isinstance(value, dict):
        return {_well_formed(key): _well_formed(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(_well_formed, value))
    return well_formed(value) if isinstance(value, str) else value


def _new_list(record: RankedList) -> StoredList:
    site = main_host(record.url)
    return StoredList.objects.create(url=record.url, site=site, confirmed_at=record.fetch_time)


def _list_of_its_own(address: Address, record: RankedList) -> StoredList:
    """Moves an address to a new list, which begins with what it last showed."""
    earlier, stored = addresses.last_shown(address), _new_list(record)
    addresses.leave(address)
    address.list = stored
    address.save()
    if earlier:
        versions.update(stored, earlier, address.extractor)
    stored.save()
    return stored
