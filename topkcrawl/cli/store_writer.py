"""Saves lists for a command that runs no crawl, and waits for the store as a crawl does."""

import asyncio
from typing import Any

from topkcrawl.errors import print_error
from topkcrawl.messages import counted
from topkcrawl.store.backlog import Backlog
from topkcrawl.store.thread import StoreThread


class StoreWriter:
    def __init__(self, url: str) -> None:
        self.losses: list[str] = []  # the cause of each
        self.backlog = Backlog(StoreThread(url), self.losses.append)
        # With a factory, it leaves the thread's own loop to a crawl that may follow.
        self.runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)

    def write(self, record: dict[str, Any]) -> None:
        self.runner.run(self.backlog.add(record))

    def close(self) -> int:
        """Returns an exit status. It may wait for the store, so close the files first."""
        with self.runner:
            self.runner.run(self.backlog.close())
        if self.losses:
            print_error(f"the store lacks {counted(len(self.losses), 'list')}: {self.losses[0]}")
        return int(bool(self.losses))
