"""Reads the Retry-After header."""

from datetime import UTC, datetime
from email.utils import parsedate_to_datetime


def seconds_to_wait(retry_after: str, date: str = "") -> float:
    """The seconds that a Retry-After header asks for, or 0 if it cannot be read.

    `date` is the response's Date header, since the site's clock may differ from ours.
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
