from collections import defaultdict
from typing import Any

from django.db import migrations, models


def keep_renames(apps: Any, schema_editor: Any) -> None:
    """Two names of one entity in one list were a rename, whose versions may have been pruned."""
    names, in_one_list = apps.get_model("store", "KnownName").objects, defaultdict(set)
    mentions = apps.get_model("store", "Mention").objects
    left = mentions.filter(known__entity__in=mentions.exclude(left_at=None).values("known__entity"))
    for list_id, entity, known in left.values_list("list", "known__entity", "known").iterator():
        in_one_list[list_id, entity].add(known)
    for (_, entity), known in in_one_list.items():
        if len(known) > 1:
            names.filter(pk__in=known).update(proof=entity)


class Migration(migrations.Migration):
    dependencies = [("store", "0014_sections")]

    operations = [
        migrations.AddField("knownname", "text", models.TextField(db_default="", default="")),
        migrations.AddField("knownname", "concept", models.TextField(db_default="", default="")),
        migrations.AddField(
            "knownname", "proof", models.CharField(db_default="", default="", max_length=16)
        ),
        migrations.RunSQL(
            """UPDATE store_knownname SET concept = subject || ' ' || offer, text = COALESCE(
                (SELECT min(name) FROM store_mention WHERE known_id = store_knownname.id), words
            )""",
            migrations.RunSQL.noop,
        ),
        migrations.RunPython(keep_renames, migrations.RunPython.noop),
        migrations.RunSQL(
            "INSERT INTO store_rebuild (list_id, part) SELECT id, 'entities' FROM store_storedlist",
            migrations.RunSQL.noop,
        ),
    ]
