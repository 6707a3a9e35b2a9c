from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("clients", "0004_details_changes_and_mends")]

    operations = [
        migrations.AddField("client", "rejection", models.TextField(null=True)),
        migrations.AddField("client", "pause_reason", models.TextField(default="")),
        migrations.AddField("client", "decided_at", models.DateTimeField(null=True)),
        migrations.AddField("client", "last_approved", models.JSONField(null=True)),
    ]
