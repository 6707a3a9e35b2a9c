from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("alerts", "0003_reached")]

    operations = [
        migrations.AddField(
            model_name="alert",
            name="secret",
            field=models.TextField(db_default="", default=""),
        ),
        migrations.AddField(
            model_name="alert",
            name="filters",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="notice",
            name="changes",
            field=models.JSONField(null=True),
        ),
    ]
