"""topkcrawl schedule: add, list, remove and run named crawls."""

import argparse
import signal
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any
from zoneinfo import ZoneInfo

from topkcrawl.cli import command_parser, print_fields
from topkcrawl.cli.stored import opened_store
from topkcrawl.config import Config
from topkcrawl.errors import BadInput, print_error
from topkcrawl.exporters.terminal import write_json_line

if TYPE_CHECKING:
    from topkcrawl.schedules.models import Schedule

NO_DAEMON = "No daemon is running, so nothing runs on time: start `topkcrawl daemon`."


def main(argv: list[str]) -> int:
    options = _parser().parse_args(argv)
    with opened_store() as config:
        status: int = options.action(options, config)
    return status


def _parser() -> argparse.ArgumentParser:
    parser = command_parser("schedule")
    actions = parser.add_subparsers(required=True, metavar="{add,list,remove,run}")

    add = actions.add_parser("add", help="keep a crawl under a name, to be run again and again")
    add.add_argument("--every", metavar="6h", help="an interval; the first run is at once")
    add.add_argument("--cron", metavar='"0 6 * * 1"', help="minute hour day month weekday")
    add.add_argument("--timezone", metavar="ZONE", help="as in Asia/Kolkata (default: local)")
    add.add_argument("--time-cap", default="1h", metavar="1h", help="for one run (default: 1h)")
    pairs: dict[str, Any] = {"action": "append", "default": [], "metavar": "NAME=VALUE"}
    add.add_argument("-a", dest="arguments", help="start, depth, allow or deny", **pairs)
    add.add_argument("-s", "--set", dest="settings", help="a setting for the crawl", **pairs)
    add.add_argument("--replace", action="store_true", help="change a schedule that exists")

    show = actions.add_parser("list", help="show each schedule's last result and next run")
    show.add_argument("--json", action="store_true", help="print one JSON line a schedule")
    show.set_defaults(action=_list)

    remove = actions.add_parser("remove", help="drop a schedule; its lists and files stay")

    run = actions.add_parser("run", help="run a schedule now, and wait for the result")
    run.add_argument("--no-wait", action="store_true", help="return once the run is handed over")
    run.add_argument("--scrapyd", action="append", metavar="URL", help="use this node; repeatable")

    for named, action in ((add, _add), (remove, _remove), (run, _run)):
        named.add_argument("name")
        named.set_defaults(action=action)
    return parser


def _add(options: argparse.Namespace, config: Config) -> int:
    from topkcrawl.schedules import definition, manage, overview, runs, timing
    from topkcrawl.schedules.models import Schedule

    if (options.every is None) == (options.cron is None):
        raise BadInput('say when, with either --every 6h or --cron "0 6 * * 1"')
    schedule = Schedule(
        name=definition.checked_name(options.name),
        every=None if options.every is None else timing.parse_duration(options.every, "--every"),
        cron=options.cron and " ".join(options.cron.split()),
        timezone=timing.parse_timezone(options.timezone),
        time_cap=timing.parse_duration(options.time_cap, "--time-cap"),
        arguments=definition.checked_arguments(options.arguments),
        settings=definition.checked_settings(options.settings),
    )
    try:
        old = manage.save(schedule, may_replace=options.replace)
    except manage.NameTaken as error:
        raise BadInput(f"{error}; add --replace to change it") from None
    shown = overview.describe(schedule)
    print(f"{'Replaced' if old else 'Added'} {_heading(shown)}. Next run: {_next_run(shown)}.")
    if not runs.has_daemon():
        print(NO_DAEMON)
    return 0


def _list(options: argparse.Namespace, config: Config) -> int:
    from topkcrawl.schedules import overview, runs

    schedules = overview.describe_all()
    if options.json:
        for shown in schedules:
            write_json_line(shown)
        return 0
    for shown in schedules:
        last, current = shown["last_run"], shown["current_run"]
        rows = {
            "start": ", ".join(shown["arguments"]["start"]),
            "now": current
            and f"{current['summary']}, since {_local(shown, current['started_at'])}",
            "last run": f"{_local(shown, last['started_at'])}, {last['summary']}"
            if last
            else "none",
            "node": last and last["node"],
            "file": last and last["output"],
            "log": last and last["error"] and last["log"],
            "next run": _next_run(shown),
        }
        print_fields(_heading(shown), rows)
    if not schedules:
        print("No schedules. Add one: topkcrawl schedule add NAME --every 6h -a start=URL")
    elif not runs.has_daemon():
        print(NO_DAEMON)
    return 0


def _remove(options: argparse.Namespace, config: Config) -> int:
    from topkcrawl.alerts.models import Alert
    from topkcrawl.schedules import dispatch, runs

    schedule = _existing(options.name)
    also = " and its alert" if Alert.of_schedule(schedule.name) else ""
    dispatch.stop([run.pk for run in runs.unfinished(schedule=schedule)])
    schedule.delete()
    print(f"Removed {schedule.name}{also}. Its lists and files stay.")
    return 0


def _run(options: argparse.Namespace, config: Config) -> int:
    from topkcrawl.schedules.manual import run_now
    from topkcrawl.schedules.models import Status
    from topkcrawl.schedules.overview import summary

    schedule = _existing(options.name)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    run = run_now(schedule, config, options.scrapyd, wait=not options.no_wait)
    if not run.finished_at:
        print(f"{schedule.name}: started; `topkcrawl schedule list` will show the result")
    elif run.status in (Status.OK, Status.CAPPED):
        print(f"{schedule.name}: {summary(run)}")
        if run.lists:
            print(f"Written to the store and to {run.output}")
    else:
        print_error(f"{schedule.name}: {summary(run)}")
        return 1
    return 0


def _existing(name: str) -> "Schedule":
    from topkcrawl.schedules.manage import named

    if schedule := named(name):
        return schedule
    raise BadInput(f"no schedule is named {name!r}; see `topkcrawl schedule list`")


def _heading(shown: dict[str, Any]) -> str:
    when = f"every {shown['every']}" if shown["every"] else f'cron "{shown["cron"]}"'
    return f"{shown['name']}: {when} ({shown['timezone']}), time cap {shown['time_cap']}"


def _next_run(shown: dict[str, Any]) -> str:
    if shown["paused"]:
        return "none, since it was paused in the portal"
    is_due = datetime.fromisoformat(shown["next_run"]) <= datetime.now(UTC)
    return _local(shown, shown["next_run"]) + (" (due now)" if is_due else "")


def _local(shown: dict[str, Any], stamp: str) -> str:
    moment = datetime.fromisoformat(stamp).astimezone(ZoneInfo(shown["timezone"]))
    return f"{moment:%a %Y-%m-%d %H:%M:%S %Z}"
