"""JOBDIR: resumes a crawl that stopped cleanly, and restarts any other with its lists kept.

Scrapy's queue on disk is valid only once it is closed. The spider's state is written last and
removed first, so if that file exists, the rest can be trusted.
"""

import logging
import os
import pickle
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from scrapy import Request, Spider
from scrapy.core.scheduler import Scheduler
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from topkcrawl.crawl.component import Component
from topkcrawl.crawl.extensions.stopping import stop_for_fault
from topkcrawl.crawl.resume.journal import Journal
from topkcrawl.crawl.stats import PAGES
from topkcrawl.crawl.tallying import TallyKeeper
from topkcrawl.errors import BadInput, cause
from topkcrawl.exporters.tally import Tally
from topkcrawl.files.atomic import atomic_write
from topkcrawl.files.private import private_folder

logger = logging.getLogger(__name__)

STATE, QUEUE, SEEN, LOCK = "spider.state", "requests.queue", "requests.seen", "job.lock"
PAGES_READ, TALLY = "topk_pages_read", "topk_tally"


class Job(Component):
    """An extension that locks the folder, and keeps the spider's state and lists in it."""

    def __init__(self, crawler: Crawler) -> None:
        if not (folder := crawler.settings["JOBDIR"]):
            raise NotConfigured
        super().__init__(crawler)
        self.is_broken = False
        try:
            self.folder = private_folder(Path(folder))  # its queue holds headers and cookies
            self._lock()
            self.journal = Journal(self.folder)
            self.state = self._read_state()
            self.tally = Tally(**self.state.get(TALLY, {}))
        except OSError as error:
            raise BadInput(f"cannot use JOBDIR {folder}: {cause(error)}") from None
        except (AttributeError, LookupError, TypeError, ValueError):
            raise BadInput(f"JOBDIR {folder} is damaged; delete it to begin again") from None
        self.earlier_pages: int = self.state.get(PAGES_READ, 0)
        self._keeper = TallyKeeper(crawler, self.tally)
        crawler.settings.set("SCHEDULER", f"{__name__}.JobScheduler", priority="default")

    def spider_opened(self, spider: Any) -> None:
        spider.state = self.state

    def item_scraped(self, item: dict[str, Any]) -> None:
        if not self.is_broken:
            with self.guard():
                self.journal.add(item)

    def spider_closed(self, spider: Any, reason: str) -> None:
        pages = spider.state[PAGES_READ] = self.earlier_pages + self.stats.count(PAGES)
        self._keeper.close(reason)
        spider.state[TALLY] = vars(self.tally) | {"limit": None, "cut_short": None}
        with self.guard():
            self.journal.close()
            # Start pages that all failed must not count as seen.
            if not self.is_broken and (pages or reason != "failed"):
                with atomic_write(self.folder / STATE) as draft:
                    draft.write_bytes(pickle.dumps(spider.state))

    def note(self, output: str, end: int, size: int | None = None) -> None:
        with self.guard():
            self.journal.note(output, end, size)

    @contextmanager
    def guard(self) -> Iterator[None]:
        """End the crawl with an error if the block cannot write or read the folder."""
        try:
            yield
        except Exception as error:
            if not self.is_broken:
                self.is_broken = True
                self.stats.fail(f"JOBDIR {self.folder} failed: {cause(error)}")
                stop_for_fault(self.crawler)

    def _lock(self) -> None:
        """Lock the folder. A lockf lock ends with our process, whatever children it leaves."""
        if sys.platform != "win32":
            try:
                os.lockf(os.open(self.folder / LOCK, os.O_CREAT | os.O_WRONLY), os.F_TLOCK, 0)
            except (BlockingIOError, PermissionError) as error:
                if error.filename:
                    raise
                raise BadInput(f"another crawl is using JOBDIR {self.folder}") from None

    def _read_state(self) -> dict[str, Any]:
        try:
            return dict(pickle.loads((self.folder / STATE).read_bytes()))
        except (FileNotFoundError, EOFError, pickle.UnpicklingError):
            (self.folder / STATE).unlink(missing_ok=True)
        if (self.folder / QUEUE).exists():
            logger.warning(
                "The last run in %s did not end cleanly: beginning again at the start pages. "
                "The lists that it found are kept, and none is written twice.",
                self.folder,
            )
            shutil.rmtree(self.folder / QUEUE)
        (self.folder / SEEN).unlink(missing_ok=True)
        return {}


class JobScheduler(Scheduler):
    """Ends the crawl if its queue fails. Scrapy's would log each request, lose it, and go on."""

    def open(self, spider: Spider) -> None:
        job = spider.crawler.get_extension(Job)
        assert job
        self.job = job
        with job.guard():
            (job.folder / STATE).unlink(missing_ok=True)
            super().open(spider)

    def has_pending_requests(self) -> bool:
        return not self.job.is_broken and super().has_pending_requests()

    def enqueue_request(self, request: Request) -> bool:
        with self.job.guard():
            return not self.job.is_broken and super().enqueue_request(request)
        return False

    def next_request(self) -> Request | None:
        with self.job.guard():
            if not self.has_pending_requests():
                return None
            if request := super().next_request():
                return request
            raise EOFError("its queue is cut short")
        return None

    def close(self, reason: str) -> None:
        with self.job.guard():
            super().close(reason)
