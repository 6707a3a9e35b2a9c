"""topkcrawl serve: the portal, with the bots, the schedules and the delivery of alerts."""

import argparse
import logging
import os
import secrets
import socket
import sys
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

from topkcrawl.cli import command_parser
from topkcrawl.cli.stored import exit_if_store_hangs, opened_portal
from topkcrawl.config import Config
from topkcrawl.crawl.config_checks import checked_config
from topkcrawl.errors import BadInput
from topkcrawl.extras import require

DEMO_OPERATOR = "demo-operator"
NO_RUNNER = "Nothing will run schedules: this portal does not, and no `topkcrawl daemon` is up."


def main(argv: list[str]) -> int:
    options = _parse(argv)
    require("server", "apprise")
    config = checked_config()
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
    logging.getLogger("django.request").setLevel(logging.ERROR)
    logging.getLogger("django.security").setLevel(logging.CRITICAL)
    for package in ("alerts", "local", "schedules"):
        logging.getLogger(f"topkcrawl.{package}").setLevel(logging.INFO)
    with ExitStack() as at_end:
        listener = at_end.enter_context(_listen(options.host, options.port))
        if options.demo and not (config.database_url or config.data_dir):
            config = replace(config, data_dir=Path(at_end.enter_context(TemporaryDirectory())))
        at_end.enter_context(opened_portal(config, options.host))
        from topkcrawl.alerts.delivery import delivering
        from topkcrawl.portal.geo import check_geoip
        from topkcrawl.portal.operator.previews.reader import reader
        from topkcrawl.portal.server import running_bots, running_schedules, serve_on
        from topkcrawl.schedules.runs import has_daemon

        check_geoip(config)
        if options.demo:
            _start_demo(config)
        last_steps = exit_if_store_hangs(is_ending := Event())  # the bots end with their parent
        at_end.callback(reader.stop)
        last_steps.callback(reader.stop)
        if not options.no_bots:
            at_end.enter_context(running_bots(config))
        if not options.no_bots and sys.platform != "win32":
            at_end.enter_context(running_schedules(config, last_steps))
        elif not has_daemon():
            print(NO_RUNNER)
        host = f"[{options.host}]" if ":" in options.host else options.host
        url = f"http://{host}:{listener.getsockname()[1]}"
        print(f"The portal is at {url}/", flush=True)
        at_end.enter_context(delivering(config.alert_interval))
        serve_on(listener, url, is_ending)
    return 0


def _parse(argv: list[str]) -> argparse.Namespace:
    parser = command_parser("serve")
    add = parser.add_argument
    add("--port", type=int, default=8000, metavar="N", help="default: 8000; 0 picks a free one")
    add("--host", default="127.0.0.1", help="the address to listen on (default: loopback)")
    add("--demo", action="store_true", help="with two cities' fictional sites, and some lists")
    add("--no-bots", action="store_true", help="leave polling and schedules to `topkcrawl daemon`")
    return parser.parse_args(argv)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, OverflowError) as error:
        number = getattr(error, "errno", None) or 0
        why = os.strerror(number) if number > 0 else error
        raise BadInput(f"cannot listen on {host}, port {port}: {why}") from None


def _start_demo(config: Config) -> None:
    from topkcrawl.portal.accounts.users import make_operator
    from topkcrawl.portal.demo import start_demo
    from topkcrawl.portal.demo.examples import publish_examples

    cities, password = start_demo(config), secrets.token_urlsafe(9)
    make_operator(DEMO_OPERATOR, password)
    print(f"Demo cities: {'; '.join(city.label for city in cities)}")
    print(f"Log in as {DEMO_OPERATOR} with the password {password} to see the operator's page.")
    chart = publish_examples(config.data_folder())
    print(f'There, paste {chart} under "Add a list", and watch it change.')
