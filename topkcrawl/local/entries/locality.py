"""A client's time zone and country, by which its dates, times and phone numbers are read."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, tzinfo


@dataclass(frozen=True)
class Locality:
    zone: tzinfo | None = None  # unknown: a time stays in the zone that it states
    country: str | None = None  # ISO 3166

    def today(self, fetched_at: str | None = None) -> date:
        now = datetime.fromisoformat(fetched_at) if fetched_at else datetime.now(UTC)
        return now.astimezone(self.zone or UTC).date()


ANYWHERE = Locality()
