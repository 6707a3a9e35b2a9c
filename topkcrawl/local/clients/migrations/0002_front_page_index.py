from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("clients", "0001_initial"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="entry",
            name="clients_ent_client__00ee57_idx",
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(
                fields=["client", "retired_at", "kind", "-first_seen", "hidden", "date"],
                name="clients_ent_client__2ada17_idx",
            ),
        ),
    ]
