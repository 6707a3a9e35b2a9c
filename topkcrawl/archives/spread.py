"""Shares pages and archives among the workers, and finds the page that killed one."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Executor, Future, wait
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TypeVar

from topkcrawl.archives.harvest import Harvest, Harvester, Page
from topkcrawl.archives.pool import Pool, WorkerDied
from topkcrawl.archives.streams import shown

T = TypeVar("T")
Reading = tuple[str, Iterable[Harvest]]  # an archive's address, and what it yields, part by part

BATCH_PAGES = 16
BATCH_BYTES = 1 << 22
# Fewer files than this are read sooner than a process starts.
MIN_FILES_TO_SHARE = 100
# One process unpacks an archive about as fast as this many can extract from it.
WORKERS_PER_READER = 6
CLUSTER_QUEUE = 4096


@dataclass
class Spread:
    harvester: Harvester
    pool: Pool
    workers: int

    def files(self, paths: list[Path]) -> Iterator[Harvest]:
        if len(paths) < MIN_FILES_TO_SHARE:
            return (self.harvester.pages([path]) for path in paths)
        return self._pages(paths)

    def archives(self, addresses: list[str], *, in_order: bool) -> Iterator[Reading]:
        """Many archives get a worker each. The pages of a few are dealt to all the workers."""
        if self.workers == 1 or len(addresses) < min(self.workers, WORKERS_PER_READER):
            yield from ((address, self._dealt(address)) for address in addresses)
            return
        queue = 2 * self.workers
        for address, done in _run(self.pool, self.harvester.archive, addresses, queue, in_order):
            try:
                yield address, [done.result()]
            except WorkerDied:
                yield address, self._dealt(address)

    def on_cluster(
        self, cluster: Executor, addresses: list[str], *, in_order: bool
    ) -> Iterator[Reading]:
        from distributed import KilledWorker

        read = self.harvester.archive
        for address, done in _run(cluster, read, addresses, CLUSTER_QUEUE, in_order):
            try:
                yield address, [done.result()]
            except KilledWorker:  # Dask has tried it on several
                yield address, self._dealt(address)
            except CancelledError:
                raise
            except Exception as error:
                raise OSError(f"the cluster could not read {shown(address)}: {error!r}") from None

    def _dealt(self, address: str) -> Iterator[Harvest]:
        from topkcrawl.archives.warc import Archive  # needs the cluster extra

        archive = Archive(address, self.harvester.max_size)
        yield from self._pages(archive)
        yield Harvest(damage=archive.damage)

    def _pages(self, pages: Iterable[Page]) -> Iterator[Harvest]:
        read = self.harvester.pages
        for batch, done in _run(self.pool, read, _batches(pages), 4 * self.workers, True):
            try:
                yield done.result()
            except WorkerDied:
                yield from map(self._alone, batch)

    def _alone(self, page: Page) -> Harvest:
        try:
            return self.pool.submit(self.harvester.pages, [page]).result()
        except WorkerDied:
            harvest = Harvest()
            harvest.lose(page, "worker_died", "two workers crashed on it, or ran out of time")
            return harvest


def _run(
    workers: Pool | Executor,
    function: Callable[[T], Harvest],
    tasks: Iterable[T],
    queue: int,
    in_order: bool,
) -> Iterator[tuple[T, Future[Harvest]]]:
    """Keeps at most `queue` tasks under way, so that memory does not grow with their number."""
    submitted = ((task, workers.submit(function, task)) for task in tasks)
    running = deque(islice(submitted, queue))
    while running:
        if not in_order:
            done, _ = wait([future for _, future in running], return_when=FIRST_COMPLETED)
            running.rotate(-next(at for at, (_, future) in enumerate(running) if future in done))
        yield running.popleft()
        running.extend(islice(submitted, 1))


def _batches(pages: Iterable[Page]) -> Iterator[list[Page]]:
    batch: list[Page] = []
    size = 0
    for page in pages:
        batch.append(page)
        size += 0 if isinstance(page, Path) else len(page.block or b"")
        if len(batch) == BATCH_PAGES or size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
