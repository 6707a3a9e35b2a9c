"""Sends the mails whose failure must not change a page's answer."""

import logging
from concurrent.futures import ThreadPoolExecutor

from django.core.mail import EmailMessage, get_connection

from topkcrawl.store.database import one_line

logger = logging.getLogger(__name__)

# smtplib's errors are OSErrors. Django raises ValueError for an address that it cannot encode.
MAIL_ERRORS = (OSError, ValueError)

_sender = ThreadPoolExecutor(2, thread_name_prefix="mail")  # a portal that stops waits for it


def send_or_log(mail: EmailMessage) -> None:
    try:
        mail.send()
    except MAIL_ERRORS as error:
        note_failure(error)


def send_in_background(mail: EmailMessage) -> None:
    _sender.submit(send_or_log, mail)


def server_answers() -> bool:
    """Whether the mail server takes a connection and our login. It is told no address."""
    try:
        with get_connection():
            return True
    except MAIL_ERRORS as error:
        note_failure(error)
        return False


def note_failure(error: Exception) -> None:
    logger.warning("Mail could not be sent: %s", one_line(error))
