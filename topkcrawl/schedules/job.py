"""Runs a scheduled crawl in its own process. It reports to the store, and outlives its daemon."""

import os
import signal
import socket
from hashlib import sha256
from pathlib import Path
from threading import Event, Thread
from time import monotonic
from typing import Any, Self

from django.db import Error, connection
from scrapy import signals
from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.settings import BaseSettings, Settings

from topkcrawl.config import Config
from topkcrawl.crawl import process
from topkcrawl.crawl import stats as keys
from topkcrawl.crawl.checks import prepare_settings
from topkcrawl.crawl.redis import SHARED_PROGRESS, SharedProgress
from topkcrawl.errors import BadInput
from topkcrawl.files.atomic import atomic_write
from topkcrawl.files.private import private_folder
from topkcrawl.messages import masked, printable
from topkcrawl.processes import kill_descendants
from topkcrawl.records import Json, heading_of
from topkcrawl.schedules import runs
from topkcrawl.schedules.models import Run, Status
from topkcrawl.store.database import one_line
from topkcrawl.text import well_formed

BEAT_SECONDS = 1
# How long pages under way may take to finish, after the time cap and after a request to stop.
CAP_GRACE = 10
STOP_GRACE = 3
LEASE_SHARE = 0.75  # of its lease, for which a job goes on without the store


def _saved(rules: bytes, settings: Settings) -> Path:
    """Write the daemon's rules to a file on this machine, and return its path."""
    folder = private_folder(Config.from_settings(settings).data_folder() / "scrapyd")
    path = folder / f"rules-{sha256(rules).hexdigest()[:16]}.toml"
    with atomic_write(path) as draft:
        draft.write_bytes(rules)
    return path


