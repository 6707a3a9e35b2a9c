"""Rate limits move from a table of attempts to Django's database cache. Their counts start anew."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("portal", "0002_members")]

    operations = [
        migrations.CreateModel(
            name="CacheEntry",
            fields=[
                ("cache_key", models.CharField(max_length=255, primary_key=True, serialize=False)),
                ("value", models.TextField()),
                ("expires", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.DeleteModel(name="Attempt"),
    ]
