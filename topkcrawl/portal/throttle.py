"""Limits how often a password, a sign-up or a mail may be tried, counting in the shared store."""

import hashlib
from datetime import timedelta
from http import HTTPStatus

from django.core.exceptions import ValidationError
from django.forms import BaseForm
from django.utils import timezone

from topkcrawl.portal.models import Attempt

WINDOW = timedelta(minutes=15)
TOO_MANY = "Too many attempts. Try again in 15 minutes."
REFUSED = "throttled"


def admits(limits: dict[str, int]) -> bool:
    """Counts one attempt under each key first, so that parallel guesses count each other."""
    now = timezone.now()
    Attempt.objects.filter(at__lt=now - WINDOW).delete()
    made = [Attempt.objects.create(key=_hashed(key), at=now).pk for key in limits]
    if all(Attempt.objects.filter(key=_hashed(k)).count() <= most for k, most in limits.items()):
        return True
    Attempt.objects.filter(pk__in=made).delete()
    return False


def require(limits: dict[str, int], message: str = TOO_MANY) -> None:
    """As `admits`, but a refusal is a form's error, so that what was typed stays."""
    if not admits(limits):
        raise ValidationError(message, REFUSED)


def status_of(form: BaseForm) -> HTTPStatus:
    is_refused = any(form.has_error(field, REFUSED) for field in form.errors)
    return HTTPStatus.TOO_MANY_REQUESTS if is_refused else HTTPStatus.OK


def reset(limits: dict[str, int]) -> None:
    """The attempt succeeded, so it no longer counts."""
    for key in limits:
        if latest := Attempt.objects.filter(key=_hashed(key)).last():
            latest.delete()


def _hashed(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()
