"""Sends a digest to a service or a webhook, and keeps its secrets out of errors and logs."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass, field
from hashlib import blake2b
from threading import Event, Lock, Thread
from time import monotonic
from urllib.parse import unquote

from apprise import Apprise, AppriseAsset, NotifyBase, NotifyFormat
from apprise.plugins import url_to_dict
from apprise.plugins.email import NotifyEmail

from topkcrawl.alerts import webhook
from topkcrawl.alerts.digest import Digest
from topkcrawl.alerts.guard import public_connections_only
from topkcrawl.alerts.limits import MAX_BODY_SIZE, fitted
from topkcrawl.alerts.mail import apprise_url, is_email_address, set_recipients
from topkcrawl.errors import BadInput, cause
from topkcrawl.messages import MASK, printable
from topkcrawl.records import Json
from topkcrawl.urls import masked_target, web_url

# Apprise waits 4 seconds, so a slower webhook would get the same digest in every round.
READ_SECONDS = 20
SEND_SECONDS = 45
DROPPED_RECIPIENT = re.compile(r"(?:dropp|ignor)\w+ invalid", re.IGNORECASE)
REDIRECT_STATUS = re.compile(r"\berror=30\d\b")
URL_PUNCTUATION = re.compile(r"[\s:/@?&=#,;]+")

_warnings: ContextVar[list[str] | None] = ContextVar("warnings", default=None)
_loading = Lock()  # Apprise imports its plugins on first use


@dataclass
class Parcel:
    """A digest, and the recipients that have it. Sending it adds to them."""

    digest: Digest
    reached: set[str] = field(default_factory=set)  # hashes
    fields: Json = field(default_factory=dict)  # for a webhook
    error: str = "no answer in time"  # empty once all recipients have it


class Sending:
    """Sends in a thread that no program waits for, so that a silent service holds up nothing."""

    def __init__(
        self, target: str, *parcels: Parcel, is_guarded: bool = False, secret: str = ""
    ) -> None:
        self._target, self._parcels, self._secret = target, parcels, secret
        # The server for plain addresses is the administrator's choice, and may well be private.
        self._is_guarded = is_guarded and not is_email_address(target)
        self._ended = Event()
        self._deadline = monotonic() + SEND_SECONDS
        Thread(target=self._send_all, name="alert", daemon=True).start()

    @property
    def error(self) -> str:
        return next((parcel.error for parcel in self._parcels if parcel.error), "")

    @property
    def is_over(self) -> bool:
        return self._ended.is_set() or monotonic() > self._deadline

    def wait(self, seconds: float = SEND_SECONDS) -> None:
        self._ended.wait(min(seconds, self._deadline - monotonic()))

    def _send_all(self) -> None:
        # New news goes first, so that a silent recipient of older news cannot hold it up.
        for parcel in sorted(self._parcels, key=lambda parcel: len(parcel.reached)):
            if not self.is_over:
                parcel.error = self._send(parcel)
        self._ended.set()

    def _send(self, parcel: Parcel) -> str:
        """Returns why it was not delivered, or an empty string."""
        url, refused = self._target, list[str]()
        with _collected_warnings() as warnings:
            try:
                url = apprise_url(self._target)
                with public_connections_only(refused) if self._is_guarded else nullcontext():
                    if self._secret:
                        warnings.append(_post(url, self._secret, parcel))
                        if not warnings[-1]:
                            return ""
                    elif _notify(self._target, parcel):
                        return ""
            except Exception as error:  # of any of Apprise's plugins
                warnings.append(cause(error))
        why = _without_secrets(warnings[-1], url) if warnings else "the service refused it"
        if REDIRECT_STATUS.search(why):
            why += "; that is a redirect, so give the address to which it leads"
        return next(iter(refused), why)


def is_webhook(target: str) -> bool:
    """Whether it is a web address, and none that Apprise knows as a service's, such as Slack's."""
    if not (target.lower().startswith(("http://", "https://")) and web_url(target)):
        return False
    with _collected_warnings(), _loading:
        return not url_to_dict(target)


def checked_target(target: str) -> str:
    """The target, if it is a webhook or Apprise can use all of it. Raises BadInput."""
    target = target.strip()
    if target.isprintable() and is_webhook(target):
        return target
    url = apprise_url(target)
    with _collected_warnings() as warnings:
        try:
            if target.isprintable():
                service_for(target)
                if not any(map(DROPPED_RECIPIENT.search, warnings)):
                    return target
        except Exception as error:
            warnings.append(cause(error))
    why = f" ({_without_secrets(warnings[0], url)})" if warnings else ""
    raise BadInput(
        f"{masked_target(target)} is no valid Apprise URL{why}; "
        "one looks like mailtos://USER:PASS@example.com or https://example.com/hook"
    )


def service_for(target: str) -> NotifyBase:
    # After a redirect the message is gone, and any page that answers would count as delivery.
    asset = AppriseAsset(app_id="topkcrawl", app_desc="topkcrawl", http_redirects=False)
    with _loading:
        service = Apprise.instantiate(apprise_url(target), asset, suppress_exceptions=False)
    if not service:
        raise ValueError("Apprise cannot read it")
    if "rto=" not in target:
        service.socket_read_timeout = READ_SECONDS
    if isinstance(service, NotifyEmail):
        set_recipients(service, target)
    return service


def _notify(target: str, parcel: Parcel) -> bool:
    service = service_for(target)
    _track_recipients(service, target, parcel.reached)
    title, body = fitted(parcel.digest, service, is_for_chat=not isinstance(service, NotifyEmail))
    return bool(service.notify(body=body, title=title, body_format=NotifyFormat.TEXT))


def _post(url: str, secret: str, parcel: Parcel) -> str:
    text = parcel.digest.body(lambda body: len(body) <= MAX_BODY_SIZE, is_for_chat=True)
    news = parcel.fields | {"title": parcel.digest.title, "text": text}
    return webhook.post(url, secret, news, READ_SECONDS)


def _track_recipients(service: NotifyBase, target: str, reached: set[str]) -> None:
    """Has the service skip the recipients in `reached`, and add to them. Apprise forgets them."""
    earlier = frozenset(reached)

    def hashed(recipient: object) -> str:
        return blake2b(ascii((target, recipient)).encode(), digest_size=8).hexdigest()

    vars(service).update(
        is_delivered=lambda key, per_message=False: hashed(key) in earlier,
        mark_delivered=lambda key, per_message=False: reached.add(hashed(key)),
    )


def _without_secrets(message: str, target: str) -> str:
    """Masks each hidden part of the target in the message, since services quote refused tokens."""
    shown = masked_target(target)
    message = message.replace(target, shown)
    parts = {*URL_PUNCTUATION.split(f"{target} {unquote(target)}")}
    for part in sorted(parts - {"", *URL_PUNCTUATION.split(shown)}, key=len, reverse=True):
        message = re.sub(rf"(?<![^\W_]){re.escape(part)}(?![^\W_])", MASK, message, flags=re.I)
    return printable(message).removesuffix(".")


@contextmanager
def _collected_warnings() -> Iterator[list[str]]:
    """Collects Apprise's warnings, since it says why it failed only in its log."""
    warnings: list[str] = []
    token = _warnings.set(warnings)
    try:
        yield warnings
    finally:
        _warnings.reset(token)


def _divert(record: logging.LogRecord) -> bool:
    if (warnings := _warnings.get()) is not None and record.levelno >= logging.WARNING:
        warnings.append(record.getMessage())
    return warnings is None


for _name in ("apprise", "urllib3.connection", "urllib3.connectionpool"):
    logging.getLogger(_name).addFilter(_divert)
