import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="SavedResponse",
            fields=[
                ("id", models.CharField(max_length=16, primary_key=True, serialize=False)),
                ("headers", models.JSONField()),
                ("body", models.BinaryField()),
                ("used_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="StoredList",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("url", models.TextField()),
                ("site", models.CharField(max_length=255)),
                ("title", models.TextField()),
                ("fingerprint", models.CharField(max_length=32)),
                ("confirmed_at", models.DateTimeField()),
                ("stale_since", models.DateTimeField(null=True)),
                ("stale_reason", models.TextField(default="")),
            ],
        ),
        migrations.CreateModel(
            name="Address",
            fields=[
                ("id", models.CharField(max_length=16, primary_key=True, serialize=False)),
                ("url", models.TextField()),
                ("host", models.CharField(db_index=True, max_length=255)),
                ("digest", models.CharField(max_length=32)),
                ("confirmed_at", models.DateTimeField()),
                (
                    "list",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="addresses",
                        to="store.storedlist",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Version",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField()),
                ("digest", models.CharField(max_length=32)),
                ("record", models.TextField()),
                (
                    "list",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="versions",
                        to="store.storedlist",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="storedlist",
            name="current",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="store.version",
            ),
        ),
        migrations.CreateModel(
            name="Change",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(db_index=True)),
                ("kind", models.CharField(max_length=8)),
                ("name", models.TextField()),
                ("attribute", models.TextField(null=True)),
                ("old", models.JSONField(null=True)),
                ("new", models.JSONField(null=True)),
                (
                    "list",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="changes",
                        to="store.storedlist",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="changes",
                        to="store.version",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="storedlist",
            index=models.Index(fields=["fingerprint"], name="store_store_fingerp_401662_idx"),
        ),
    ]
