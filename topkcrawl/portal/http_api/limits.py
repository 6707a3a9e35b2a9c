"""The API's limits: on a request's size, on each token's rate, and on the pages read at once."""

import asyncio
from collections import defaultdict, deque
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from math import ceil
from threading import BoundedSemaphore, Lock
from time import monotonic
from typing import Any

from django.http import HttpResponse, JsonResponse
from django.http.response import HttpResponseBase

PREFIX = "/api/"
MAX_BODY_BYTES = 10_000_000
RATE_SECONDS = 60
PAGES_AT_ONCE = 3
MAX_PAGES = 50  # being read or waiting
MAX_WAIT_SECONDS = 30
RETRY_SECONDS = 5

Receive = Callable[[], Awaitable[Mapping[str, Any]]]


class Refusal(Exception):
    """A request that gets this status and message in place of its answer."""

    def __init__(self, status: int, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.response = JsonResponse({"error": message}, status=status)
        if retry_after:
            self.response["Retry-After"] = ceil(retry_after)


def size_limited(receive: Receive, headers: Mapping[bytes, bytes]) -> Receive:
    """Raises Refusal as soon as the body proves too large. Django would first save it all."""
    declared, received = int(headers.get(b"content-length", 0)), 0

    async def limited() -> Mapping[str, Any]:
        nonlocal received
        if declared <= MAX_BODY_BYTES:
            message = await receive()
            if (received := received + len(message.get("body", b""))) <= MAX_BODY_BYTES:
                return message
        raise Refusal(413, f"a request may have at most {MAX_BODY_BYTES:,} bytes")

    return limited


class RateLimit:
    """Counts in this process. django-ninja's own throttle mixes up callers on several threads."""

    def __init__(self, most: int) -> None:
        self.most = most
        self._times: defaultdict[int, deque[float]] = defaultdict(lambda: deque(maxlen=most))
        self._lock = Lock()

    def count(self, caller: int) -> None:
        with self._lock:
            times, now = self._times[caller], monotonic()
            if len(times) == self.most and (wait := times[0] + RATE_SECONDS - now) > 0:
                raise Refusal(429, f"a token may make {self.most} requests a minute", wait)
            times.append(now)


class Queued(HttpResponse):
    """Stands in for the response to slow work, which so holds none of the portal's threads."""

    _threads = ThreadPoolExecutor(PAGES_AT_ONCE, thread_name_prefix="api")
    _places = BoundedSemaphore(MAX_PAGES)

    def __init__(self, work: Callable[[], HttpResponse]) -> None:
        super().__init__()
        if not self._places.acquire(blocking=False):
            raise Refusal(429, f"{MAX_PAGES} pages are waiting to be read", RETRY_SECONDS)
        self._future = self._threads.submit(work)
        self._future.add_done_callback(lambda _: self._places.release())

    async def finished(self) -> HttpResponseBase:
        """The real response, with the headers that the middlewares gave this one."""
        answer = asyncio.wrap_future(self._future)
        try:
            await asyncio.wait([answer], timeout=MAX_WAIT_SECONDS)
            if self._future.cancel():
                message = f"the page waited {MAX_WAIT_SECONDS} s for its turn"
                return Refusal(429, message, RETRY_SECONDS).response
            response = await answer
        finally:
            answer.cancel()  # a caller who has left gives up their place
        for name, value in self.items():
            response.setdefault(name, value)
        return response
