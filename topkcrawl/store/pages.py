"""Keeps each list's last pages, so that another extractor can read them again."""

from collections.abc import Sequence
from hashlib import sha256

from topkcrawl.extraction.provenance import Kept
from topkcrawl.store.models import KeptPages, StoredList
from topkcrawl.urls import list_id


def keep(stored: StoredList, packed: bytes) -> None:
    """Replaces the list's pages, or with none drops them. Call this in the saving transaction."""
    earlier, stored.pages_id = stored.pages_id, sha256(packed).hexdigest()[:32] if packed else None
    if stored.pages_id != earlier:
        rows = [KeptPages(stored.pages_id, packed)] if packed else []
        KeptPages.objects.bulk_create(rows, ignore_conflicts=True)
        stored.save(update_fields=["pages"])
        KeptPages.objects.filter(id=earlier, lists=None).only("id").delete()


def read_by_another(extractor: str, record_id: str, other_urls: Sequence[str]) -> Kept | None:
    """The pages of the list that a record will join, if another extractor read them last."""
    lists = StoredList.with_unseen.select_related("current").defer("current__record")
    ids = (record_id, *map(list_id, other_urls))
    stored = next(filter(None, (lists.filter(addresses__id=id_).first() for id_ in ids)), None)
    if not (stored and stored.current) or stored.current.extractor == extractor:
        return None
    if not (pages := KeptPages.objects.filter(id=stored.pages_id).first()):
        return None
    return Kept(pages.id, bytes(pages.body), pages.headers, stored.record.to_dict())
