"""Works out how long a client's sites have asked us to wait, by Retry-After."""

from datetime import UTC, datetime

from topkcrawl.local.clients.models import Client


def waiting_until(client: Client, now: datetime | None = None) -> datetime | None:
    """The end of the longest wait that is not over."""
    ends = _ends(client, now)
    return max(ends) if ends else None


def closed_until(client: Client, now: datetime | None = None) -> datetime | None:
    """When the first of its URLs may be asked for again, if none may now."""
    ends = _ends(client, now)
    return min(ends) if len(ends) == len(client.urls) else None


def _ends(client: Client, now: datetime | None) -> list[datetime]:
    ends = (datetime.fromtimestamp(client.waits.get(url, 0), UTC) for url in client.urls)
    return [end for end in ends if end > (now or datetime.now(UTC))]
