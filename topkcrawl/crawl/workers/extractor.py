"""Runs the steps of an extraction in the pool, and keeps each page with one worker."""

import weakref
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import count
from typing import Any, TypeVar, cast

from topkcrawl.crawl.paging.trial import Trial
from topkcrawl.crawl.workers import steps
from topkcrawl.crawl.workers.pool import Pool
from topkcrawl.crawl.workers.steps import ParsedPage
from topkcrawl.crawl.workers.worker import Call, Worker
from topkcrawl.extraction.options import Options
from topkcrawl.extraction.page.paging.pager import Paging
from topkcrawl.items import Candidate, RankedCandidate, Source, Title
from topkcrawl.records import RankedList

T = TypeVar("T")
KEYS = count()


@dataclass
class _Placement:
    """Which worker has a source, and what the source held when it was sent."""

    key: int = field(default_factory=KEYS.__next__)
    worker: Worker | None = None
    sent: Source | None = None


class Extractor:
    """Each method may raise NoList."""

    def __init__(self, pool: Pool, options: Options) -> None:
        self.pool, self.options = pool, options
        self._placements: dict[int, _Placement] = {}  # by the id() of a source
        # For the store, by address: the pages that gave a record, while their item is under way.
        self.sources: weakref.WeakValueDictionary[str, Source] = weakref.WeakValueDictionary()

    async def title(self, source: Source) -> Title:
        return await self._run(source, ParsedPage.title)

    async def candidates(self, source: Source) -> list[Candidate]:
        return await self._run(source, ParsedPage.candidates)

    async def ranking(self, source: Source, candidates: list[Candidate]) -> list[RankedCandidate]:
        by_id = {candidate.id: candidate for candidate in candidates}
        scores = await self._run(source, ParsedPage.ranking, [by_id[id] for id in sorted(by_id)])
        return [RankedCandidate(by_id[id], confidence, p, v) for id, confidence, p, v in scores]

    async def content(self, source: Source, best: RankedCandidate) -> RankedList:
        self.sources[source.url] = source
        return await self._run(source, ParsedPage.content, best)

    async def all_steps(self, source: Source) -> RankedList:
        return await self._run(source, ParsedPage.all_steps)

    async def paging(self, source: Source) -> Paging:
        return await self._run(source, ParsedPage.paging)

    async def require_list(self, source: Source) -> None:
        await self._run(source, ParsedPage.require_list)

    async def is_in_doubt(self, source: Source) -> bool:
        return await self._run(source, ParsedPage.doubt) is not None

    async def trial(self, source: Source) -> Trial:
        return await self._run(source, ParsedPage.trial)

    async def _run(self, source: Source, step: Callable[..., T], *arguments: Any) -> T:
        if not (place := self._placements.get(id(source))):
            place = self._placements[id(source)] = _Placement()
            # Pages take turns at each step, so a cache of fixed size would drop the next one due.
            weakref.finalize(source, self._forget, id(source)).atexit = False

        def call_for(worker: Worker) -> Call:
            page = None
            if worker is not place.worker or source != place.sent:
                place.worker, place.sent = worker, deepcopy(source)  # which shares its strings
                page = place.sent, self.options
            return steps.run, (place.key, page, step, *arguments)

        return cast(T, await self.pool.call_at(place.worker, call_for))

    def _forget(self, source_id: int) -> None:
        place = self._placements.pop(source_id)
        if place.worker:
            place.worker.notify((steps.forget, (place.key,)))
