"""Empties the index, in which a title's "Best" or "Most" had passed for the town of that name.

Migration 0012 marks the lists that the index lacks as due.
"""

from django.db import migrations

STATEMENTS = ("DELETE FROM store_search_titles", "DELETE FROM store_search_items")


class Migration(migrations.Migration):
    dependencies = [("store", "0009_label_stored_lists")]
    operations = [migrations.RunSQL(STATEMENTS, migrations.RunSQL.noop)]
