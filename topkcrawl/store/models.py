"""The store's tables."""

import json
from enum import IntFlag, auto
from functools import cached_property
from typing import ClassVar

from django.db import models

from topkcrawl.records import Json, RankedList
from topkcrawl.urls import list_id


class KeptPages(models.Model):
    """The pages that a list was last read from. They may be private, and are never shown."""

    id = models.CharField(primary_key=True, max_length=32)  # a hash, so lists may share a row
    body = models.BinaryField()  # see provenance.pack_pages
    # Set where the body is a SavedResponse's, from a release that kept no pages.
    headers = models.JSONField(null=True)


class Hidden(IntFlag):
    """The reasons for which a list may be hidden. See hiding.py."""

    BY_OPERATOR = auto()
    WITH_SITE = auto()
    WITH_CLIENT = auto()  # which is paused, or awaits approval


class HiddenSite(models.Model):
    site = models.CharField(primary_key=True, max_length=255)


class ShownLists(models.Manager["StoredList"]):
    def get_queryset(self) -> models.QuerySet["StoredList"]:
        return super().get_queryset().filter(is_ruled_out=False, hidden_for=0)


class StoredList(models.Model):
    """One list, under however many addresses, as it was last read well."""

    url = models.TextField()
    site = models.CharField(max_length=255)
    title = models.TextField()
    # A hash of the title and names, by which the list is known again under another address.
    fingerprint = models.CharField(max_length=32)
    current = models.OneToOneField("Version", models.SET_NULL, null=True, related_name="+")
    confirmed_at = models.DateTimeField()
    stale_since = models.DateTimeField(null=True)
    stale_reason = models.TextField(default="")
    # Since when the page has shown something that may be a wall in place of the list.
    doubted_since = models.DateTimeField(null=True)
    shuffles = models.SmallIntegerField(default=0)  # see order.count_shuffles
    pages = models.ForeignKey(KeptPages, models.SET_NULL, null=True, related_name="lists")
    found_by = models.CharField(max_length=16, default="")  # a hash of that crawl's start pages
    is_ruled_out = models.BooleanField(default=False)  # withdrawn, until it is read again
    hidden_for = models.SmallIntegerField(default=0, db_default=0)  # a sum of Hidden's reasons
    objects: ClassVar = ShownLists()
    with_unseen: ClassVar["models.Manager[StoredList]"] = models.Manager()
    current_id: int | None
    pages_id: str | None
    topic: "ListTopic"
    versions: "models.Manager[Version]"
    addresses: "models.Manager[Address]"

    class Meta:
        indexes: ClassVar = [models.Index(fields=["fingerprint"])]

    @property
    def record(self) -> RankedList:
        assert self.current
        record: RankedList = self.current.parsed()
        return record

    @property
    def length(self) -> int:
        """How many items it has, at less cost than by its `record`."""
        assert self.current
        return len(json.loads(self.current.record)["items"])

    @cached_property
    def reference(self) -> Json:
        """How JSON refers to it: by the store's `list_id`, and by the `id` that exports use."""
        record = self.record
        own = {"id": record.id, "title": self.title, "section": record.section, "url": self.url}
        return {"list_id": self.pk} | own

    def serialised(self, record: RankedList) -> str:
        """The record as JSON, under the list's own address, whichever one it was read at."""
        page = list_id(self.url)
        id_ = self.addresses.filter(page=page).values_list("id", flat=True).first() or record.id
        own = record.replace(url=self.url, id=id_, main=id_ == page)
        return json.dumps(own.to_dict(), ensure_ascii=False)


class Address(models.Model):
    """A URL at which a list was read."""

    id = models.CharField(primary_key=True, max_length=16)  # the record's id
    page = models.CharField(max_length=16, db_index=True, default="")  # its main list's id
    list = models.ForeignKey(StoredList, models.CASCADE, related_name="addresses")
    url = models.TextField()
    host = models.CharField(max_length=255, db_index=True)
    # What this address last showed. A copy that lags behind must not undo a change.
    digest = models.CharField(max_length=32)
    confirmed_at = models.DateTimeField()
    extractor = models.CharField(max_length=64, default="")  # that gave the digest


class Version(models.Model):
    """A list as it stood from one change to the next."""

    list = models.ForeignKey(StoredList, models.CASCADE, related_name="versions")
    at = models.DateTimeField()
    digest = models.CharField(max_length=32)
    # JSON as text, since PostgreSQL's jsonb would reorder the attributes.
    record = models.TextField()
    title = models.TextField(default="")
    section = models.TextField(null=True)
    extractor = models.CharField(max_length=64, default="")  # see provenance.extractor_id
    # Another extractor read the version before, whose pages could not be read again.
    read_differently = models.BooleanField(default=False)
    # Another extractor read the version before, and most of its names are not this one's.
    starts_anew = models.BooleanField(default=False)
    # Where it was held in doubt: when it was believed. `at` is when it was first seen.
    accepted_at = models.DateTimeField(null=True, db_index=True)
    changes: "models.Manager[Change]"
    list_id: int

    def parsed(self) -> RankedList:
        return RankedList.from_dict(json.loads(self.record))


