from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("store", "0007_vectors")]

    operations = [
        migrations.CreateModel(
            name="Label",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("facet", models.CharField(max_length=8)),
                ("key", models.CharField(max_length=100)),
                ("name", models.TextField()),
                ("is_offered", models.BooleanField()),
                (
                    "list",
                    models.ForeignKey(
                        on_delete=models.CASCADE, related_name="labels", to="store.storedlist"
                    ),
                ),
            ],
            options={"indexes": [models.Index(fields=["facet", "key"], name="store_label_key")]},
        ),
    ]
