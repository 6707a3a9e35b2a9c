from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("store", "0004_stated_ranks"),
    ]

    operations = [
        migrations.AddField(
            model_name="address",
            name="reading",
            field=models.SmallIntegerField(default=1),
        ),
        migrations.AddField(
            model_name="version",
            name="reading",
            field=models.SmallIntegerField(default=1),
        ),
    ]
