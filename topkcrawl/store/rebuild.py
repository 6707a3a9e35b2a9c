"""Rebuilds derived data once, when the store is opened.

The search index, the labels, the vectors and the entities are computed from the stored records by
today's code, which a migration may not import. So a migration only marks a part as due:

    migrations.RunSQL(
        "INSERT INTO store_rebuild (list_id, part) SELECT id, 'index' FROM store_storedlist"
    )
"""

import logging

from django.db import transaction
from django.utils.module_loading import import_string

from topkcrawl.store.database import batches
from topkcrawl.store.models import Rebuild, StoredList

logger = logging.getLogger(__name__)

# Each part's function takes some lists. They are imported only when due, so that a store opens
# quickly, and run in this order.
PARTS = {
    "index": "topkcrawl.store.index.tables.index_lists",
    "vectors": "topkcrawl.store.index.tables.queue_vectors",
    "labels": "topkcrawl.store.labels.label_lists",
    "merges": "topkcrawl.store.entities.repair.undo_false_merges",
    "entities": "topkcrawl.store.entities.mentions.replay_versions",
}
LISTS_AT_ONCE = 200
LISTS_WORTH_A_NOTICE = 20


def rebuild_due() -> None:
    """Rebuilds all that is due. A program that is stopped leaves the rest to the next one."""
    if not (count := Rebuild.objects.values("list").distinct().count()):
        return
    if count >= LISTS_WORTH_A_NOTICE:
        logger.warning("Upgrading %d stored lists; this is done once", count)
    lists = StoredList.objects.exclude(current=None).select_related("current").order_by("pk")
    for part, function in PARTS.items():
        due = Rebuild.objects.filter(part=part)
        ids = sorted(set(due.values_list("list", flat=True)))
        # One list's false merge shows in others, so those are undone together.
        for batch in batches(ids, count if part == "merges" else LISTS_AT_ONCE):
            marks = due.filter(list__lte=batch[-1])
            with transaction.atomic():
                if marked := list(lists.filter(pk__in=marks.values("list"))):
                    import_string(function)(marked)
                marks.delete()
