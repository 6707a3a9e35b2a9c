"""Hands runs to the least busy node, and notices jobs that end without reporting."""

import logging
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from threading import Event, Lock, Thread
from time import monotonic, sleep
from uuid import uuid4

from django.db import Error, connection

from topkcrawl.crawl.start.arguments import Arguments
from topkcrawl.errors import BadInput
from topkcrawl.files.private import private_folder
from topkcrawl.messages import printable
from topkcrawl.schedules import runs
from topkcrawl.schedules.models import Run, Status
from topkcrawl.schedules.nodes import (
    EGGS_LOCK,
    MAX_CAUSE_LENGTH,
    Node,
    NodeDown,
    NodeRefuses,
    joined,
)
from topkcrawl.schedules.overview import summary
from topkcrawl.sources.inputs import is_file
from topkcrawl.store.database import exclusively, one_line

logger = logging.getLogger(__name__)

PAUSES_BETWEEN_TRIES = (0, 1, 2, 4)
POLL_SECONDS = 0.5
SILENT_NODE_SECONDS = 30
STOP_SECONDS = 7
JOB_ID_LENGTH = 32


class Dispatcher:
    def __init__(self, nodes: Sequence[Node], data_folder: Path) -> None:
        self.nodes = nodes
        self.data_folder = data_folder
        self.threads: dict[int, Thread] = {}  # by run
        self.down: dict[str, NodeDown] = {}  # why, by node
        self.choosing = Lock()  # so that each choice sees the load of the one before
        self.is_closed = Event()

    def take(self, run: Run) -> None:
        """Claim a queued run and launch it, unless another process has claimed it."""
        if runs.LEASE.renew(
            runs.unfinished(pk=run.pk, status=Status.QUEUED), status=Status.WAITING
        ):
            self.launch(run)

    def launch(self, run: Run) -> None:
        self.threads[run.pk] = Thread(target=self._run_to_end, args=[run], daemon=True)
        self.threads[run.pk].start()

    def renew(self) -> None:
        """Renew the leases of waiting runs; call it every few seconds. A job renews its own."""
        self.threads = {pk: thread for pk, thread in self.threads.items() if thread.is_alive()}
        if self.threads:
            runs.LEASE.renew(runs.unfinished(pk__in=self.threads, status=Status.WAITING))

    def deploy(self) -> None:
        with self.choosing:
            for node in self._least_busy_first():
                try:
                    _deploy(node)
                except NodeDown as error:
                    self._note_down(node, error)

    def close(self, *, stop_jobs: bool) -> None:
        own = runs.unfinished(pk__in=list(self.threads))
        runs.finish(own.filter(status=Status.WAITING), Status.STOPPED)
        if stop_jobs:
            stop(list(self.threads))
        self.is_closed.set()

    def retry_stopped(self) -> None:
        """Make the schedules that `close` stopped due soon, so a restart costs them no run."""
        own = Run.objects.filter(pk__in=list(self.threads), is_manual=False)
        for run in own.filter(status=Status.STOPPED):
            runs.retry_soon(run)

    def _run_to_end(self, run: Run) -> None:
        row = runs.unfinished(pk=run.pk)
        try:
            if node := self._start_job(run):
                self._follow(run, node)
        except NodeRefuses as error:
            runs.finish(row.filter(status=Status.WAITING), Status.FAILED, str(error))
        except NodeDown as error:
            was_waiting = runs.finish(
                row.filter(status=Status.WAITING), Status.NODE_DOWN, str(error)
            )
            if was_waiting and not run.is_manual:
                runs.retry_soon(run)
        except (BadInput, OSError) as error:
            runs.finish(row, Status.FAILED, str(error))
        except Error as error:
            logger.warning("%s: the store failed: %s", run.schedule.name, one_line(error))
        finally:
            self._log_result(run)
            connection.close()

    def _log_result(self, run: Run) -> None:
        with suppress(Error):
            if ended := Run.objects.filter(pk=run.pk).exclude(finished_at=None).first():
                logger.info("%s: %s", run.schedule.name, printable(summary(ended)))

    def _start_job(self, run: Run) -> Node | None:
        """Start the run's job on a node, and return that. None if the run stopped waiting."""
        waiting = runs.unfinished(pk=run.pk, status=Status.WAITING)
        folder = private_folder(self.data_folder / "runs") / run.schedule.name
        folder.mkdir(exist_ok=True)
        output = folder / f"{run.started_at:%Y%m%dT%H%M%SZ}-{run.pk}.jsonl"
        waiting.update(start_urls=_start_urls(run))
        for pause in PAUSES_BETWEEN_TRIES:
            sleep(pause)
            with self.choosing:
                for node in self._least_busy_first():
                    try:
                        run.job = (_deploy(node) + uuid4().hex)[:JOB_ID_LENGTH]
                        with exclusively(EGGS_LOCK):
                            if not waiting.update(job=run.job, node=node.name, output=str(output)):
                                return None
                        node.start(run.job, output)
                    except NodeDown as error:
                        self._note_down(node, error)
                        continue
                    if self.down.pop(node.name, None):
                        logger.warning("Node back: %s", node.name)
                    logger.info("%s: sent to %s", run.schedule.name, node.name or "its own process")
                    return node
                failure = joined(list(self.down.values()))
            if isinstance(failure, NodeRefuses):
                break
        raise failure

    def _least_busy_first(self) -> list[Node]:
        loads = {}
        for node in self.nodes:
            try:
                loads[node] = node.load()
            except NodeDown as error:
                self._note_down(node, error)
        return sorted(loads, key=loads.__getitem__)

    def _note_down(self, node: Node, error: NodeDown) -> None:
        if str(self.down.get(node.name)) != str(error):
            label = "Node cannot be used" if isinstance(error, NodeRefuses) else "Node down"
            logger.warning("%s: %s", label, printable(str(error)))
        self.down[node.name] = error

    def _follow(self, run: Run, node: Node) -> None:
        """Watch the job until its run is over, and fail the run if the job ends silently."""
        row, answered = runs.unfinished(pk=run.pk), monotonic()
        while status := row.values_list("status", flat=True).first():
            if self.is_closed.wait(POLL_SECONDS):
                return
            try:
                state, answered = node.state(run.job), monotonic()
            except NodeDown as error:
                self._note_down(node, error)
                if status == Status.WAITING and monotonic() - answered > SILENT_NODE_SECONDS:
                    raise
                continue
            if state == "finished" and row.exists():
                runs.finish(row, Status.FAILED, _cause(node.log(run.job)))
            elif state is None and status == Status.WAITING:
                raise NodeDown(f"{node.name} lost the job")
        if Run.objects.filter(pk=run.pk, status=Status.LOST).exists():
            node.kill(run.job)  # it may be frozen rather than gone


