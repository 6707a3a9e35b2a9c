"""Names the lists in which two things may have been taken for one. entities/repair.py parts them.

That happened where a link belonged to a position, and where two things had one name.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

from django.db import migrations
from django.db.models import Count

AT_ONCE = 200
IDENTIFYING_ROLES = ("creator", "brand", "address", "year")
PLACE_COLUMN = re.compile(r"location|city|county|state|province|region|country", re.IGNORECASE)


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


def with_namesakes(apps: Any) -> Iterator[int]:
    """Lists with a name twice in a version, or a change of a cell that says what an item is."""
    versions, last = apps.get_model("store", "Version").objects.order_by("pk"), 0
    edits = apps.get_model("store", "Change").objects.filter(kind="changed")
    while batch := list(versions.filter(pk__gt=last).values_list("pk", "list", "record")[:AT_ONCE]):
        last = batch[-1][0]
        edited = set(
            edits.filter(version__in=[row[0] for row in batch]).values_list("version", "attribute")
        )
        for version, list_id, text in batch:
            record = json.loads(text)
            names = [item["name"].casefold() for item in record["items"]]
            if len(set(names)) < len(names) or any(
                column.get("role") in IDENTIFYING_ROLES or PLACE_COLUMN.fullmatch(column["name"])
                for column in record["schema"]
                if (version, column["name"]) in edited
            ):
                yield list_id


def find(apps: Any, _editor: Any) -> None:
    row = apps.get_model("store", "ListToRepair")
    lists = {*with_joined_names(apps), *with_namesakes(apps)}
    row.objects.bulk_create((row(list_id=list_id) for list_id in lists), AT_ONCE)


class Migration(migrations.Migration):
    dependencies = [("store", "0013_namesakes")]
    operations = [migrations.RunPython(find, migrations.RunPython.noop)]
