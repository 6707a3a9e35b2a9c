"""A form that is sent twice, as by a double click, acts once and gets the same answer twice."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from hashlib import sha256
from http import HTTPStatus
from threading import Lock
from time import monotonic

from django.conf import settings
from django.http import HttpRequest, HttpResponseRedirect
from django.http.response import HttpResponseBase
from django.middleware.csrf import CSRF_TOKEN_LENGTH

from topkcrawl.portal.responses import View

REPEAT_SECONDS = 5


@dataclass
class Sent:
    """The last form that was sent from one page."""

    content: bytes
    senders: set[bytes]  # only they get the answer, which may log them in
    at: float = field(default_factory=monotonic)
    lock: Lock = field(default_factory=Lock)
    answer: HttpResponseBase | None = None


class ActOnce:
    """Django masks the CSRF token anew for each page, so the token tells the pages apart."""

    def __init__(self, respond: View) -> None:
        self.respond = respond
        self.sent: dict[str, Sent] = {}
        self.lock = Lock()

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        token = request.POST.get("csrfmiddlewaretoken", "")
        if len(token) != CSRF_TOKEN_LENGTH:
            return self.respond(request)
        sent = self._note(token, _content(request), _sender(request.COOKIES))
        with sent.lock:
            if sent.answer:
                return _again(sent.answer)
            answer = self.respond(request)
            if answer.status_code == HTTPStatus.FOUND:  # a form that was refused has not acted
                sent.answer, sent.at = answer, monotonic()
                # Until the next page shows, the old one sends its form with the new cookies.
                given = {name: cookie.value for name, cookie in answer.cookies.items()}
                sent.senders.add(_sender(request.COOKIES | given))
            return answer

    def _note(self, token: str, content: bytes, sender: bytes) -> Sent:
        with self.lock:
            oldest = monotonic() - REPEAT_SECONDS
            self.sent = {t: s for t, s in self.sent.items() if s.at > oldest or s.lock.locked()}
            last = self.sent.get(token)
            if not last or last.content != content or sender not in last.senders:
                self.sent[token] = Sent(content, {sender})
            return self.sent[token]


def _content(request: HttpRequest) -> bytes:
    return sha256(ascii((request.path, [*request.POST.lists()])).encode()).digest()


def _sender(cookies: Mapping[str, str]) -> bytes:
    names = (settings.CSRF_COOKIE_NAME, settings.SESSION_COOKIE_NAME)
    return sha256(ascii([cookies.get(name, "") for name in names]).encode()).digest()


def _again(answer: HttpResponseBase) -> HttpResponseBase:
    again = HttpResponseRedirect(answer["Location"], headers=dict(answer.items()))
    again.cookies = deepcopy(answer.cookies)
    return again