def stop(run_ids: list[int]) -> None:
    """Ask the runs' jobs to end, and wait a few seconds for them."""
    wanted = runs.unfinished(pk__in=run_ids)
    runs.finish(wanted.exclude(status=Status.RUNNING), Status.STOPPED)
    wanted.update(must_stop=True)
    deadline = monotonic() + STOP_SECONDS
    while wanted.exists() and monotonic() < deadline:
        sleep(0.1)
    runs.finish(wanted, Status.STOPPED)


def _deploy(node: Node) -> str:
    """Deploy the egg and return its tag. Old eggs that stay are tried again at the next run."""
    tag = node.deploy()
    try:
        node.delete_old_eggs(runs.unfinished_jobs)
    except NodeDown as error:
        logger.warning("Old eggs were not deleted: %s", printable(str(error)))
    return tag


def _start_urls(run: Run) -> list[str]:
    for entry in run.schedule.arguments["start"]:
        if Path(entry).is_absolute() and not is_file(entry):
            raise BadInput(f"{entry}: no such file")
    return Arguments.parse(**run.schedule.arguments).start


def _cause(log: str) -> str:
    causes = re.findall(r"^(?:Failed: |topkcrawl: error: |(?=\w+Error: ))(.+)", log, re.MULTILINE)
    if not causes:
        return "its job ended without a result; see the node's log"
    return str(causes[-1])[:MAX_CAUSE_LENGTH]
