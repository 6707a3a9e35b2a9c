"""Lets one process at a time work on a row, without a transaction that stays open."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any, TypeVar

from django.db.models import Model, Q, QuerySet
from django.db.models.expressions import Combinable
from django.db.models.functions import Now

Row = TypeVar("Row", bound=Model)


@dataclass(frozen=True)
class Lease:
    """A row is held until the time in its `field`, so a process that dies blocks it only briefly.

    Times come from the database's clock, the one that all machines share. The methods that write
    also set any further `fields`, in the same statement, and return whether a row was found.
    """

    field: str
    duration: timedelta

    def end(self) -> Combinable:
        """When a lease that begins now runs out."""
        return Now() + self.duration

    def free(self, rows: QuerySet[Row]) -> QuerySet[Row]:
        """The rows that were never taken, were released, or whose lease has run out."""
        return rows.filter(Q((self.field, None)) | Q((f"{self.field}__lt", Now())))

    def held(self, rows: QuerySet[Row]) -> QuerySet[Row]:
        return rows.filter(Q((f"{self.field}__gte", Now())))

    def take(self, rows: QuerySet[Row], **fields: Any) -> bool:
        """Takes the free rows. Of several processes that try at once, one succeeds."""
        return self.renew(self.free(rows), **fields)

    def renew(self, rows: QuerySet[Row], **fields: Any) -> bool:
        return bool(rows.update(**{self.field: self.end()}, **fields))

    def release(self, rows: QuerySet[Row], **fields: Any) -> bool:
        return bool(rows.update(**{self.field: None}, **fields))
