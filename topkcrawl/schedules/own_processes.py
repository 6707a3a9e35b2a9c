"""A node without Scrapyd: each job is a child of this process."""

from collections.abc import Callable
from pathlib import Path
from threading import Lock

from topkcrawl.config import Config
from topkcrawl.processes import GRACE_SECONDS, Child, Parent
from topkcrawl.schedules.nodes import SPIDER, absolute_store_url, job_environment

JOBS_AT_ONCE = 2
JOBS_REMEMBERED = 10_000


class OwnProcesses:
    """Its jobs end with this process, unless it is made with `detaches`."""

    name = ""

    def __init__(self, config: Config, *, detaches: bool = False) -> None:
        self.grace = None if detaches else GRACE_SECONDS
        self.environment = job_environment(config) | {
            "SCRAPY_SETTINGS_MODULE": "topkcrawl.schedules.job_settings",
            "TOPK_DATABASE_URL": absolute_store_url(config),
        }
        self.logs: dict[str, Path] = {}  # by job
        self.pending: set[str] = set()
        self.running: dict[str, Child] = {}
        self.is_closed = False
        self.lock = Lock()

    def load(self) -> int:
        return len(self.running)

    def deploy(self) -> str:
        """The code is here already."""
        return ""

    def delete_old_eggs(self, unfinished_jobs: Callable[[], list[str]]) -> None:
        """It has none."""

    def start(self, job: str, output: Path) -> None:
        with self.lock:
            self.logs = dict([*self.logs.items()][-JOBS_REMEMBERED:])
            self.logs[job] = output.with_suffix(".log")
            self.pending.add(job)
        self.state(job)

    def state(self, job: str) -> str | None:
        """A pending job starts here, so one that is no longer asked about never does."""
        with self.lock:
            self.running = {j: child for j, child in self.running.items() if child.is_running}
            if job in self.pending:
                if self.is_closed or len(self.running) >= JOBS_AT_ONCE:
                    return "pending"
                self.pending.remove(job)
                self.running[job] = self._launch(job)
            return "running" if job in self.running else "finished"

    def kill(self, job: str) -> None:
        if child := self.running.get(job):
            child.kill()

    def log(self, job: str) -> str:
        return self.logs[job].read_text(encoding="utf-8", errors="replace")

    def close(self) -> None:
        with self.lock:
            self.is_closed = True
        for job in list(self.running):
            self.kill(job)

    def _launch(self, job: str) -> Child:
        arguments = ["-a", f"_run={job}", "-s", f"LOG_FILE={self.logs[job]}"]
        with self.logs[job].open("ab") as log:
            return Child(
                _crawl, arguments, environment=self.environment, output=log, grace=self.grace
            )


def _crawl(parent: Parent, arguments: list[str]) -> None:
    """Runs in the child."""
    from scrapy.cmdline import execute

    execute(["scrapy", "crawl", SPIDER, *arguments])
