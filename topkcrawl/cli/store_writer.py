"""Saves lists for a command that runs no crawl, and waits for the store as a crawl does."""

import asyncio
from typing import Any

from topkcrawl.config import Config
from topkcrawl.crawl.workers.pool import Pool
from topkcrawl.crawl.workers.rereading import Rereader
from topkcrawl.errors import print_error
from topkcrawl.extraction.options import Options
from topkcrawl.extraction.provenance import Provenance
from topkcrawl.messages import counted
from topkcrawl.store.backlog import Backlog
from topkcrawl.store.thread import StoreThread


class StoreWriter:
    def __init__(self, config: Config, options: Options | None = None) -> None:
        """`options` are those that the records are read with."""
        self.losses: list[str] = []  # the cause of each
        store = StoreThread(config.store_url(), config.data_folder())
        self.backlog = Backlog(store, self.losses.append)
        self.options = options or Options()
        self.rereader = Rereader(self.backlog.store.call, Pool(1))
        # With a factory, it leaves the thread's own loop to a crawl that may follow.
        self.runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)

    def write(self, record: dict[str, Any], provenance: Provenance | None = None) -> None:
        if not provenance:
            self.runner.run(self.backlog.add(record))
        elif prepared := self.runner.run(self.rereader.prepare(record, provenance, self.options)):
            self.runner.run(self.backlog.add(record, (), None, prepared))

    def close(self) -> int:
        """Waits for the store, and returns an exit status. Close the output files first."""
        self.rereader.pool.shutdown()
        with self.runner:
            self.runner.run(self.backlog.close())
        if self.losses:
            print_error(f"the store lacks {counted(len(self.losses), 'list')}: {self.losses[0]}")
        return int(bool(self.losses))
