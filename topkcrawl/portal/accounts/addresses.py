"""An account's email address: it has one, and at times a new one that waits to be verified."""

from allauth.account.adapter import get_adapter
from allauth.account.models import EmailAddress
from allauth.core import ratelimit
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest

from topkcrawl.portal.accounts.mail import MAIL_ERRORS, note_failure
from topkcrawl.portal.responses import TOO_MANY
from topkcrawl.store.database import exclusively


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
    old = user.email
    with exclusively("email"):
        rows = EmailAddress.objects.filter(user=user)
        rows.filter(verified=False).exclude(email=email).delete()
        address, _ = EmailAddress.objects.get_or_create(user=user, email=email)
        if not rows.filter(verified=True).exists():
            address.set_as_primary()
    if address.primary and old and old.lower() != email:
        get_adapter().send_notification_mail("account/email/email_changed", user, email=old)
    return address


def send_link(request: HttpRequest, address: EmailAddress) -> None:
    """Tells the user whether it went."""
    if not ratelimit.consume(request, action="confirm_email", key=str(address.user_id)):
        messages.error(request, f"No link was sent to {address}. {TOO_MANY}")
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
