from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("schedules", "0003_leases")]

    operations = [
        migrations.AddField("run", "found", models.JSONField(default=list)),
        migrations.AddField("run", "failed", models.JSONField(default=list)),
    ]
