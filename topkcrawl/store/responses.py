"""Keeps responses, to be read again when a site answers 304 Not Modified."""

import zlib
from typing import NamedTuple

from django.utils import timezone

from topkcrawl.store.models import SavedResponse


class Kept(NamedTuple):
    headers: dict[str, str]
    body: bytes


def kept_ids() -> set[str]:
    return set(SavedResponse.objects.values_list("id", flat=True))


def keep(page_id: str, kept: Kept) -> None:
    SavedResponse.objects.bulk_create(
        [SavedResponse(page_id, kept.headers, zlib.compress(kept.body), timezone.now())],
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=["headers", "body", "used_at"],
    )


def recall(page_id: str) -> Kept | None:
    saved = SavedResponse.objects.filter(id=page_id).first()
    return Kept(saved.headers, zlib.decompress(saved.body)) if saved else None


def forget(page_id: str) -> None:
    SavedResponse.objects.filter(id=page_id).delete()
