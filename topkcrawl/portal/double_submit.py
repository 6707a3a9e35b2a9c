"""Makes a form that is sent twice, as by a double click, act once and answer alike twice."""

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
class Submission:
    """The last form that was sent from one page."""

    content: bytes
    senders: set[bytes]  # only they get the answer, which may log them in
    at: float = field(default_factory=monotonic)
    lock: Lock = field(default_factory=Lock)
    answer: HttpResponseBase | None = None


class DoubleSubmitMiddleware:
    """Replays a form's redirect. It tells pages apart by their CSRF token's random mask."""

    def __init__(self, get_response: View) -> None:
        self.get_response = get_response
        self.sent: dict[str, Submission] = {}
        self.lock = Lock()

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        token = request.POST.get("csrfmiddlewaretoken", "")
        if len(token) != CSRF_TOKEN_LENGTH:
            return self.get_response(request)
        content = _hash([request.path, *request.POST.lists()])
        sent = self._submission(token, content, _sender(request.COOKIES))
        with sent.lock:
            if sent.answer:
                again = HttpResponseRedirect(sent.answer["Location"], headers=sent.answer.headers)
                again.cookies = deepcopy(sent.answer.cookies)
                return again
            answer = self.get_response(request)
            if answer.status_code == HTTPStatus.FOUND:  # a form that was refused has not acted
                sent.answer, sent.at = answer, monotonic()
                # Until the next page shows, the old one sends its form with the new cookies.
                given = {name: cookie.value for name, cookie in answer.cookies.items()}
                sent.senders.add(_sender(request.COOKIES | given))
            return answer

    def _submission(self, token: str, content: bytes, sender: bytes) -> Submission:
        """The earlier submission that this one repeats, or else a new one."""
        with self.lock:
            oldest = monotonic() - REPEAT_SECONDS
            self.sent = {t: s for t, s in self.sent.items() if s.at > oldest or s.lock.locked()}
            last = self.sent.get(token)
            if not last or last.content != content or sender not in last.senders:
                self.sent[token] = Submission(content, {sender})
            return self.sent[token]


def _sender(cookies: dict[str, str]) -> bytes:
    names = (settings.CSRF_COOKIE_NAME, settings.SESSION_COOKIE_NAME)
    return _hash([cookies.get(name, "") for name in names])


def _hash(value: object) -> bytes:
    return sha256(ascii(value).encode()).digest()
