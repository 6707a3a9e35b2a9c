"""Members' towns and digests, follows of items, and the time at which each follow began."""

import secrets
from functools import partial

from django.conf import settings
from django.db import migrations, models
from django.utils import timezone

USER = settings.AUTH_USER_MODEL
new_secret = partial(secrets.token_urlsafe, 24)
ID = models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")


class Migration(migrations.Migration):
    dependencies = [("portal", "0001_initial"), migrations.swappable_dependency(USER)]
    operations = [
        migrations.AddField("followedclient", "since", models.DateTimeField(default=timezone.now)),
        migrations.AddField("followedlist", "since", models.DateTimeField(default=timezone.now)),
        migrations.CreateModel(
            name="Member",
            fields=[
                ("id", ID),
                ("area", models.IntegerField(null=True)),
                ("wants_digest", models.BooleanField(default=False)),
                ("digest_secret", models.CharField(default=new_secret, max_length=32, unique=True)),
                ("digest_due_at", models.DateTimeField(null=True)),
                ("digest_area", models.IntegerField(null=True)),
                ("told_list_change", models.BigIntegerField(default=0)),
                ("told_entry_change", models.BigIntegerField(default=0)),
                ("user", models.OneToOneField(USER, models.CASCADE, related_name="member")),
            ],
        ),
        migrations.CreateModel(
            name="FollowedItem",
            fields=[
                ("id", ID),
                ("since", models.DateTimeField(default=timezone.now)),
                ("entity", models.CharField(max_length=16)),
                ("name", models.TextField(default="")),
                ("user", models.ForeignKey(USER, models.CASCADE)),
            ],
            options={"unique_together": {("user", "entity")}},
        ),
    ]
