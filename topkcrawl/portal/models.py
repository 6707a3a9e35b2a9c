"""What the portal adds to the store.

Commands that don't load the portal delete clients too, so its references to the store's own tables
are no database constraints. Ids are never reused, and a row that points nowhere joins nothing.
"""

import secrets
from typing import ClassVar

from django.contrib.auth.models import User
from django.db import models

from topkcrawl.clients.models import Client
from topkcrawl.store.models import StoredList


def new_secret() -> str:
    return secrets.token_urlsafe(24)


class Registration(models.Model):
    client = models.OneToOneField(
        Client, models.CASCADE, db_constraint=False, related_name="registration"
    )
    owner = models.ForeignKey(User, models.SET_NULL, null=True)  # none if from the command line
    ping_secret = models.CharField(max_length=32, unique=True, default=new_secret)


class FollowedClient(models.Model):
    user = models.ForeignKey(User, models.CASCADE)
    client = models.ForeignKey(
        Client, models.CASCADE, db_constraint=False, related_name="followers"
    )

    class Meta:
        unique_together: ClassVar = [("user", "client")]


class FollowedList(models.Model):
    user = models.ForeignKey(User, models.CASCADE)
    list = models.ForeignKey(
        StoredList, models.CASCADE, db_constraint=False, related_name="followers"
    )

    class Meta:
        unique_together: ClassVar = [("user", "list")]


class AreaToken(models.Model):
    """Opens one area's feed and widget to a forum."""

    token = models.CharField(max_length=32, unique=True, default=new_secret)
    area = models.IntegerField()
    label = models.CharField(max_length=100)


class Attempt(models.Model):
    """A recent login or other request that is throttled."""

    key = models.CharField(max_length=64, db_index=True)
    at = models.DateTimeField(db_index=True)
