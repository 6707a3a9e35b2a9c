from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("alerts", "0002_guarded")]

    operations = [
        migrations.AddField(
            model_name="notice",
            name="reached",
            field=models.TextField(db_default="", default=""),
        ),
        migrations.AddField(
            model_name="toldfault",
            name="reached",
            field=models.TextField(db_default="", default=""),
        ),
    ]
