from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("clients", "0002_front_page_index"),
    ]

    operations = [
        migrations.AddField(
            model_name="clientpage",
            name="reached",
            field=models.TextField(default=""),
        ),
    ]
