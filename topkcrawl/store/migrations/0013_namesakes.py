from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("store", "0012_fill_titles_and_pages")]

    operations = [
        migrations.AddField(
            model_name="mention",
            name="trait",
            field=models.TextField(db_default="", default=""),
        ),
        migrations.AddField(
            model_name="change",
            name="mention",
            field=models.ForeignKey(
                "store.mention",
                models.DO_NOTHING,
                db_constraint=False,
                db_index=False,
                null=True,
                related_name="+",
            ),
        ),
        migrations.CreateModel(
            name="ListToRepair",
            fields=[
                (
                    "list",
                    models.OneToOneField(
                        "store.storedlist",
                        models.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                    ),
                ),
            ],
        ),
    ]
