import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("clients", "0003_page_reached"),
    ]

    operations = [
        migrations.CreateModel(
            name="EntryChange",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(db_index=True)),
                ("kind", models.CharField(max_length=8)),
                ("field", models.CharField(default="", max_length=16)),
                ("old", models.TextField(null=True)),
                ("new", models.TextField(null=True)),
                ("first_reading", models.BooleanField(default=False)),
            ],
        ),
        migrations.AddField(
            model_name="client",
            name="examples",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="client",
            name="is_empty",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="client",
            name="mends",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="client",
            name="pruned_before",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="client",
            name="waits",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="clientpage",
            name="reading",
            field=models.SmallIntegerField(default=1),
        ),
        migrations.AddField(
            model_name="entry",
            name="details",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="locallist",
            name="is_pinned",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="locallist",
            name="misses",
            field=models.IntegerField(default=0),
        ),
        migrations.AlterField(
            model_name="client",
            name="name_key",
            field=models.CharField(max_length=32),
        ),
        migrations.AddConstraint(
            model_name="client",
            constraint=models.UniqueConstraint(
                fields=("name_key", "area"), name="one_name_in_an_area"
            ),
        ),
        migrations.AddField(
            model_name="entrychange",
            name="entry",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="changes",
                to="clients.entry",
            ),
        ),
    ]
