"""Sends mail in such a way that a failure is logged, and does not break the page."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from django.core.mail import get_connection

from topkcrawl.store.database import one_line

logger = logging.getLogger(__name__)
background = ThreadPoolExecutor(2, thread_name_prefix="mail")  # a portal that stops waits for it


def try_sending(send: Callable[[], object]) -> bool:
    """Calls `send`, and returns whether it succeeded."""
    try:
        send()
    except (OSError, ValueError) as error:  # smtplib's, or an address that cannot be encoded
        logger.warning("Mail could not be sent: %s", one_line(error))
        return False
    return True


def server_answers() -> bool:
    """Whether the mail server takes a connection and our login. It is told no address."""
    server = get_connection()
    is_open = try_sending(server.open)
    return try_sending(server.close) and is_open
