"""An account's email address, and the new one that may be waiting to be verified."""

from allauth.account.adapter import get_adapter
from allauth.account.models import EmailAddress
from allauth.core import ratelimit
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest

from topkcrawl.portal.accounts.mail import try_sending
from topkcrawl.portal.responses import TOO_MANY
from topkcrawl.store.database import exclusively


def current(user: User) -> EmailAddress | None:
    return EmailAddress.objects.get_primary(user)


def waiting(user: User) -> EmailAddress | None:
    return EmailAddress.objects.filter(user=user, primary=False).first()


def verified_address(**user: object) -> str | None:
    """The verified address of the account that the keywords select, as in `User.objects.filter`."""
    found = EmailAddress.objects.filter(user__in=User.objects.filter(**user), primary=True)
    address: str | None = found.filter(verified=True).values_list("email", flat=True).first()
    return address


def cancel_change(user: User) -> None:
    EmailAddress.objects.filter(user=user, primary=False).delete()


def change(user: User, email: str) -> EmailAddress:
    """Gives the account a new address. A verified one stays in use until the new one is too."""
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
    """Mails the link that verifies an address, and tells the user whether it went."""
    if not ratelimit.consume(request, action="confirm_email", key=str(address.user_id)):
        messages.error(request, f"No link was sent to {address}. {TOO_MANY}")
    elif not try_sending(lambda: address.send_confirmation(request)):
        remedy = "To verify it, send the link again later from your account page."
        messages.error(request, f"We could not send mail to {address} just now. {remedy}")
    elif settings.TOPK.smtp_url:
        messages.success(request, f"To verify {address}, open the link that we have sent to it.")
    else:
        remedy = f"Its operator has the link for {address}."
        messages.info(request, f"This portal sends no mail. {remedy}")
