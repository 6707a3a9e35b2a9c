"""Decides which stored list an address shows. It may join one, and leave if it proves different."""

from collections.abc import Sequence

from topkcrawl.extraction.provenance import rule_in
from topkcrawl.records import RankedList
from topkcrawl.store.diff import differences, fingerprint
from topkcrawl.store.doubts import is_another_list
from topkcrawl.store.likeness import is_for_another_market, is_one_list
from topkcrawl.store.models import Address, StoredList, Version
from topkcrawl.store.upgrade import is_correction
from topkcrawl.text import wording_key
from topkcrawl.urls import list_id, main_host


def list_to_join(
    record: RankedList, moved_from: Sequence[str], canonical: str | None
) -> StoredList | None:
    """The stored list that a new address shows too: by a redirect, a canonical link or content."""
    lists, site = StoredList.with_unseen.select_related("current"), main_host(record.url)
    lists = lists.exclude(addresses__page=list_id(record.url))  # these are the page's other lists
    for moved in lists.filter(addresses__page__in=[*map(list_id, moved_from)]):
        if _has_same_place(moved.record, record) and is_one_list(moved.record, record):
            moved.url, moved.site = record.url, site
            return moved
    for named in lists.filter(addresses__page=list_id(canonical), site=site) if canonical else ():
        # Some sites name their home page as every page's canonical address.
        has_same_title = wording_key(named.title) == wording_key(record.title)
        is_alike = has_same_title and _has_same_place(named.record, record)
        if is_alike and is_one_list(named.record, record):
            return named
    twins = lists.filter(site=site, fingerprint=fingerprint(record)).order_by("id")
    return next((twin for twin in twins if not any(differences(twin.record, record))), None)


def _has_same_place(old: RankedList, new: RankedList) -> bool:
    """Whether the lists of two pages stand under one heading, or else are both the main one."""
    if old.section and new.section:
        return wording_key(old.section) == wording_key(new.section)
    return old.main and new.main


def lags_behind(address: Address, content: str, extractor: str) -> bool:
    """Whether it shows what it did before, while another address of its list has moved on."""
    current = address.list.current
    if (
        not current
        or address.digest == current.digest
        or is_correction(address.extractor, extractor)
    ):
        return False
    # Another extractor's digest cannot say whether the page is as it was.
    is_unknown = address.extractor != extractor and content != current.digest
    return (content == address.digest or is_unknown) and bool(_others(address))


def shows_another_list(address: Address, record: RankedList, content: str, extractor: str) -> bool:
    """Whether an address shows another list than the other addresses of its list do."""
    stored = address.list
    assert stored.current
    if content == stored.current.digest or not _others(address):
        return False
    if is_for_another_market(stored.record, record):
        return True
    if address.digest == stored.current.digest:
        return False
    if rule_in(stored.current.extractor) and not rule_in(extractor):
        return True  # it must not undo the mend of another address
    if not address.extractor == stored.current.extractor == extractor:
        return False
    if is_another_list(stored.record, last_shown(address) or record):
        return True
    # A copy that lags catches up. One that keeps to prices of its own was never a copy.
    was_seen_to_lag = address.confirmed_at > stored.current.at
    is_known = Version.objects.filter(list=stored, digest=content).exists()
    is_catching_up = is_known and content != address.digest
    if not was_seen_to_lag or is_catching_up or fingerprint(record) != stored.fingerprint:
        return False
    return any(differences(stored.record, record))


def last_shown(address: Address) -> RankedList | None:
    version = Version.objects.filter(list=address.list, digest=address.digest).order_by("id").last()
    return version.parsed() if version else None


def leave(address: Address) -> None:
    """Hands the list and its history to its other addresses, if it went by this one."""
    stored = address.list
    assert stored.current
    if address.page == list_id(stored.url):
        stored.url = _others(address)[0].url
        stored.save(update_fields=["url"])
        stored.current.record = stored.serialised(stored.record)
        stored.current.save()


def _others(address: Address) -> list[Address]:
    others = Address.objects.filter(list=address.list).exclude(pk=address.pk)
    return list(others.order_by("-confirmed_at"))
