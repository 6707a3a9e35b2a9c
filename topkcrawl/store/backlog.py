"""Lists on their way into the store. They wait here while it is down."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable
from time import monotonic
from typing import Any

from topkcrawl.store.thread import StoreDown, StoreFailed, StoreSilent, StoreThread

logger = logging.getLogger(__name__)

MAX_WAITING = 1000
GRACE_SECONDS = 10  # enough for a server to restart
SILENT_GRACE_SECONDS = 20  # another program may be in a long transaction
RETRY_SECONDS = 0.5


class Backlog:
    def __init__(
        self,
        store: StoreThread,
        on_lost: Callable[[str], None],
        on_saved: Callable[[], None] = lambda: None,
    ) -> None:
        """`on_lost` is told the cause, for each list that is given up."""
        from django.db import connection

        from topkcrawl.store.saving import save_record

        self.save_record = save_record
        self.grace = 0 if connection.vendor == "sqlite" else GRACE_SECONDS
        self.on_lost, self.on_saved = on_lost, on_saved
        self.store = store
        self.waiting: deque[tuple[Any, ...]] = deque()
        self.saved: set[int] = set()  # the store's keys
        self.lost: set[str] = set()  # the records' ids
        self.outage: StoreDown | None = None
        self.down_since = 0.0
        self.lock = asyncio.Lock()

    async def add(self, record: dict[str, Any], *arguments: Any) -> None:
        """Takes what `save_record` takes."""
        async with self.lock:
            self.waiting.append((record, *arguments))
            await self._save_waiting()
            if self.outage and len(self.waiting) > MAX_WAITING:
                self._lose_first(self.outage)

    async def close(self) -> None:
        async with self.lock:
            while self.waiting:
                self.store.end_backoff()
                await self._save_waiting()
                if self.outage and self._may_come_back():
                    await asyncio.sleep(RETRY_SECONDS)
                    continue
                while self.outage and self.waiting:
                    self._lose_first(self.outage)

    def _may_come_back(self) -> bool:
        grace = SILENT_GRACE_SECONDS if isinstance(self.outage, StoreSilent) else self.grace
        return monotonic() < self.down_since + grace and not self.store.is_stopping()

    async def _save_waiting(self) -> None:
        while self.waiting:
            try:
                stored = await self.store.call(self.save_record, *self.waiting[0])
            except StoreDown as error:
                if not self.outage:
                    logger.warning("Lists are waiting for the store, which failed: %s", error)
                    self.down_since = monotonic()
                self.outage = error
                return
            except Exception as error:  # one list that cannot be saved holds up no other
                self._lose_first(error)
            else:
                self.waiting.popleft()
                self.saved.add(stored.pk)
                self.on_saved()
            self.outage = None

    def _lose_first(self, error: Exception) -> None:
        why = str(error) if isinstance(error, StoreFailed) else repr(error)
        self.lost.add(self.waiting.popleft()[0]["id"])
        self.on_lost(why)
