"""Accounts from before allauth get its row for their email address, which is not yet verified."""

from typing import Any

from django.db import migrations


def add_addresses(apps: Any, schema_editor: Any) -> None:
    addresses = apps.get_model("account", "EmailAddress").objects
    users = apps.get_model("auth", "User").objects.exclude(email="")
    for user in users.exclude(emailaddress__primary=True):
        addresses.update_or_create(user=user, email=user.email.lower(), defaults={"primary": True})


class Migration(migrations.Migration):
    dependencies = [
        ("portal", "0003_rate_limits"),
        ("account", "0009_emailaddress_unique_primary_email"),
    ]
    operations = [migrations.RunPython(add_addresses, migrations.RunPython.noop)]
