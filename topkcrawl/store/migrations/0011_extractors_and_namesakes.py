"""The tables and columns for extractors, kept pages, held records, namesakes and rebuilds."""

from django.db import migrations, models
from django.db.migrations import AddField, AlterField, CreateModel, RenameField


def _id() -> models.BigAutoField:
    return models.BigAutoField(
        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
    )


class Migration(migrations.Migration):
    dependencies = [("store", "0010_index_again")]

    operations = [
        RenameField("address", "reading", "extractor"),
        RenameField("version", "reading", "extractor"),
        AlterField("address", "extractor", models.CharField(default="", max_length=64)),
        AlterField("version", "extractor", models.CharField(default="", max_length=64)),
        AddField("version", "title", models.TextField(default="")),
        AddField("version", "read_differently", models.BooleanField(default=False)),
        AddField("version", "starts_anew", models.BooleanField(default=False)),
        AddField("version", "accepted_at", models.DateTimeField(db_index=True, null=True)),
        CreateModel(
            "KeptPages",
            [
                ("id", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("body", models.BinaryField()),
                ("headers", models.JSONField(null=True)),
            ],
        ),
        AddField(
            "storedlist",
            "pages",
            models.ForeignKey("store.keptpages", models.SET_NULL, null=True, related_name="lists"),
        ),
        AddField("storedlist", "found_by", models.CharField(default="", max_length=16)),
        AddField("storedlist", "is_ruled_out", models.BooleanField(default=False)),
        CreateModel(
            "HeldRecord",
            [
                ("id", _id()),
                ("extractor", models.CharField(max_length=64)),
                ("record", models.TextField()),
                (
                    "list",
                    models.ForeignKey("store.storedlist", models.CASCADE, related_name="held"),
                ),
            ],
        ),
        AddField("mention", "trait", models.TextField(db_default="", default="")),
        AddField(
            "change",
            "mention",
            models.ForeignKey(
                "store.mention",
                models.DO_NOTHING,
                db_constraint=False,
                db_index=False,
                null=True,
                related_name="+",
            ),
        ),
        migrations.RunSQL(
            "DELETE FROM store_listtopic WHERE topic IS NULL", migrations.RunSQL.noop
        ),
        AlterField("listtopic", "topic", models.CharField(db_index=True, max_length=16)),
        CreateModel(
            "Rebuild",
            [
                ("id", _id()),
                ("part", models.CharField(max_length=16)),
                ("list", models.ForeignKey("store.storedlist", models.CASCADE, related_name="+")),
            ],
        ),
    ]