class HeldRecord(models.Model):
    """What a page has shown while the store doubts it. It becomes a version if that lasts."""

    list = models.ForeignKey(StoredList, models.CASCADE, related_name="held")
    extractor = models.CharField(max_length=64)
    record = models.TextField()

    def parsed(self) -> RankedList:
        return RankedList.from_dict(json.loads(self.record))


class Change(models.Model):
    list = models.ForeignKey(StoredList, models.CASCADE, related_name="changes")
    # The version that brought the change.
    version = models.ForeignKey(Version, models.CASCADE, related_name="changes")
    at = models.DateTimeField(db_index=True)
    kind = models.CharField(max_length=8)
    name = models.TextField()
    attribute = models.TextField(null=True)
    old = models.JSONField(null=True)
    new = models.JSONField(null=True)
    old_stated_rank = models.BigIntegerField(null=True)
    new_stated_rank = models.BigIntegerField(null=True)
    # Which item it is, where the list has had several of that name.
    mention = models.ForeignKey(
        "Mention",
        models.DO_NOTHING,
        null=True,
        db_constraint=False,
        db_index=False,
        related_name="+",
    )
    mention_id: int | None
    list_id: int
    version_id: int


class KnownName(models.Model):
    """A name as the lists on one subject use it. Rows are never deleted, so that ids last."""

    digest = models.CharField(max_length=16, unique=True)
    issued = models.CharField(max_length=16, unique=True)  # the entity id that it began with
    entity = models.CharField(max_length=16, db_index=True)
    spelling = models.CharField(max_length=16)
    # Equal for names that a page has shown to be one, by a rename or a link. Else empty.
    proof = models.CharField(max_length=16, default="", db_default="")
    # These are the fields of entities.clues.Clues.
    text = models.TextField(default="", db_default="")
    concept = models.TextField(default="", db_default="")
    words = models.TextField()
    remark = models.TextField()
    subject = models.TextField()
    kind = models.TextField()
    offer = models.TextField()
    qualifier = models.TextField()
    terms: "models.Manager[NameTerm]"


class NameTerm(models.Model):
    """A key under which a name is found. Names that share one are compared."""

    text = models.CharField(max_length=16)
    name = models.ForeignKey(KnownName, models.CASCADE, related_name="terms", db_index=False)
    is_guess = models.BooleanField()

    class Meta:
        constraints: ClassVar = [models.UniqueConstraint(fields=["text", "name"], name="one_term")]


class Mention(models.Model):
    """A name that a list has or had. It outlasts the versions that showed it."""

    list = models.ForeignKey(StoredList, models.CASCADE, related_name="mentions")
    name = models.TextField()
    spelling = models.CharField(max_length=16, db_index=True)  # see entities.aliases.spelling_of
    trait = models.TextField(default="", db_default="")  # see entities.namesakes
    known = models.ForeignKey(KnownName, models.CASCADE, related_name="mentions")
    left_at = models.DateTimeField(null=True)
    last_rank = models.BigIntegerField(null=True)  # once it has left
    list_id: int
    known_id: int


class ListTopic(models.Model):
    list = models.OneToOneField(StoredList, models.CASCADE, primary_key=True, related_name="topic")
    topic = models.CharField(max_length=16, db_index=True)  # see entities.topics.topic_of


class Rebuild(models.Model):
    """A part of a list's derived data that a migration has marked as due. See rebuild.py."""

    list = models.ForeignKey(StoredList, models.CASCADE, related_name="+")
    part = models.CharField(max_length=16)


class Label(models.Model):
    """A topic or a place under which a list is browsed."""

    list = models.ForeignKey(StoredList, models.CASCADE, related_name="labels")
    facet = models.CharField(max_length=8)  # topic or place
    key = models.CharField(max_length=100)
    name = models.TextField()
    # A list of Pune is found under Asia, but is no reason to offer Asia as a choice.
    is_offered = models.BooleanField()

    class Meta:
        indexes: ClassVar = [models.Index(fields=["facet", "key"], name="store_label_key")]


class SavedResponse(models.Model):
    """A page's last body, to be read again when its site answers 304 Not Modified."""

    id = models.CharField(primary_key=True, max_length=16)
    headers = models.JSONField()
    body = models.BinaryField()  # zlib
    used_at = models.DateTimeField()
