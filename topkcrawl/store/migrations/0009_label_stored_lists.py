"""The stored lists need labels. Migration 0012 marks them as due, once there is a table for it."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("store", "0008_labels")]
