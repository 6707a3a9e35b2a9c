"""The tables of alerts, of what they have yet to send, and of the faults that they have told."""

from django.db import models


class Alert(models.Model):
    name = models.CharField(max_length=64, unique=True)
    target = models.TextField()  # an Apprise URL or a webhook's, with its secrets
    secret = models.TextField(default="", db_default="")  # only a webhook has one, to sign with
    is_guarded = models.BooleanField(default=False, db_default=False)  # it came from a browser
    # Each one that is given narrows what the alert watches.
    url = models.TextField(default="")
    item = models.TextField(default="")
    query = models.TextField(default="")
    filters = models.JSONField(null=True)  # the fields of filters.Filters
    added_at = models.DateTimeField()
    delivered_at = models.DateTimeField(null=True)
    error = models.TextField(default="")  # of the last delivery, without secrets
    # By the database's clock. Until then, one process alone may deliver.
    leased_until = models.DateTimeField(null=True)

    @classmethod
    def named(cls, name: str) -> "Alert | None":
        """The alert of that name, in any letter case."""
        return next((a for a in cls.objects.all() if a.name.casefold() == name.casefold()), None)

    @classmethod
    def of_schedule(cls, name: str) -> "Alert | None":
        """The alert that the portal's "Watch" made together with that schedule."""
        return alert if (alert := cls.named(name)) and alert.is_guarded else None


class Notice(models.Model):
    """One version's changes, which one alert has yet to deliver."""

    noun = "list update"
    # Without constraints, so that removing an alert or a version can never fail a crawl's save.
    alert = models.ForeignKey(Alert, models.CASCADE, db_constraint=False)
    version = models.ForeignKey(
        "store.Version", models.DO_NOTHING, db_constraint=False, related_name="+"
    )
    lines = models.JSONField(null=True)  # a heading, an address and the changes, once worded
    changes = models.JSONField(null=True)  # the same as JSON, for a webhook
    # The recipients that have it already: the hashes of target.Parcel, sorted and spaced.
    reached = models.TextField(default="", db_default="")


class ToldFault(models.Model):
    """The last time that a list was stale, or a schedule failing, as far as an alert has told."""

    alert = models.ForeignKey(Alert, models.CASCADE, db_constraint=False)
    subject = models.CharField(max_length=32)
    episode = models.CharField(max_length=40)
    reached = models.TextField(default="", db_default="")  # as a notice's; empty if all have it
