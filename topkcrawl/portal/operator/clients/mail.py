"""Mails an owner what the operator has decided about their site."""

from allauth.account.models import EmailAddress
from django.conf import settings
from django.core.mail import send_mail
from django.http import HttpRequest
from django.urls import reverse

from topkcrawl.local.clients.models import Client
from topkcrawl.portal.accounts.mail import MAIL_ERRORS, note_failure
from topkcrawl.portal.responses import absolute


def address_of_owner(client: Client) -> str | None:
    verified = EmailAddress.objects.filter(verified=True, primary=True)
    own = verified.filter(user__registration__client=client)
    address: str | None = own.values_list("email", flat=True).first()
    return address


def tell_owner(request: HttpRequest, address: str | None, news: str, reason: str = "") -> str:
    """Returns what the operator should know of it, to follow their own message."""
    if not (address and settings.TOPK.smtp_url):
        return ""
    paragraphs = [news, reason and f"The operator's reason: {reason}"]
    paragraphs.append(f"Your sites: {absolute(request, reverse('sites'))}")
    try:
        send_mail(news.removesuffix("."), "\n\n".join(filter(None, paragraphs)), None, [address])
    except MAIL_ERRORS as error:
        note_failure(error)
        return " The mail to its owner could not be sent."
    return " Its owner was told by mail."
