"""Limits how often a login, sign-up or password reset may be tried."""

import hashlib
from datetime import timedelta

from django.utils import timezone

from topkcrawl.portal.models import Attempt

WINDOW = timedelta(minutes=15)
TOO_MANY = "Too many attempts. Try again in 15 minutes."


def admits(limits: dict[str, int]) -> bool:
    """Counts one attempt under each key first, so that parallel guesses count each other."""
    now = timezone.now()
    Attempt.objects.filter(at__lt=now - WINDOW).delete()
    made = [Attempt.objects.create(key=_hashed(key), at=now).pk for key in limits]
    if all(Attempt.objects.filter(key=_hashed(k)).count() <= most for k, most in limits.items()):
        return True
    Attempt.objects.filter(pk__in=made).delete()
    return False


def reset(limits: dict[str, int]) -> None:
    """The attempt succeeded, so it no longer counts."""
    for key in limits:
        if latest := Attempt.objects.filter(key=_hashed(key)).last():
            latest.delete()


def _hashed(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()
