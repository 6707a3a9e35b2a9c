"""What the portal adds to the store.

Commands that don't load the portal delete clients too, so its references to the store's own tables
are no database constraints. Ids are never reused, and a row that points nowhere joins nothing.
"""

import secrets
from typing import ClassVar

from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone

from topkcrawl.local.clients.models import Client
from topkcrawl.store.models import StoredList


def new_secret() -> str:
    return secrets.token_urlsafe(24)


class Registration(models.Model):
    client = models.OneToOneField(
        Client, models.CASCADE, db_constraint=False, related_name="registration"
    )
    owner = models.ForeignKey(User, models.SET_NULL, null=True)  # none if from the command line
    ping_secret = models.CharField(max_length=32, unique=True, default=new_secret)


class Member(models.Model):
    """What an account remembers. An account has no row until there is something to remember."""

    user = models.OneToOneField(User, models.CASCADE, related_name="member")
    area = models.IntegerField(null=True)  # a GeoNames id
    wants_digest = models.BooleanField(default=False)
    digest_secret = models.CharField(max_length=32, unique=True, default=new_secret)
    digest_due_at = models.DateTimeField(null=True)
    digest_area = models.IntegerField(null=True)  # also where the network address gave the area
    # The last changes that a digest covered. Ids, since a change may be saved long after its time.
    told_list_change = models.BigIntegerField(default=0)
    told_entry_change = models.BigIntegerField(default=0)


class Follow(models.Model):
    user = models.ForeignKey(User, models.CASCADE)
    since = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True


class FollowedClient(Follow):
    client = models.ForeignKey(
        Client, models.CASCADE, db_constraint=False, related_name="followers"
    )

    class Meta:
        unique_together: ClassVar = [("user", "client")]


class FollowedList(Follow):
    list = models.ForeignKey(
        StoredList, models.CASCADE, db_constraint=False, related_name="followers"
    )

    class Meta:
        unique_together: ClassVar = [("user", "list")]


class FollowedItem(Follow):
    """Held by one of the item's names, since items merge and split. See followed_items.py."""

    entity = models.CharField(max_length=16)  # the id that this name began with
    name = models.TextField(default="")

    class Meta:
        unique_together: ClassVar = [("user", "entity")]


class AreaToken(models.Model):
    """Opens one area's feed and widget to a forum."""

    token = models.CharField(max_length=32, unique=True, default=new_secret)
    area = models.IntegerField()
    label = models.CharField(max_length=100)


class CacheEntry(models.Model):
    """The table of Django's database cache, in which allauth counts for its rate limits."""

    cache_key = models.CharField(max_length=255, primary_key=True)
    value = models.TextField()
    expires = models.DateTimeField(db_index=True)
