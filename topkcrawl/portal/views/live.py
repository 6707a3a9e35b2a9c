"""Tells open pages, by server-sent events, when their area has changed."""

import asyncio
from collections.abc import AsyncIterator
from concurrent.futures import Future, ThreadPoolExecutor
from time import monotonic

from django.db import Error, connection
from django.http import HttpRequest, StreamingHttpResponse

from topkcrawl.knowledge.areas import Area
from topkcrawl.portal.access import home_of
from topkcrawl.portal.visitors import Neighbourhood, Pulse, read_pulse

BEAT_SECONDS = 0.5
KEEP_ALIVE_SECONDS = 20
# The browser then connects again, and its area is worked out anew.
STREAM_SECONDS = 600


class Heartbeat:
    """One query a beat, on one connection, however many pages are open."""

    def __init__(self) -> None:
        self.is_ending = False
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="heartbeat")
        self._reading: Future[Pulse] | None = None
        self._asked = 0.0
        self._last: Pulse = ()

    async def pulse(self) -> Pulse:
        """The same object for as long as nothing changes."""
        is_due = monotonic() - self._asked >= BEAT_SECONDS
        if self._reading is None or (is_due and self._reading.done()):
            self._asked, self._reading = monotonic(), self._thread.submit(self._read)
        if self._reading.done():
            return self._reading.result()
        return await asyncio.shield(asyncio.wrap_future(self._reading))

    def _read(self) -> Pulse:
        try:
            if (pulse := read_pulse()) != self._last:
                self._last = pulse
        except Error:
            connection.close()
        return self._last


heartbeat = Heartbeat()


def live(request: HttpRequest) -> StreamingHttpResponse:
    area = home_of(request).area
    headers = {"X-Accel-Buffering": "no"}
    return StreamingHttpResponse(_versions(area), "text/event-stream", headers=headers)


async def _versions(area: Area) -> AsyncIterator[str]:
    started, spoke, seen, version = monotonic(), 0.0, None, ""
    while monotonic() - started < STREAM_SECONDS and not heartbeat.is_ending:
        told = version
        if (pulse := await heartbeat.pulse()) is not seen:
            seen, version = pulse, Neighbourhood.around(area, pulse).version
        if version != told or monotonic() - spoke > KEEP_ALIVE_SECONDS:
            spoke = monotonic()
            yield f"data: {version}\n\n"
        await asyncio.sleep(BEAT_SECONDS)
