"""Fills the new columns for the lists of earlier releases, and marks what must be rebuilt."""

import json
import re
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from django.db import migrations
from django.db.models import Count, F

AT_ONCE = 200
# A response is kept within so long of the reading that it gave.
SAME_READING = timedelta(minutes=10)
IDENTIFYING_ROLES = ("creator", "brand", "address", "year")
PLACE_COLUMN = re.compile(r"location|city|county|state|province|region|country", re.IGNORECASE)
MARK = (
    "INSERT INTO store_rebuild (list_id, part) SELECT s.id, '{}' FROM store_storedlist s WHERE {}"
)
UNINDEXED = "NOT EXISTS (SELECT 1 FROM store_search_titles WHERE list_id = s.id)"
# Undoing a list's merges gives it its entities too.
WITHOUT_ENTITIES = """NOT EXISTS (SELECT 1 FROM store_listtopic WHERE list_id = s.id)
    AND s.id NOT IN (SELECT list_id FROM store_rebuild WHERE part = 'merges')"""


def upgrade(apps: Any, editor: Any) -> None:
    copy_responses(apps)
    rebuild = apps.get_model("store", "Rebuild")
    merged = set(with_joined_names(apps))
    versions, last = apps.get_model("store", "Version").objects, 0
    while batch := list(versions.filter(pk__gt=last).order_by("pk")[:AT_ONCE]):
        for version in batch:
            version.title = json.loads(version.record)["title"]
        versions.bulk_update(batch, ["title"])
        merged.update(with_namesakes(apps, batch))
        last = batch[-1].pk
    rebuild.objects.bulk_create((rebuild(list_id=pk, part="merges") for pk in merged), AT_ONCE)
    for part, lists in ("index", UNINDEXED), ("labels", UNINDEXED), ("entities", WITHOUT_ENTITIES):
        editor.execute(MARK.format(part, lists), None)


def copy_responses(apps: Any) -> None:
    """Gives each list its saved response as its pages, before the next crawl replaces that."""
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


def with_joined_names(apps: Any) -> Iterator[int]:
    """Lists with a rename, two names of one entity, or a name that has two creators or towns."""
    renames = apps.get_model("store", "Change").objects.filter(kind="changed", attribute="name")
    yield from renames.values_list("list", flat=True)
    mentions = apps.get_model("store", "Mention").objects
    joined = mentions.values("list", "known__entity").annotate(n=Count("known", distinct=True))
    yield from joined.filter(n__gt=1).values_list("list", flat=True)
    qualified = apps.get_model("store", "KnownName").objects.exclude(qualifier="")
    mixed = qualified.values("entity").annotate(n=Count("qualifier", distinct=True)).filter(n__gt=1)
    yield from mentions.filter(known__entity__in=mixed.values("entity")).values_list(
        "list", flat=True
    )


def with_namesakes(apps: Any, versions: list[Any]) -> Iterator[int]:
    """Lists with a name twice in a version, or a change of a cell that says what an item is."""
    edits = apps.get_model("store", "Change").objects.filter(kind="changed", version__in=versions)
    edited = set(edits.values_list("version", "attribute"))
    for version in versions:
        record = json.loads(version.record)
        names = [item["name"].casefold() for item in record["items"]]
        if len(set(names)) < len(names) or any(
            column.get("role") in IDENTIFYING_ROLES or PLACE_COLUMN.fullmatch(column["name"])
            for column in record["schema"]
            if (version.pk, column["name"]) in edited
        ):
            yield version.list_id


class Migration(migrations.Migration):
    dependencies = [("store", "0011_extractors_and_namesakes")]
    operations = [migrations.RunPython(upgrade, migrations.RunPython.noop)]
