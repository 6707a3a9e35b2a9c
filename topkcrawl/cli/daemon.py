"""topkcrawl daemon: runs the schedules, polls the clients and delivers alerts until told to end."""

import logging
import signal
import sys
from contextlib import ExitStack
from threading import Event

from topkcrawl.cli import command_parser
from topkcrawl.cli.stored import exit_if_store_hangs, opened_store
from topkcrawl.config import Config
from topkcrawl.crawl.config_checks import checked_config
from topkcrawl.extras import require

DEFAULT_PORT = 6800

logger = logging.getLogger("topkcrawl.schedules")


def main(argv: list[str]) -> int:
    parser = command_parser("daemon")
    where = parser.add_mutually_exclusive_group()
    where.add_argument(
        "--port",
        type=int,
        default=DEFAULT_PORT,
        metavar="N",
        help="of its own Scrapyd, on loopback (default: %(default)s; 0 picks a free one)",
    )
    where.add_argument(
        "--scrapyd",
        action="append",
        default=[],
        metavar="URL",
        help="use this node instead, as in http://USER:PASS@HOST:6800; repeatable",
    )
    options = parser.parse_args(argv)
    require("server", "apprise")
    config = checked_config()
    is_ending = Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup
            signal.signal(number, lambda *_: is_ending.set())
    last_steps = exit_if_store_hangs(is_ending)
    handler = logging.StreamHandler(sys.stdout)
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    for package in ("alerts", "local", "schedules", "store"):
        shown = logging.getLogger(f"topkcrawl.{package}")
        shown.addHandler(handler)
        shown.setLevel(logging.INFO)
    with opened_store(config):
        serve(config, options.port, options.scrapyd, is_ending, last_steps)
    logger.info("Stopped")
    return 0


def serve(
    config: Config, port: int, node_urls: list[str], is_ending: Event, last_steps: ExitStack
) -> None:
    from topkcrawl.alerts.delivery import delivering
    from topkcrawl.local.bots.supervisor import BotSupervisor
    from topkcrawl.schedules.dispatch import Dispatcher
    from topkcrawl.schedules.group import nodes_or_group
    from topkcrawl.schedules.local_scrapyd import LocalScrapyd
    from topkcrawl.schedules.password import NETRC
    from topkcrawl.schedules.timer import Timer

    with ExitStack() as at_end:
        local = None if node_urls else LocalScrapyd(port, config)
        nodes = [local.node] if local else nodes_or_group(node_urls, config)
        dispatcher = Dispatcher(nodes, config.data_folder())
        if local:
            at_end.callback(local.stop)
            last_steps.callback(local.stop)
            local.start(is_ending)
        else:
            dispatcher.deploy()
        if is_ending.is_set():
            return
        at_end.callback(dispatcher.retry_stopped)
        # Jobs on other nodes go on, and record their own results.
        at_end.callback(dispatcher.close, stop_jobs=bool(local))
        timer, supervisor = Timer(dispatcher), BotSupervisor(config)
        at_end.callback(supervisor.stop)
        timer.repeat(supervisor.check, seconds=1)
        timer.start()
        at_end.callback(timer.stop)
        at_end.enter_context(delivering(config.alert_interval))
        names = ", ".join(node.name for node in nodes)
        if local:
            logger.info("Scrapyd's user name and password are in %s", local.folder / NETRC)
        logger.info("Ready: %s %s", "Scrapyd listens on" if local else "jobs go to", names)
        while not is_ending.wait(0.5):
            if local and not local.is_alive:
                logger.warning("Scrapyd ended; starting it again. Its log is %s", local.log)
                local.start(is_ending)
