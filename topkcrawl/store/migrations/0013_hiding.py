from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("store", "0012_upgrade_lists")]

    operations = [
        migrations.CreateModel(
            "HiddenSite",
            [("site", models.CharField(max_length=255, primary_key=True, serialize=False))],
        ),
        migrations.AddField(
            "storedlist", "hidden_for", models.SmallIntegerField(db_default=0, default=0)
        ),
    ]
