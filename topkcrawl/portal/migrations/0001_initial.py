"""Forums' tokens, login attempts, clients' registrations, and follows of clients and lists."""

import secrets
from functools import partial

from django.conf import settings
from django.db import migrations, models

USER = settings.AUTH_USER_MODEL
ID = models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")
SECRET = models.CharField(default=partial(secrets.token_urlsafe, 24), max_length=32, unique=True)
CLIENT = models.OneToOneField(
    "clients.client", models.CASCADE, db_constraint=False, related_name="registration"
)


def create_follows(name: str, field: str, target: str) -> migrations.CreateModel:
    key = models.ForeignKey(target, models.CASCADE, db_constraint=False, related_name="followers")
    fields = [("id", ID), (field, key), ("user", models.ForeignKey(USER, models.CASCADE))]
    return migrations.CreateModel(name, fields, {"unique_together": {("user", field)}})


class Migration(migrations.Migration):
    initial = True
    dependencies = [
        ("clients", "0001_initial"),
        ("store", "0002_search"),
        migrations.swappable_dependency(USER),
    ]
    operations = [
        migrations.CreateModel(
            name="AreaToken",
            fields=[
                ("id", ID),
                ("token", SECRET),
                ("area", models.IntegerField()),
                ("label", models.CharField(max_length=100)),
            ],
        ),
        migrations.CreateModel(
            name="Attempt",
            fields=[
                ("id", ID),
                ("key", models.CharField(db_index=True, max_length=64)),
                ("at", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="Registration",
            fields=[
                ("id", ID),
                ("ping_secret", SECRET),
                ("client", CLIENT),
                ("owner", models.ForeignKey(USER, models.SET_NULL, null=True)),
            ],
        ),
        create_follows("FollowedClient", "client", "clients.client"),
        create_follows("FollowedList", "list", "store.storedlist"),
    ]
