"""The tables that the portal adds to the store.

Commands that don't load the portal delete clients too, so its references to the store's own tables
are no database constraints. Ids are never reused, and a row that points nowhere joins nothing.
"""

import secrets
from functools import partial
from typing import ClassVar

from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone

from topkcrawl.local.clients.models import Client
from topkcrawl.store.models import StoredList

new_secret = partial(secrets.token_urlsafe, 24)  # no function, which migrations would import


class Registration(models.Model):
    """A client's owner, and the secret of its ping address."""

    client = models.OneToOneField(
        Client, models.CASCADE, db_constraint=False, related_name="registration"
    )
    owner = models.ForeignKey(User, models.SET_NULL, null=True)  # none if from the command line
    ping_secret = models.CharField(max_length=32, unique=True, default=new_secret)


def owned_sites(user: User) -> models.QuerySet[Client]:
    return Client.objects.filter(registration__owner=user).order_by("name")


class Member(models.Model):
    """An account's town and digest. An account has no row until it has one of those."""

    user = models.OneToOneField(User, models.CASCADE, related_name="member")
    area = models.IntegerField(null=True)  # a GeoNames id
    wants_digest = models.BooleanField(default=False)
    digest_secret = models.CharField(max_length=32, unique=True, default=new_secret)
    digest_due_at = models.DateTimeField(null=True)
    digest_area = models.IntegerField(null=True)  # the town at whose morning it is sent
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
    """A followed item, kept by one of its names, since items merge and split."""

    entity = models.CharField(max_length=16)  # the id that this name began with
    name = models.TextField(default="")

    class Meta:
        unique_together: ClassVar = [("user", "entity")]


class AreaToken(models.Model):
    """The secret that opens one area's feed and widget to a forum."""

    token = models.CharField(max_length=32, unique=True, default=new_secret)
    area = models.IntegerField()
    label = models.CharField(max_length=100)


class ApiToken(models.Model):
    """A bearer token of the HTTP API. Only its SHA-256 is kept."""

    name = models.CharField(max_length=64, unique=True)
    digest = models.CharField(max_length=64, unique=True)
    added_at = models.DateTimeField(default=timezone.now)
