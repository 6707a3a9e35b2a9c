"""Tells open pages, by server-sent events, when their area has changed."""

import asyncio
from collections.abc import AsyncIterator
from concurrent.futures import Future, ThreadPoolExecutor
from time import monotonic

from django.db import Error, connection
from django.http import HttpRequest, StreamingHttpResponse

from topkcrawl.knowledge.areas import Area
from topkcrawl.portal.access import home_of
from topkcrawl.portal.visitors import ClientStates, Neighbourhood, read_client_states

POLL_SECONDS = 0.5
KEEP_ALIVE_SECONDS = 20
# The browser then connects again, and its area is worked out anew.
STREAM_SECONDS = 600


class StatePoller:
    """One query each POLL_SECONDS, on one connection, however many pages are open."""

    def __init__(self) -> None:
        self.is_ending = False
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="poller")
        self._reading: Future[ClientStates] | None = None
        self._asked = 0.0
        self._last: ClientStates = ()

    async def states(self) -> ClientStates:
        """The same object for as long as nothing changes."""
        is_due = monotonic() - self._asked >= POLL_SECONDS
        if self._reading is None or (is_due and self._reading.done()):
            self._asked, self._reading = monotonic(), self._thread.submit(self._read)
        if self._reading.done():
            return self._reading.result()
        return await asyncio.shield(asyncio.wrap_future(self._reading))

    def _read(self) -> ClientStates:
        try:
            if (states := read_client_states()) != self._last:
                self._last = states
        except Error:
            connection.close()
        return self._last


poller = StatePoller()


def live(request: HttpRequest) -> StreamingHttpResponse:
    area = home_of(request).area
    headers = {"X-Accel-Buffering": "no"}
    return StreamingHttpResponse(_versions(area), "text/event-stream", headers=headers)


async def _versions(area: Area) -> AsyncIterator[str]:
    started, sent_at, seen, version = monotonic(), 0.0, None, ""
    while monotonic() - started < STREAM_SECONDS and not poller.is_ending:
        told = version
        if (states := await poller.states()) is not seen:
            seen, version = states, Neighbourhood.around(area, states).version
        if version != told or monotonic() - sent_at > KEEP_ALIVE_SECONDS:
            sent_at = monotonic()
            yield f"data: {version}\n\n"
        await asyncio.sleep(POLL_SECONDS)
