from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("alerts", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="alert",
            name="is_guarded",
            field=models.BooleanField(db_default=False, default=False),
        ),
    ]
