from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("store", "0003_doubts_and_shuffles"),
    ]

    operations = [
        migrations.AddField(
            model_name="change",
            name="old_stated_rank",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="change",
            name="new_stated_rank",
            field=models.BigIntegerField(null=True),
        ),
    ]
