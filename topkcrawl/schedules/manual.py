"""A run that is asked for now: on the given nodes, else through a daemon, else right here."""

import logging
from time import sleep

from topkcrawl.config import Config
from topkcrawl.schedules import dispatch, runs
from topkcrawl.schedules.group import nodes_or_group
from topkcrawl.schedules.models import Run, Schedule, Status
from topkcrawl.schedules.own_processes import OwnProcesses


def run_now(schedule: Schedule, config: Config, node_urls: list[str] | None, *, wait: bool) -> Run:
    """Start a run, and return it once it has ended, or without `wait`, once it is under way."""
    own = OwnProcesses(config, detaches=not wait)
    nodes = nodes_or_group(node_urls, config) if node_urls else [own]
    if len(nodes) == 1:  # the result says it all
        dispatch.logger.setLevel(logging.ERROR)
    dispatcher = dispatch.Dispatcher(nodes, config.data_folder())
    runs.expire_lost()
    # Only this process knows the given nodes, so no daemon may find their run queued.
    run = runs.begin(schedule, Status.WAITING if node_urls else Status.QUEUED, is_manual=True)
    if not run:
        raise OSError(f"{schedule.name} is running already; see `topkcrawl schedule list`")
    try:
        if node_urls:
            dispatcher.launch(run)
        while True:
            if run.status == Status.QUEUED and not runs.has_daemon():
                dispatcher.take(run)
            sleep(dispatch.POLL_SECONDS)
            dispatcher.renew()
            runs.expire_lost()
            run = Run.objects.defer("start_urls").select_related("schedule").get(pk=run.pk)
            is_with_daemon = run.status == Status.WAITING and not dispatcher.threads
            if run.finished_at or (not wait and (is_with_daemon or run.status == Status.RUNNING)):
                return run
    except Run.DoesNotExist:
        raise OSError(f"{schedule.name} was removed during its run") from None
    except KeyboardInterrupt:
        dispatch.stop([run.pk])
        raise
