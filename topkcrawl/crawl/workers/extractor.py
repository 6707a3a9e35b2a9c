"""Runs the steps of an extraction in the pool, and keeps each page with one worker."""

import asyncio
import weakref
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import count
from typing import Any, TypeVar

from topkcrawl.crawl.workers import steps
from topkcrawl.crawl.workers.pool import Pool
from topkcrawl.crawl.workers.worker import Worker
from topkcrawl.extraction.options import Options
from topkcrawl.items import Reading, Source

T = TypeVar("T")
KEYS = count()


@dataclass
class _Placement:
    """Which worker has a source, and what the source held when it was sent."""

    key: int = field(default_factory=KEYS.__next__)
    worker: Worker | None = None
    sent: Source | None = None


class Extractor:
    def __init__(self, pool: Pool, options: Options) -> None:
        self.pool, self.options = pool, options
        self._placements: dict[int, _Placement] = {}  # by the id() of a source
        # For the store, by address: the pages that gave a record, while their item is under way.
        self.readings = weakref.WeakValueDictionary[str, Reading]()

    def warm_up(self) -> None:
        """Has a worker start and load the models, without waiting for it."""
        self.pool.submit(steps.warm_up, self.options)

    async def run(self, step: Callable[..., T], source: Source, *arguments: Any) -> T:
        """Calls a method of `ParsedPage` in the worker that has this source. May raise NoList."""
        if not (place := self._placements.get(id(source))):
            place = self._placements[id(source)] = _Placement()
            # Pages take turns at each step, so a cache of fixed size would drop the next one due.
            weakref.finalize(source, self._forget, id(source)).atexit = False

        def job(worker: Worker) -> Any:
            if source == place.sent:
                with suppress(steps.PageNotHeld):  # the worker has been restarted
                    return worker.call(steps.run, place.key, None, step, arguments)
            place.worker, place.sent = worker, deepcopy(source)  # which shares its strings
            return worker.call(steps.run, place.key, (place.sent, self.options), step, arguments)

        return await asyncio.wrap_future(self.pool.submit_job(job, place.worker))

    def _forget(self, source_id: int) -> None:
        place = self._placements.pop(source_id)
        if place.worker:
            self.pool.submit_job(lambda worker: worker.call(steps.forget, place.key), place.worker)
