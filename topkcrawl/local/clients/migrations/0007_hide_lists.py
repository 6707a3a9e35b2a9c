"""Hides the lists that only paused or unapproved clients have."""

from typing import Any

from django.db import migrations

WITH_CLIENT = 4  # store.models.Hidden


def hide(apps: Any, editor: Any) -> None:
    ties = apps.get_model("clients", "LocalList").objects
    held = ties.filter(client__approved=True, client__paused=False).values("list")
    ids = ties.exclude(list__in=held).values("list")
    apps.get_model("store", "StoredList").objects.filter(pk__in=ids).update(hidden_for=WITH_CLIENT)
    for table in ("Label", "ListTopic", "Mention"):
        apps.get_model("store", table).objects.filter(list__in=ids).delete()


class Migration(migrations.Migration):
    dependencies = [("clients", "0006_upgrade_clients"), ("store", "0013_hiding")]
    operations = [migrations.RunPython(hide, migrations.RunPython.noop)]
