"""Reads the Retry-After header."""

from datetime import UTC, datetime
from email.utils import parsedate_to_datetime


def seconds_to_wait(retry_after: str, date: str = "") -> float:
    """The header holds seconds or a date. One that cannot be read asks for nothing.

    `date` is the reply's own, since the site's clock may differ from ours.
    """
    if retry_after.strip().replace(".", "", 1).isdecimal():
        return float(retry_after)
    if not (until := _moment(retry_after)):
        return 0
    return max(0, (until - (_moment(date) or datetime.now(UTC))).total_seconds())


def _moment(date: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(date)
    except (ValueError, OverflowError):
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC)
