"""Queues lists for the store. They wait in a spool, so an outage or a kill loses none."""

import asyncio
import logging
import os
import shlex
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import quote

from topkcrawl.exporters.spool import Spool, warn_of_spools
from topkcrawl.extraction.provenance import Provenance
from topkcrawl.messages import masked
from topkcrawl.records import Json, RankedList
from topkcrawl.store.thread import StoreDown, StoreFailed, StoreSilent, StoreThread

if TYPE_CHECKING:
    from topkcrawl.store.models import StoredList

logger = logging.getLogger(__name__)

MAX_IN_MEMORY = 100  # further lists are read back from the spool, and saved without their pages
GRACE_SECONDS = 10  # enough for a server to restart
SILENT_GRACE_SECONDS = 20  # another program may be in a long transaction
RETRY_SECONDS = 0.5


class Waiting(NamedTuple):
    id: str
    record: Json | int  # or its offset in the spool
    moved_from: Sequence[str]
    canonical: str | None
    provenance: Provenance


class Backlog:
    def __init__(
        self,
        store: StoreThread,
        on_lost: Callable[[str], None],
        on_saved: Callable[[], None] = lambda: None,
    ) -> None:
        """`on_lost` is told the cause, for each list that is given up."""
        from django.db import connection

        from topkcrawl.store.saving import save_and_identify

        self.save_and_identify = save_and_identify
        self.grace = 0 if connection.vendor == "sqlite" else GRACE_SECONDS
        self.on_lost, self.on_saved = on_lost, on_saved
        self.store = store
        self.waiting: deque[Waiting] = deque()
        self.spool = _spool_of(store)
        self.unsaved = 0  # includes the lists that wait for the lock, and those given up
        self.saved: set[int] = set()  # the store's keys
        self.given: set[int] = set()  # those of them that were not withheld parts
        self.lost: set[str] = set()  # the records' ids
        self.outage: StoreDown | None = None
        self.down_since = 0.0
        self.lock = asyncio.Lock()

    async def add(
        self,
        record: Json,
        moved_from: Sequence[str] = (),
        canonical: str | None = None,
        provenance: Provenance | None = None,
    ) -> None:
        """Saves a record, or keeps it until the store is back. See `save_record` for the rest.

        Once it is saved, its items gain their `entity`, in place.
        """
        entry = Waiting(record["id"], record, moved_from, canonical, provenance or Provenance())
        # `topkcrawl import` would take a withheld part for a whole list.
        offset = None if entry.provenance.is_withheld else self.spool.add(record)
        self.unsaved += 1
        if len(self.waiting) >= MAX_IN_MEMORY:
            entry = entry._replace(
                record=record if offset is None else offset,
                provenance=replace(entry.provenance, pages=b"", baseline=None),
            )
        async with self.lock:
            self.waiting.append(entry)
            await self._save_waiting()

    async def close(self) -> None:
        """Waits a little for a store that is down, and then gives up the lists that wait."""
        async with self.lock:
            while self.waiting:
                self.store.end_backoff()
                await self._save_waiting()
                if self.outage and self._may_come_back():
                    await asyncio.sleep(RETRY_SECONDS)
                    continue
                while self.outage and self.waiting:
                    self._lose_first(self.outage)
            if self.lost:
                self.spool.leave()

    def _may_come_back(self) -> bool:
        grace = SILENT_GRACE_SECONDS if isinstance(self.outage, StoreSilent) else self.grace
        return monotonic() < self.down_since + grace and not self.store.is_stopping()

    async def _save_waiting(self) -> None:
        while self.waiting:
            try:
                stored = await self._save(self.waiting[0])
            except StoreDown as error:
                if not self.outage:
                    logger.warning("Lists are waiting for the store, which failed: %s", error)
                    self.down_since = monotonic()
                self.outage = error
                return
            except Exception as error:  # one list that cannot be saved holds up no other
                self._lose_first(error)
            else:
                if not self.waiting.popleft().provenance.is_withheld:
                    self.given.add(stored.pk)
                self.saved.add(stored.pk)
                self.unsaved -= 1
                if not self.unsaved:
                    self.spool.remove()
                self.on_saved()
            self.outage = None

    async def _save(self, entry: Waiting) -> "StoredList":
        record = self.spool.read(entry.record) if isinstance(entry.record, int) else entry.record
        origin = entry.moved_from, entry.canonical, entry.provenance
        ranked = RankedList.from_dict(record)
        stored, entities = await self.store.call(self.save_and_identify, ranked, *origin)
        for item, entity in zip(record["items"], entities, strict=True):
            item["entity"] = entity
        return stored

    def _lose_first(self, error: Exception) -> None:
        why = str(error) if isinstance(error, StoreFailed) else repr(error)
        self.lost.add(self.waiting.popleft().id)
        self.on_lost(why)


def _spool_of(store: StoreThread) -> Spool:
    """A new spool in the store's own folder. Warns of those that earlier runs left there."""
    from django.db import connection

    database = connection.settings_dict
    identity = repr([database[key] for key in ("HOST", "PORT", "NAME")]).encode()
    folder = store.data_folder / "spool" / f"store-{sha256(identity).hexdigest()[:12]}"
    # The command may be run in another folder, and a setting given with -s does not reach it.
    url = f"sqlite:///{quote(database['NAME'])}" if connection.vendor == "sqlite" else store.url
    is_in_environment = os.environ.get("TOPK_DATABASE_URL") == url
    setting = "" if is_in_environment else f"TOPK_DATABASE_URL={shlex.quote(masked(url))} "

    def import_command(spool: Path) -> str:
        return setting + shlex.join(["topkcrawl", "import", str(spool)])

    warn_of_spools(folder, import_command)
    return Spool(folder, "lists", import_command)
