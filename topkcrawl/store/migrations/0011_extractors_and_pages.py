from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("store", "0010_index_again"),
    ]

    operations = [
        migrations.RenameField("address", "reading", "extractor"),
        migrations.RenameField("version", "reading", "extractor"),
        migrations.AlterField("address", "extractor", models.CharField(default="", max_length=64)),
        migrations.AlterField("version", "extractor", models.CharField(default="", max_length=64)),
        migrations.AddField("version", "title", models.TextField(default="")),
        migrations.AddField("version", "read_differently", models.BooleanField(default=False)),
        migrations.AddField("version", "starts_anew", models.BooleanField(default=False)),
        migrations.AddField(
            "version", "accepted_at", models.DateTimeField(db_index=True, null=True)
        ),
        migrations.CreateModel(
            name="KeptPages",
            fields=[
                ("id", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("body", models.BinaryField()),
                ("headers", models.JSONField(null=True)),
            ],
        ),
        migrations.AddField(
            "storedlist",
            "pages",
            models.ForeignKey(
                null=True, on_delete=models.SET_NULL, related_name="lists", to="store.keptpages"
            ),
        ),
        migrations.AddField("storedlist", "found_by", models.CharField(default="", max_length=16)),
        migrations.AddField("storedlist", "is_ruled_out", models.BooleanField(default=False)),
        migrations.CreateModel(
            name="HeldRecord",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("extractor", models.CharField(max_length=64)),
                ("record", models.TextField()),
                (
                    "list",
                    models.ForeignKey(
                        on_delete=models.CASCADE, related_name="held", to="store.storedlist"
                    ),
                ),
            ],
        ),
    ]
