"""The tables of clients, their pages, their entries, those entries' changes, and their lists."""

from typing import ClassVar

from django.db import models

from topkcrawl.store.models import StoredList

MAX_MISSES = 3  # after which a list counts as one that its client's site no longer has


class Client(models.Model):
    name = models.TextField()
    name_key = models.CharField(max_length=32)  # within an area, names differ by more than case
    kind = models.CharField(max_length=16)
    area = models.IntegerField(db_index=True)  # a GeoNames id
    area_name = models.TextField()
    timezone = models.TextField()  # the area's, in which a day ends
    urls = models.JSONField()
    trusted = models.BooleanField(default=False)  # its own URLs may be private
    approved = models.BooleanField(default=False)
    paused = models.BooleanField(default=False)
    rejection = models.TextField(null=True)  # the operator's reason, until the owner sends it again
    pause_reason = models.TextField(default="")
    decided_at = models.DateTimeField(null=True)  # when the operator last changed any of the above
    last_approved = models.JSONField(null=True)  # its URLs and area, while an edit of them waits
    added_at = models.DateTimeField()
    mends = models.JSONField(default=dict)  # by page: the example titles, and their pattern
    examples = models.JSONField(default=dict)  # for the next poll to learn from; see mending.py
    pruned_before = models.DateTimeField(null=True)

    interval = models.FloatField(default=0)  # seconds
    next_poll_at = models.DateTimeField(db_index=True)
    poll_requested = models.BooleanField(default=False)
    # The poll under way. Its lease is by the database's clock, the one that all machines share.
    holder = models.CharField(max_length=32, default="")
    held_until = models.DateTimeField(null=True)

    polled_at = models.DateTimeField(null=True)
    changed_at = models.DateTimeField(null=True)  # when an entry last came, changed or went
    down_since = models.DateTimeField(null=True)
    problem = models.TextField(default="")  # also set while only some of its pages fail
    is_empty = models.BooleanField(default=False)  # its pages answer, and give nothing
    waits = models.JSONField(default=dict)  # by URL: until when its site asked us to, in Unix time

    class Meta:
        constraints: ClassVar = [
            models.UniqueConstraint(fields=["name_key", "area"], name="one_name_in_an_area")
        ]

    @property
    def is_active(self) -> bool:
        return self.approved and not self.paused


class ClientPage(models.Model):
    """What a page gave when it was last read. A client's entries are those of all its pages."""

    client = models.ForeignKey(Client, models.CASCADE, related_name="pages")
    url = models.TextField()
    reached = models.TextField(default="")  # after any redirect
    entries = models.JSONField(default=list)
    feed_entries = models.JSONField(default=list)  # those that only its feed has
    sections = models.JSONField(default=list)
    read_at = models.DateTimeField(null=True)
    feed_read_at = models.DateTimeField(null=True)
    failing_since = models.DateTimeField(null=True)  # with this problem or another
    empty_since = models.DateTimeField(null=True)
    failures = models.IntegerField(default=0)  # polls in a row
    problem = models.TextField(default="")
    reader_version = models.SmallIntegerField(default=1)  # see pages.READER_VERSION


class Entry(models.Model):
    """A headline, event, shop or the like. Polls write it only when the site changes it."""

    client = models.ForeignKey(Client, models.CASCADE, related_name="entries")
    page = models.ForeignKey(ClientPage, models.SET_NULL, null=True, related_name="+")
    page_id: int | None
    link_key = models.CharField(max_length=16)  # empty unless the link is the entry's alone
    title_key = models.CharField(max_length=32)
    kind = models.CharField(max_length=16)
    title = models.TextField()
    url = models.TextField()  # its page's, where it has no link
    summary = models.TextField(null=True)
    date = models.DateField(null=True)
    ends = models.DateField(null=True)
    image = models.TextField(null=True)
    details = models.JSONField(default=dict)  # by the names in entries.DETAILS
    first_seen = models.DateTimeField()
    changed_at = models.DateTimeField()
    retired_at = models.DateTimeField(null=True)
    hidden = models.BooleanField(default=False)  # by the operator; no poll touches this

    class Meta:
        indexes: ClassVar = [
            # It holds all that the front page filters and sorts by, so no row is read for that.
            models.Index(fields=["client", "retired_at", "kind", "-first_seen", "hidden", "date"]),
            models.Index(fields=["client", "changed_at"]),
            models.Index(fields=["client", "link_key"]),
            models.Index(fields=["client", "title_key"]),
        ]


class EntryChange(models.Model):
    """Records that an entry came, went or returned, or that one of its fields was edited."""

    entry = models.ForeignKey(Entry, models.CASCADE, related_name="changes")
    entry_id: int
    at = models.DateTimeField(db_index=True)  # of the poll that saw it
    kind = models.CharField(max_length=8)  # new, edited, retired or revived
    field = models.CharField(max_length=16, default="")
    old = models.TextField(null=True)
    new = models.TextField(null=True)
    # The page was read for the first time, or in a new way. The site itself may not have changed.
    first_reading = models.BooleanField(default=False)


class CurrentTies(models.Manager["LocalList"]):
    def get_queryset(self) -> models.QuerySet["LocalList"]:
        ties = super().get_queryset().filter(misses__lt=MAX_MISSES)
        return ties.filter(list__is_ruled_out=False, list__hidden_for=0)


class LocalList(models.Model):
    """A top-k list on a client's site. It belongs to that client's area."""

    client = models.ForeignKey(Client, models.CASCADE, related_name="lists")
    list = models.ForeignKey(StoredList, models.CASCADE, related_name="local")
    misses = models.IntegerField(default=0)  # polls in a row in which its page showed no list
    is_pinned = models.BooleanField(default=False)  # linked by hand, so no poll unlinks it
    objects: ClassVar = CurrentTies()
    with_former: ClassVar["models.Manager[LocalList]"] = models.Manager()  # and those out of sight

    class Meta:
        constraints: ClassVar = [
            models.UniqueConstraint(fields=["client", "list"], name="one_tie_to_a_list")
        ]
