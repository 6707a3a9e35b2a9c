"""Watches a list, with a schedule for its one address and an alert of the same name."""

import re
from itertools import count

from topkcrawl.alerts.filters import Filters
from topkcrawl.alerts.manage import add_alert, redirect_alert
from topkcrawl.alerts.models import Alert
from topkcrawl.portal.operator.guard import crawl_settings
from topkcrawl.schedules import manage
from topkcrawl.schedules.definition import name_words
from topkcrawl.schedules.models import Schedule
from topkcrawl.store.database import exclusively
from topkcrawl.urls import site_of

TIME_CAP = 3600
MAX_STEM_CHARS = 56  # with room for a number


def watchers() -> list[Schedule]:
    """The schedules that watch one address. Unguarded ones are the command line's to change."""
    return [
        schedule
        for schedule in Schedule.objects.order_by("pk")
        if schedule.settings.get("PUBLIC_ADDRESSES_ONLY") == "1"
        and schedule.arguments == _arguments(schedule.arguments["start"][0])
    ]


def watcher_of(url: str) -> Schedule | None:
    return next((each for each in watchers() if each.arguments == _arguments(url)), None)


def watch(
    url: str,
    title: str,
    every: int,
    timezone: str,
    target: str,
    *,
    settings: dict[str, str] | None = None,
    filters: Filters | None = None,
    secret: str | None = None,
) -> Schedule:
    """Saves the address's schedule, and its alert if there is a `target`, over any earlier ones.

    An earlier schedule keeps its pause, and its times too if `every` is 0.
    """
    with exclusively("watching"):
        schedule = watcher_of(url) or Schedule(
            name=_free_name(title, url),
            timezone=timezone,
            time_cap=TIME_CAP,
            arguments=_arguments(url),
            settings=crawl_settings([url]) | (settings or {}),
        )
        if every:
            schedule.every, schedule.cron = every, None
        if schedule.pk:
            manage.edit(schedule)
        else:
            manage.save(schedule, may_replace=False)
        if target and (alert := Alert.of_schedule(schedule.name)):
            redirect_alert(alert, target, filters, secret)
        elif target:
            add_alert(
                schedule.name, target, url=url, filters=filters, secret=secret, is_guarded=True
            )
    return schedule


def unwatch(name: str) -> bool:
    """Removes the watch of that name, whose alert goes with it. Returns whether there was one."""
    with exclusively("watching"):
        found = [schedule.pk for schedule in watchers() if schedule.name == name]
        Schedule.objects.filter(pk__in=found).delete()
    return bool(found)


def _arguments(url: str) -> dict[str, object]:
    return {"start": [url], "depth": "0"}


def _free_name(title: str, url: str) -> str:
    words = name_words(title) or re.findall(r"[\w.]*\w", site_of(url))
    stem = " ".join(words)[:MAX_STEM_CHARS].strip(" .")
    used = [*Schedule.objects.values_list("name"), *Alert.objects.values_list("name")]
    taken = {name.casefold() for (name,) in used}
    names = (f"{stem} {number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if name.casefold() not in taken)
