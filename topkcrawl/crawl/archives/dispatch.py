"""Shares pages and archives among the workers, and finds the page that killed one."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from topkcrawl.crawl.archives.backoff import Backoff
from topkcrawl.crawl.archives.batch import BatchReader, BatchResult, Page
from topkcrawl.crawl.archives.hosts import local_backoff
from topkcrawl.crawl.archives.streams import is_web
from topkcrawl.crawl.workers.worker import WorkerFailed

if TYPE_CHECKING:
    from topkcrawl.crawl.archives.cluster import Cluster

T = TypeVar("T")

BATCH_PAGES = 16
BATCH_BYTES = 1 << 22
# Fewer files than this are read sooner than a process starts.
MIN_FILES_TO_SHARE = 100
# One process unpacks an archive about as fast as this many can extract from it.
WORKERS_PER_READER = 6
CLUSTER_QUEUE = 4096


@dataclass
class Dispatcher:
    reader: BatchReader
    pool: Executor
    workers: int

    def files(self, paths: list[Path]) -> Iterator[BatchResult]:
        if len(paths) < MIN_FILES_TO_SHARE:
            return (self.reader.pages([path]) for path in paths)
        return self._pages(paths)

    def archives(
        self, addresses: list[str], cluster: "Cluster | None" = None, *, in_order: bool
    ) -> Iterator[tuple[str, Iterable[BatchResult]]]:
        """Yields each archive's address with its results.

        Many archives get a worker each. The pages of a few are shared among all the workers.
        """
        shared_backoff = cluster.backoff if cluster else local_backoff
        are_few = self.workers == 1 or len(addresses) < min(self.workers, WORKERS_PER_READER)
        with shared_backoff() if any(map(is_web, addresses)) else nullcontext() as backoff:
            if are_few and not cluster:
                yield from ((address, self._by_page(address, backoff)) for address in addresses)
                return
            pool = cluster.executor if cluster else self.pool
            queue = CLUSTER_QUEUE if cluster else 2 * self.workers
            read = partial(self.reader.archive, backoff=backoff)
            for address, done in _run(pool, read, addresses, queue, in_order):
                try:
                    yield address, [cluster.result(done, address) if cluster else done.result()]
                except WorkerFailed:
                    yield address, self._by_page(address, backoff)

    def _by_page(self, address: str, backoff: Backoff | None) -> Iterator[BatchResult]:
        """Unpacks an archive in this process, and shares its pages among the workers."""
        from topkcrawl.crawl.archives.warc import Archive  # needs the cluster extra

        archive = Archive(address, self.reader.max_size, backoff, self.reader.policy)
        yield from self._pages(archive)
        yield BatchResult(damage=archive.damage)

    def _pages(self, pages: Iterable[Page]) -> Iterator[BatchResult]:
        read = self.reader.pages
        for batch, done in _run(self.pool, read, _batches(pages), 4 * self.workers, True):
            try:
                yield done.result()
            except WorkerFailed:
                yield from map(self._alone, batch)

    def _alone(self, page: Page) -> BatchResult:
        """Reads one page of a batch whose worker failed, to find the page that is at fault."""
        try:
            return self.pool.submit(self.reader.pages, [page]).result()
        except WorkerFailed:
            result = BatchResult()
            result.lose(page, "worker_died", "two workers crashed on it, or ran out of time")
            return result


def _run(
    workers: Executor,
    function: Callable[[T], BatchResult],
    tasks: Iterable[T],
    queue: int,
    in_order: bool,
) -> Iterator[tuple[T, Future[BatchResult]]]:
    """Yields each task with its future. At most `queue` are under way, to bound the memory."""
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
