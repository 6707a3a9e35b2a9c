"""Mails the digests that are due. Any number of processes may do so at once."""

import logging
from contextlib import suppress
from datetime import timedelta
from smtplib import SMTPDataError, SMTPNotSupportedError, SMTPRecipientsRefused
from threading import Event
from typing import Any

from django.core.mail import EmailMessage, get_connection
from django.db import Error
from django.utils import timezone

from topkcrawl.errors import cause
from topkcrawl.portal.accounts.addresses import verified_address
from topkcrawl.portal.following.digest import compose, last_changes, next_morning, zone_of
from topkcrawl.portal.models import Member
from topkcrawl.store.lease import Lease

logger = logging.getLogger(__name__)

# Other processes keep off a digest that one has taken. If it fails, it is tried again after this.
LEASE = Lease("digest_due_at", timedelta(minutes=10))
PERMANENT = 500  # SMTP's codes from here on


class ServerDown(Exception):
    """No mail can be sent now, to anyone."""


class DigestSender:
    """Sends digests whose links start with `root`, until `is_ending` is set."""

    def __init__(self, root: str, is_ending: Event) -> None:
        self.root, self.is_ending = root, is_ending
        self.unrecorded: dict[int, dict[str, Any]] = {}  # by member, should the store fail
        self.outage = ""

    def send_due(self) -> None:
        self._record()
        wanting = Member.objects.filter(wants_digest=True, user__is_active=True)
        due = LEASE.free(wanting.exclude(digest_due_at=None))
        for member in due.select_related("user").order_by("digest_due_at", "pk"):
            if self.is_ending.is_set():
                return
            if not LEASE.take(wanting.filter(pk=member.pk, digest_due_at=member.digest_due_at)):
                continue
            try:
                told = self._send_digest(member)
            except ServerDown as error:
                Member.objects.filter(pk=member.pk).update(digest_due_at=member.digest_due_at)
                if self.outage != str(error):  # once, and not in every round
                    logger.warning("The digests wait for the mail server: %s", error)
                self.outage = str(error)
                return
            except Error:
                raise
            except Exception as error:  # the others must go on
                logger.warning("The digest for %s was not sent: %s", member.user, cause(error))
                if not _will_fail_again(error):
                    continue
                told = {}
            morning = next_morning(zone_of(member), timezone.now())
            self.unrecorded[member.pk] = {"digest_due_at": morning, **told}
            self._record()

    def _send_digest(self, member: Member) -> dict[str, int]:
        """Mails the news, unless there is no address, and returns the last changes covered."""
        if not (address := verified_address(pk=member.user.pk)):
            return {}
        if mail := compose(member, until := last_changes(), self.root):
            mail.to = [address]
            _send(mail)
            self.outage = ""
        return until

    def _record(self) -> None:
        for member_id, fields in list(self.unrecorded.items()):
            Member.objects.filter(pk=member_id).update(**fields)
            del self.unrecorded[member_id]


def _send(mail: EmailMessage) -> None:
    server = get_connection()
    try:
        try:
            server.open()
        except OSError as error:
            raise ServerDown(cause(error)) from None
        server.send_messages([mail])
    finally:
        with suppress(OSError):  # a mail that was accepted is sent, however the talk ends
            server.close()


def _will_fail_again(error: Exception) -> bool:
    if isinstance(error, SMTPRecipientsRefused):
        return all(code >= PERMANENT for code, _ in error.recipients.values())
    if isinstance(error, SMTPDataError):
        return error.smtp_code >= PERMANENT
    return isinstance(error, ValueError | SMTPNotSupportedError)  # an address that SMTP cannot hold
