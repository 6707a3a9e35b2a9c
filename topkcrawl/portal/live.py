"""Tells open pages, by server-sent events, when their area or their lists have changed."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from time import monotonic

from django.db import Error, connection
from django.http import Http404, HttpRequest, StreamingHttpResponse

from topkcrawl.portal.freshness import States, Watch

POLL_SECONDS = 0.5
KEEP_ALIVE_SECONDS = 20
# The browser then connects again, and its area is worked out anew.
STREAM_SECONDS = 600


class StatePoller:
    """One query each POLL_SECONDS, on one connection, however many pages are open."""

    def __init__(self) -> None:
        self.is_ending = False
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="poller")
        self._reading: Future[States | None] | None = None
        self._asked = 0.0
        self._last: States | None = None
        self._watchers: Counter[int] = Counter()  # by list

    @contextmanager
    def including(self, list_ids: frozenset[int]) -> Iterator[None]:
        self._watchers.update(list_ids)
        try:
            yield
        finally:
            self._watchers -= Counter(list_ids)

    async def states(self) -> States | None:
        """The same object for as long as nothing changes, and None while the store fails."""
        is_due = monotonic() - self._asked >= POLL_SECONDS
        if self._reading is None or (is_due and self._reading.done()):
            self._asked = monotonic()
            self._reading = self._thread.submit(self._read, frozenset(self._watchers))
        if self._reading.done():
            return self._reading.result()
        return await asyncio.shield(asyncio.wrap_future(self._reading))

    def _read(self, list_ids: frozenset[int]) -> States | None:
        try:
            if (states := States.read(list_ids)) != self._last:
                self._last = states
        except Error:
            connection.close()
            return None
        return self._last


poller = StatePoller()


def live(request: HttpRequest) -> StreamingHttpResponse:
    if not (watch := Watch.of(request, request.GET.get("lists", ""))):
        raise Http404
    headers = {"X-Accel-Buffering": "no"}
    return StreamingHttpResponse(_versions(watch), "text/event-stream", headers=headers)


async def _versions(watch: Watch) -> AsyncIterator[str]:
    """Silent while the store is, so that the page can say that it is not being updated."""
    started, sent_at, seen, version = monotonic(), 0.0, None, ""
    with poller.including(watch.list_ids):
        while monotonic() - started < STREAM_SECONDS and not poller.is_ending:
            if (states := await poller.states()) and watch.list_ids <= states.list_ids:
                told = version
                if states is not seen:
                    seen, version = states, watch.version(states)
                if version != told or monotonic() - sent_at > KEEP_ALIVE_SECONDS:
                    sent_at = monotonic()
                    yield f"data: {version}\n\n"
            await asyncio.sleep(POLL_SECONDS)
