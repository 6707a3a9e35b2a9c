"""Writes a crawl's lists to the store. Saving the same record again changes nothing."""

import json
import re
from collections.abc import Sequence
from datetime import datetime
from urllib.parse import urlsplit

from topkcrawl.records import list_id
from topkcrawl.store import Record
from topkcrawl.store.database import exclusively
from topkcrawl.store.diff import differences, digest, fingerprint, folded
from topkcrawl.store.models import Address, Change, StoredList, Version
from topkcrawl.store.search.index import index_list

EDITION = re.compile(r"^(?:www\d?|m|amp|mobile)\.")


def save_record(
    record: Record, redirected_from: Sequence[str] = (), canonical: str | None = None
) -> StoredList:
    url, at, content = record["url"], datetime.fromisoformat(record["fetched_at"]), digest(record)
    site = EDITION.sub("", urlsplit(url).hostname or "")
    with exclusively(site):
        address = Address.objects.select_related("list__current").filter(id=record["id"]).first()
        stored = address.list if address else _known_list(record, site, redirected_from, canonical)
        if stored is None:
            stored = StoredList.objects.create(url=url, site=site, confirmed_at=at)
        elif at < stored.confirmed_at and address:
            return stored  # a slower crawl, with an older copy of the page
        if _is_cut_short(record, stored):
            stored.stale_since = stored.stale_since or at
            stored.stale_reason = "only part of the list could be read"
            stored.save(update_fields=["stale_since", "stale_reason"])
            return stored
        if stored.current and stored.current.digest == content:
            _refresh(stored.current, record | {"url": stored.url, "id": list_id(stored.url)})
        elif address is None or address.digest != content:
            _add_version(stored, record | {"url": stored.url, "id": list_id(stored.url)}, content)
        stored.confirmed_at = max(at, stored.confirmed_at)
        stored.stale_since, stored.stale_reason = None, ""
        stored.save()
        Address(record["id"], stored.pk, url, urlsplit(url).netloc, content, at).save()
        return stored


def _serialised(record: Record) -> str:
    return json.dumps(record, ensure_ascii=False)


def _known_list(
    record: Record, site: str, redirected_from: Sequence[str], canonical: str | None
) -> StoredList | None:
    lists = StoredList.objects.select_related("current")
    if moved := lists.filter(addresses__id__in=[*map(list_id, redirected_from)]).first():
        moved.url, moved.site = record["url"], site
        return moved
    # Some sites name their home page as every page's canonical address, so the title must agree.
    named = lists.filter(addresses__id=list_id(canonical)).first() if canonical else None
    if named and named.site == site and folded(named.title) == folded(record["title"]):
        return named
    return lists.filter(site=site, fingerprint=fingerprint(record)).first()


def _is_cut_short(record: Record, stored: StoredList) -> bool:
    """Later pages that failed to load have not removed their items."""
    if record["complete"] or not stored.current:
        return False
    return len(record["items"]) < len(json.loads(stored.current.record)["items"])


def _refresh(version: Version, record: Record) -> None:
    """Links, pictures and descriptions follow the page without making a new version."""
    version.record = _serialised(record)
    version.save(update_fields=["record"])


def _add_version(stored: StoredList, record: Record, content: str) -> None:
    at, previous = datetime.fromisoformat(record["fetched_at"]), stored.current
    version = Version.objects.create(list=stored, at=at, digest=content, record=_serialised(record))
    if previous:
        Change.objects.bulk_create(
            Change(list=stored, version=version, at=at, **difference._asdict())
            for difference in differences(json.loads(previous.record), record)
        )
    index_list(stored.pk, record)
    stored.current, stored.title, stored.fingerprint = version, record["title"], fingerprint(record)
