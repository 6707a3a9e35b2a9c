from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("store", "0002_search"),
    ]

    operations = [
        migrations.AddField(
            model_name="storedlist",
            name="doubted_since",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="storedlist",
            name="shuffles",
            field=models.SmallIntegerField(default=0),
        ),
    ]
