import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Daemon",
            fields=[
                ("id", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("alive_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Schedule",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=64, unique=True)),
                ("every", models.IntegerField(null=True)),
                ("cron", models.TextField(null=True)),
                ("timezone", models.TextField()),
                ("time_cap", models.IntegerField()),
                ("arguments", models.JSONField()),
                ("settings", models.JSONField()),
                ("added_at", models.DateTimeField()),
                ("next_run_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("status", models.CharField(max_length=16)),
                ("is_manual", models.BooleanField()),
                ("started_at", models.DateTimeField()),
                ("finished_at", models.DateTimeField(null=True)),
                ("alive_at", models.DateTimeField()),
                ("must_stop", models.BooleanField(default=False)),
                ("node", models.TextField(default="")),
                ("job", models.CharField(db_index=True, default="", max_length=32)),
                ("start_urls", models.JSONField(default=list)),
                ("pages", models.IntegerField(default=0)),
                ("lists", models.IntegerField(default=0)),
                ("error", models.TextField(default="")),
                ("output", models.TextField(default="")),
                ("log", models.TextField(default="")),
                (
                    "schedule",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="runs",
                        to="schedules.schedule",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("finished_at", None)),
                        fields=("schedule",),
                        name="one_run_at_a_time",
                    )
                ],
            },
        ),
    ]
