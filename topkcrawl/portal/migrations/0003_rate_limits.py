"""Rate limits move from a table of attempts to Django's database cache. Their counts start anew."""

from django.core.management import call_command
from django.db import migrations


def create_cache_table(*_: object) -> None:
    call_command("createcachetable", "portal_cacheentry", verbosity=0)


class Migration(migrations.Migration):
    dependencies = [("portal", "0002_members")]
    operations = [migrations.DeleteModel("Attempt"), migrations.RunPython(create_cache_table)]
