"""A mall whose polls are saved without a bot."""

from datetime import UTC, date, datetime, timedelta

from topkcrawl.config import Config
from topkcrawl.local.clients.results import PageResult
from topkcrawl.local.entries import FoundEntry

HOME = "https://example.com/"
OFFERS = HOME + "offers/"
SALE = FoundEntry("offer", "Half price on winter coats", OFFERS + "coats", "At Dune Outdoor")
TEA = FoundEntry("offer", "Free tea with every cake", None, "All week long at the Copper Kettle")
YOGA = FoundEntry("event", "Yoga on the roof", HOME + "yoga", date=date(2030, 3, 2))


class Mall:
    """Saves what a bot might have read, a minute later each time."""

    def __init__(self, client):
        self.client, self.now = client, datetime(2030, 3, 1, 6, tzinfo=UTC)

    def save(self, *results, hours=1 / 60):
        from topkcrawl.local.clients.saving import save_poll

        self.now += timedelta(hours=hours)
        outcome = save_poll(self.client, results, Config(), self.now)
        self.client.refresh_from_db()
        return outcome.new, outcome.edited, outcome.retired, outcome.revived

    def shows(self, *entries, **when):
        return self.save(PageResult(HOME, entries=list(entries)), **when)

    def rows(self):
        return list(self.client.entries.order_by("pk").values())

    def live(self):
        return {row["title"]: row["id"] for row in self.rows() if not row["retired_at"]}

    def wait(self):
        return (self.client.next_poll_at - self.now).total_seconds()