class Job:
    def __init__(self, run: Run, *, is_shared: bool) -> None:
        self.run = run
        self.is_shared = is_shared  # with a job of the same id on each other node
        self.row = runs.unfinished(pk=run.pk)
        self.crawler: Crawler | None = None
        self.found: list[Json] = []
        self.is_over = Event()

    @classmethod
    def take(cls, job_id: str, settings: Settings) -> Self | None:
        """Claim the run, and put its settings into `settings`. None if other nodes ended it."""
        is_shared = bool(settings["TOPK_REDIS_URL"])
        statuses = [Status.WAITING, Status.RUNNING] if is_shared else [Status.WAITING]
        if not runs.LEASE.renew(
            runs.unfinished(job=job_id, status__in=statuses), status=Status.RUNNING
        ):
            if is_shared and Run.objects.filter(job=job_id).exists():
                return None
            raise BadInput("the store, as the node sees it, has no such run waiting")
        job = cls(Run.objects.select_related("schedule").get(job=job_id), is_shared=is_shared)
        try:
            job._configure(settings)
        except (BadInput, OSError) as error:
            runs.finish(job.row, Status.FAILED, str(error))
            raise
        return job

    def crawl(self, runner: AsyncCrawlerProcess) -> int:
        arguments = self.run.schedule.arguments | {
            "start": self.run.start_urls,
            "_run": self.run.job,
        }
        Thread(target=self._watchdog, daemon=True).start()
        try:
            self.crawler = runner.create_crawler("topk")
            self.crawler.signals.connect(self._note_list, signals.item_scraped)
            process.run(runner, self.crawler, arguments)
        except Exception as error:
            runs.finish(self.row, Status.FAILED, one_line(error))
            raise
        finally:
            self.is_over.set()
        connection.close()  # it has been idle for the whole crawl
        return self._report(str(self._stats().get("finish_reason", "shutdown")))

    def _configure(self, settings: Settings) -> None:
        schedule, output = self.run.schedule, Path(self.run.output)
        if not os.access(output.parent, os.W_OK):  # on another machine
            folder = Config.from_settings(settings).data_folder()
            output = private_folder(folder / "runs") / schedule.name / output.name
            output.parent.mkdir(exist_ok=True)
        shown = output
        if self.is_shared:  # a file for each node, even where they have one disk
            stem = output.stem.removesuffix("-*")
            shown = output.with_stem(f"{stem}-*")
            output = output.with_stem(f"{stem}-{socket.gethostname()}-{os.getpid()}")
        log = Path(settings["LOG_FILE"] or output.with_suffix(".log")).absolute()
        feeds = settings.getdict("FEEDS") | {output.as_uri(): {"format": "jsonlines"}}
        if rules := settings["SCHEDULES_RULES"]:  # a schedule's own TOPK_RULES comes first
            settings.set("TOPK_RULES", str(_saved(rules, settings)), priority="cmdline")
        settings.setdict(schedule.settings, priority="cmdline")
        settings.set("FEEDS", BaseSettings(feeds, priority="cmdline"), priority="cmdline")
        settings.set("LOG_FILE", str(log), priority="cmdline")
        settings.set("CLOSESPIDER_TIMEOUT", schedule.time_cap, priority="cmdline")
        prepare_settings(settings)
        runs.LEASE.renew(self.row, output=str(shown), log=str(log))

    def _note_list(self, item: Any) -> None:
        is_record = isinstance(item, dict) and item.keys() >= {"id", "title", "url"}
        if is_record and len(self.found) < keys.MAX_NAMED:  # a user's stage may give anything
            title = printable(well_formed(heading_of(item)))
            self.found.append({"id": item["id"], "title": title, "url": masked(item["url"])})

    def _stats(self) -> dict[str, Any]:
        try:
            return dict(self.crawler.stats.get_stats()) if self.crawler else {}
        except (AttributeError, RuntimeError):  # the crawl has not begun
            return {}

    def _progress(self) -> SharedProgress | None:
        progress = self._stats().get(SHARED_PROGRESS)
        return progress if isinstance(progress, SharedProgress) else None

    def _counts(self) -> dict[str, object]:
        if self.is_shared:
            progress = self._progress() or self.run
            return {"pages": progress.pages, "lists": progress.lists}
        stats = self._stats()
        return {"pages": stats.get(keys.PAGES, 0), "lists": stats.get(keys.LISTS, 0)}

    def _report(self, ending: str) -> int:
        counts, error = self._counts(), str(self._stats().get(keys.ERROR, ""))
        failures = self._stats().get(keys.FAILED, {}).items()
        failed = [{"url": url, "why": printable(well_formed(why))} for url, why in failures]
        runs.add_findings(self.run, self.found, failed)
        status = Status.OK
        if ending == "shutdown":
            status, error = Status.STOPPED, ""
        elif ending == "closespider_timeout" and not error:
            status = Status.CAPPED
            error = "" if counts["pages"] else "no page was read within the time cap"
        elif ending != "finished" and not ending.startswith("closespider_"):
            error = error or f"the crawl ended early ({ending})"
        elif self.is_shared and not counts["pages"]:
            error = error or "no start page could be fetched; see the nodes' logs"
        if not self.is_shared or self._shared_crawl_has_ended() or status == Status.CAPPED:
            runs.finish(self.row, Status.FAILED if error else status, error, **counts)
        return 1 if error else 0

    def _shared_crawl_has_ended(self) -> bool:
        """Whether all nodes are done. Until then the run goes on, however this job ends."""
        progress = self._progress()
        return bool(progress and progress.has_ended)

    def _watchdog(self) -> None:
        """Renew the run's lease, and end a crawl that will not end by itself."""
        renewed = monotonic()
        deadline, ending = renewed + self.run.schedule.time_cap + CAP_GRACE, "closespider_timeout"
        while monotonic() < deadline:
            if self.is_over.wait(BEAT_SECONDS):
                return
            try:
                is_wanted = runs.LEASE.renew(self.row.filter(must_stop=False), **self._counts())
                renewed = monotonic()
            except Error:
                connection.close()
                # Stop before the run counts as lost, and the next may begin.
                is_wanted = (
                    monotonic() - renewed < runs.LEASE.duration.total_seconds() * LEASE_SHARE
                )
            if not is_wanted and ending != "shutdown" and not self._shared_crawl_has_ended():
                deadline, ending = monotonic() + STOP_GRACE, "shutdown"
                os.kill(os.getpid(), signal.SIGTERM)
        try:
            self._report(ending)
        finally:
            kill_descendants(os.getpid())
            os._exit(1)
