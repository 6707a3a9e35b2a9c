"""Sends a digest to an Apprise URL, and keeps that URL's secrets out of errors and logs."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from threading import Event, Lock, Thread
from time import monotonic
from urllib.parse import unquote

from apprise import Apprise, AppriseAsset, NotifyBase, NotifyFormat
from apprise.conversion import convert_between

from topkcrawl.alerts.digest import Digest
from topkcrawl.alerts.guard import public_connections_only
from topkcrawl.alerts.mail import apprise_url, is_email_address
from topkcrawl.errors import BadInput, cause
from topkcrawl.messages import MASK, printable
from topkcrawl.urls import masked_target

MAX_BODY_CHARS = 20_000
TITLE_MARKUP_CHARS = 20  # some services put the title into the body
# Apprise waits 4 seconds, so a slower webhook would get the same digest in every round.
READ_SECONDS = 20
SEND_SECONDS = 45
MAIL_SCHEMES = ("mailto://", "mailtos://")
URL_PUNCTUATION = re.compile(r"[\s:/@?&=#,;]+")

_complaints: ContextVar[list[str] | None] = ContextVar("complaints", default=None)
_loading = Lock()  # Apprise imports its plugins on first use


class Sending:
    """Sends in a thread that no program waits for, so that a silent service holds up nothing."""

    def __init__(self, target: str, digest: Digest, *, is_guarded: bool = False) -> None:
        # The server for plain addresses is the administrator's choice, and may well be private.
        self._is_guarded = is_guarded and not is_email_address(target)
        self.error = "no answer in time"  # empty once it is delivered
        self._ended = Event()
        self._deadline = monotonic() + SEND_SECONDS
        Thread(target=self._send, args=(target, digest), name="alert", daemon=True).start()

    @property
    def is_over(self) -> bool:
        return self._ended.is_set() or monotonic() > self._deadline

    def wait(self, seconds: float = SEND_SECONDS) -> None:
        self._ended.wait(min(seconds, self._deadline - monotonic()))

    def _send(self, target: str, digest: Digest) -> None:
        refused: list[str] = []
        with _collected_complaints() as complaints:
            try:
                target = apprise_url(target)
                with public_connections_only(refused) if self._is_guarded else nullcontext():
                    is_delivered = _notify(target, digest)
            except Exception as error:  # of any of Apprise's plugins
                is_delivered = False
                complaints.append(cause(error))
        why = _without_secrets(complaints[-1], target) if complaints else "the service refused it"
        self.error = "" if is_delivered else next(iter(refused), why)
        self._ended.set()


def checked_target(target: str) -> str:
    target = target.strip()
    url = apprise_url(target)
    with _collected_complaints() as complaints:
        try:
            if target.isprintable():
                _service(url)
                return target
        except Exception as error:
            complaints.append(cause(error))
    why = f" ({_without_secrets(complaints[0], url)})" if complaints else ""
    raise BadInput(
        f"{masked_target(target)} is no valid Apprise URL{why}; "
        "one looks like mailtos://USER:PASS@example.com or jsons://example.com/hook"
    )


def _service(target: str) -> NotifyBase:
    asset = AppriseAsset(app_id="topkcrawl", app_desc="topkcrawl")
    with _loading:
        service = Apprise.instantiate(target, asset, suppress_exceptions=False)
    if not service:
        raise ValueError("Apprise cannot read it")
    return service


def _notify(target: str, digest: Digest) -> bool:
    service = _service(target)
    if "rto=" not in target:
        service.socket_read_timeout = READ_SECONDS
    room = min(service.body_maxlen, MAX_BODY_CHARS) - len(digest.title) - TITLE_MARKUP_CHARS
    sent_as = service.resolve_format(NotifyFormat.TEXT)
    body = digest.body(
        lambda text: len(convert_between(NotifyFormat.TEXT, sent_as, text)) <= room,
        is_for_chat=not target.lower().startswith(MAIL_SCHEMES),
    )
    return bool(service.notify(body=body, title=digest.title, body_format=NotifyFormat.TEXT))


def _without_secrets(message: str, target: str) -> str:
    """Services quote a refused token, whole or by itself, and no rule tells a token from a word."""
    shown = masked_target(target)
    message = message.replace(target, shown)
    parts = {*URL_PUNCTUATION.split(f"{target} {unquote(target)}")}
    for part in sorted(parts - {"", *URL_PUNCTUATION.split(shown)}, key=len, reverse=True):
        message = re.sub(rf"(?<![^\W_]){re.escape(part)}(?![^\W_])", MASK, message, flags=re.I)
    return printable(message).removesuffix(".")


@contextmanager
def _collected_complaints() -> Iterator[list[str]]:
    """Apprise says why it failed only in its log."""
    complaints: list[str] = []
    token = _complaints.set(complaints)
    try:
        yield complaints
    finally:
        _complaints.reset(token)


def _divert(record: logging.LogRecord) -> bool:
    if (complaints := _complaints.get()) is not None and record.levelno >= logging.WARNING:
        complaints.append(record.getMessage())
    return complaints is None


for _name in ("apprise", "urllib3.connection", "urllib3.connectionpool"):
    logging.getLogger(_name).addFilter(_divert)
