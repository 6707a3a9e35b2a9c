"""An account's email address: it has one, and at times a new one that waits to be verified."""

import logging

from allauth.account.models import EmailAddress
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest

from topkcrawl.portal import throttle
from topkcrawl.portal.visitors import Visitor
from topkcrawl.store.database import exclusively, one_line

logger = logging.getLogger(__name__)

LINKS_FOR_AN_ACCOUNT = 5
LINKS_FROM_ONE_PLACE = 20
# smtplib's errors are OSErrors. Django raises ValueError for an address that it cannot encode.
MAIL_ERRORS = (OSError, ValueError)


def current(user: User) -> EmailAddress | None:
    """An account from before allauth gets its row here."""
    if user.email and not EmailAddress.objects.get_primary(user):
        with exclusively("email"):
            EmailAddress.objects.update_or_create(
                user=user, email=user.email.lower(), defaults={"primary": True}
            )
    return EmailAddress.objects.get_primary(user)


def waiting(user: User) -> EmailAddress | None:
    return EmailAddress.objects.filter(user=user, primary=False).first()


def cancel_change(user: User) -> None:
    EmailAddress.objects.filter(user=user, primary=False).delete()


def change(user: User, email: str) -> EmailAddress:
    """A verified address stays in use until the new one is verified. Any other goes at once."""
    with exclusively("email"):
        rows = EmailAddress.objects.filter(user=user)
        rows.filter(verified=False).exclude(email=email).delete()
        address, _ = EmailAddress.objects.get_or_create(user=user, email=email)
        if not rows.filter(verified=True).exists():
            address.set_as_primary()
    return address


def send_link(request: HttpRequest, address: EmailAddress) -> None:
    """Tells the user whether it went."""
    limits = {
        f"verify {address.user_id}": LINKS_FOR_AN_ACCOUNT,
        f"verify from {Visitor.of(request).address}": LINKS_FROM_ONE_PLACE,
    }
    if not throttle.admits(limits):
        messages.error(request, f"No link was sent to {address}. {throttle.TOO_MANY}")
        return
    try:
        address.send_confirmation(request)
    except MAIL_ERRORS as error:
        note_failure(error)
        messages.error(
            request,
            f"We could not send mail to {address} just now. "
            "To verify it, send the link again later from your account page.",
        )
        return
    if settings.TOPK.smtp_url:
        messages.success(request, f"To verify {address}, open the link that we have sent to it.")
    else:
        messages.info(
            request, f"This portal sends no mail. Its operator has the link for {address}."
        )


def note_failure(error: Exception) -> None:
    logger.warning("Mail could not be sent: %s", one_line(error))
