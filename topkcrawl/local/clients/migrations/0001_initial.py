import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("store", "0002_search"),
    ]

    operations = [
        migrations.CreateModel(
            name="Client",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("name_key", models.CharField(max_length=32, unique=True)),
                ("kind", models.CharField(max_length=16)),
                ("area", models.IntegerField(db_index=True)),
                ("area_name", models.TextField()),
                ("timezone", models.TextField()),
                ("urls", models.JSONField()),
                ("trusted", models.BooleanField(default=False)),
                ("approved", models.BooleanField(default=False)),
                ("paused", models.BooleanField(default=False)),
                ("added_at", models.DateTimeField()),
                ("interval", models.FloatField(default=0)),
                ("next_poll_at", models.DateTimeField(db_index=True)),
                ("poll_requested", models.BooleanField(default=False)),
                ("holder", models.CharField(default="", max_length=32)),
                ("held_until", models.DateTimeField(null=True)),
                ("polled_at", models.DateTimeField(null=True)),
                ("changed_at", models.DateTimeField(null=True)),
                ("down_since", models.DateTimeField(null=True)),
                ("problem", models.TextField(default="")),
            ],
        ),
        migrations.CreateModel(
            name="ClientPage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("url", models.TextField()),
                ("entries", models.JSONField(default=list)),
                ("feed_entries", models.JSONField(default=list)),
                ("sections", models.JSONField(default=list)),
                ("read_at", models.DateTimeField(null=True)),
                ("feed_read_at", models.DateTimeField(null=True)),
                ("failing_since", models.DateTimeField(null=True)),
                ("empty_since", models.DateTimeField(null=True)),
                ("failures", models.IntegerField(default=0)),
                ("problem", models.TextField(default="")),
                (
                    "client",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pages",
                        to="clients.client",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("link_key", models.CharField(max_length=16)),
                ("title_key", models.CharField(max_length=32)),
                ("kind", models.CharField(max_length=16)),
                ("title", models.TextField()),
                ("url", models.TextField()),
                ("summary", models.TextField(null=True)),
                ("date", models.DateField(null=True)),
                ("ends", models.DateField(null=True)),
                ("image", models.TextField(null=True)),
                ("first_seen", models.DateTimeField()),
                ("changed_at", models.DateTimeField()),
                ("retired_at", models.DateTimeField(null=True)),
                ("hidden", models.BooleanField(default=False)),
                (
                    "client",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="clients.client",
                    ),
                ),
                (
                    "page",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="clients.clientpage",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=["client", "retired_at", "kind", "-first_seen"],
                        name="clients_ent_client__00ee57_idx",
                    ),
                    models.Index(
                        fields=["client", "changed_at"], name="clients_ent_client__7696ea_idx"
                    ),
                    models.Index(
                        fields=["client", "link_key"], name="clients_ent_client__4e18e7_idx"
                    ),
                    models.Index(
                        fields=["client", "title_key"], name="clients_ent_client__8d3430_idx"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="LocalList",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "client",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="lists",
                        to="clients.client",
                    ),
                ),
                (
                    "list",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="local",
                        to="store.storedlist",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("client", "list"), name="one_tie_to_a_list")
                ],
            },
        ),
    ]
