"""A run's and a daemon's last sign of life becomes the end of its lease, which has then passed."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("schedules", "0002_paused"),
    ]

    operations = [
        migrations.RenameField(model_name="run", old_name="alive_at", new_name="leased_until"),
        migrations.RenameField(model_name="daemon", old_name="alive_at", new_name="leased_until"),
    ]
