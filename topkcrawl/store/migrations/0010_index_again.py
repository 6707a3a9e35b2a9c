"""The lists, indexed again: a title's "Best" or "Most" had passed for the town of that name."""

import json
from typing import Any

from django.db import migrations

from topkcrawl.store.index.tables import add_entries
from topkcrawl.store.index.terms import entry_of

LISTS_AT_ONCE = 500


def refill(apps: Any, editor: Any) -> None:
    for table in ("store_search_titles", "store_search_items"):
        editor.execute(f"DELETE FROM {table}", None)
    lists = apps.get_model("store", "StoredList").objects.exclude(current=None).order_by("id")
    records, last = lists.values_list("id", "current__record"), 0
    while batch := list(records.filter(id__gt=last)[:LISTS_AT_ONCE]):
        add_entries([(id_, entry_of(json.loads(record))) for id_, record in batch])
        last = batch[-1][0]


class Migration(migrations.Migration):
    dependencies = [("store", "0009_label_stored_lists")]
    operations = [migrations.RunPython(refill, migrations.RunPython.noop)]
