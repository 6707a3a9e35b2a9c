"""Gives each version its title, and each list the response that was kept for revalidation.

The response is copied now, since the next crawl replaces it before it saves the list.
"""

import json
from datetime import timedelta
from typing import Any

from django.db import migrations
from django.db.models import F

AT_ONCE = 200
# A response is kept within so long of the reading that it gave.
SAME_READING = timedelta(minutes=10)


def fill_titles(apps: Any, _editor: Any) -> None:
    versions, last = apps.get_model("store", "Version").objects, 0
    while batch := list(versions.filter(pk__gt=last).order_by("pk")[:AT_ONCE]):
        for version in batch:
            version.title = json.loads(version.record)["title"]
        versions.bulk_update(batch, ["title"])
        last = batch[-1].pk


def copy_responses(apps: Any, _editor: Any) -> None:
    addresses, responses, pages, lists = (
        apps.get_model("store", name).objects
        for name in ("Address", "SavedResponse", "KeptPages", "StoredList")
    )
    read = addresses.filter(id__in=responses.values("id"), digest=F("list__current__digest"))
    # The response of a stale list may be the page that failed, if it came after the last reading.
    read = read.filter(list__stale_since=None).order_by("confirmed_at")
    latest = {row[0]: row[1:] for row in read.values_list("list_id", "id", "confirmed_at")}
    for list_id, (address, confirmed_at) in latest.items():
        response = responses.get(id=address)
        if abs(response.used_at - confirmed_at) < SAME_READING:
            pages.create(id=address, body=response.body, headers=response.headers)
            lists.filter(pk=list_id).update(pages=address)


class Migration(migrations.Migration):
    dependencies = [
        ("store", "0011_extractors_and_pages"),
    ]

    operations = [
        migrations.RunPython(fill_titles, migrations.RunPython.noop),
        migrations.RunPython(copy_responses, migrations.RunPython.noop),
    ]
