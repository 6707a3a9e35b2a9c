from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("clients", "0007_old_problems_and_retirements")]

    operations = [migrations.RenameField("clientpage", "reading", "reader_version")]
