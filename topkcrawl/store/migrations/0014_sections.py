"""A page may have several lists. So far each address was a page's only one."""

from typing import Any

from django.db import migrations, models


def name_pages(apps: Any, schema_editor: Any) -> None:
    apps.get_model("store", "Address").objects.update(page=models.F("id"))


class Migration(migrations.Migration):
    dependencies = [("store", "0013_hiding")]

    operations = [
        migrations.AddField(
            model_name="address",
            name="page",
            field=models.CharField(db_index=True, default="", max_length=16),
        ),
        migrations.AddField(
            model_name="version", name="section", field=models.TextField(null=True)
        ),
        migrations.RunPython(name_pages, migrations.RunPython.noop),
    ]
