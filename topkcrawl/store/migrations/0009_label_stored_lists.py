"""The topics and places of lists, filled in for those that the store already holds."""

import json
from typing import Any

from django.db import migrations

from topkcrawl.store.labels import labels_of

LISTS_AT_ONCE = 500


def fill(apps: Any, editor: Any) -> None:
    label = apps.get_model("store", "Label")
    lists = apps.get_model("store", "StoredList").objects.exclude(current=None).order_by("id")
    records, last = lists.values_list("id", "current__record"), 0
    while batch := list(records.filter(id__gt=last)[:LISTS_AT_ONCE]):
        label.objects.bulk_create(
            label(list_id=id_, **fields)
            for id_, record in batch
            for fields in labels_of(json.loads(record))
        )
        last = batch[-1][0]


class Migration(migrations.Migration):
    dependencies = [("store", "0008_labels")]
    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
