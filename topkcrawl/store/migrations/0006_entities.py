from django.db import migrations, models


def _id() -> models.BigAutoField:
    return models.BigAutoField(
        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
    )


class Migration(migrations.Migration):
    dependencies = [
        ("store", "0005_readings"),
    ]

    operations = [
        migrations.CreateModel(
            name="KnownName",
            fields=[
                ("id", _id()),
                ("digest", models.CharField(max_length=16, unique=True)),
                ("issued", models.CharField(max_length=16, unique=True)),
                ("entity", models.CharField(db_index=True, max_length=16)),
                ("spelling", models.CharField(max_length=16)),
                ("words", models.TextField()),
                ("remark", models.TextField()),
                ("subject", models.TextField()),
                ("kind", models.TextField()),
                ("offer", models.TextField()),
                ("qualifier", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="NameTerm",
            fields=[
                ("id", _id()),
                ("text", models.CharField(max_length=16)),
                ("is_guess", models.BooleanField()),
                (
                    "name",
                    models.ForeignKey(
                        "store.knownname", models.CASCADE, related_name="terms", db_index=False
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("text", "name"), name="one_term")]
            },
        ),
        migrations.CreateModel(
            name="Mention",
            fields=[
                ("id", _id()),
                ("name", models.TextField()),
                ("spelling", models.CharField(db_index=True, max_length=16)),
                ("left_at", models.DateTimeField(null=True)),
                ("last_rank", models.BigIntegerField(null=True)),
                (
                    "known",
                    models.ForeignKey("store.knownname", models.CASCADE, related_name="mentions"),
                ),
                (
                    "list",
                    models.ForeignKey("store.storedlist", models.CASCADE, related_name="mentions"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ListTopic",
            fields=[
                (
                    "list",
                    models.OneToOneField(
                        "store.storedlist",
                        models.CASCADE,
                        primary_key=True,
                        related_name="topic",
                        serialize=False,
                    ),
                ),
                ("topic", models.CharField(db_index=True, max_length=16, null=True)),
            ],
        ),
        # A list without a topic has no entities yet. Migration 0012 marks those as due.
        migrations.RunSQL(
            "INSERT INTO store_listtopic (list_id) SELECT id FROM store_storedlist",
            migrations.RunSQL.noop,
        ),
    ]
