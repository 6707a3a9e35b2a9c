"""Watches a list, with a schedule for its one address and an alert of the same name."""

import re
from itertools import count

from topkcrawl.alerts.manage import add_alert
from topkcrawl.alerts.models import Alert
from topkcrawl.portal.operator.guard import crawl_settings
from topkcrawl.schedules import manage
from topkcrawl.schedules.definition import name_words
from topkcrawl.schedules.models import Schedule
from topkcrawl.store.database import exclusively
from topkcrawl.urls import site_of

TIME_CAP = 3600
MAX_STEM_CHARS = 56  # with room for a number


def watcher_of(url: str) -> Schedule | None:
    """The schedule that watches this address. Unguarded ones are the command line's to change."""
    for schedule in Schedule.objects.order_by("pk"):
        is_guarded = schedule.settings.get("PUBLIC_ADDRESSES_ONLY") == "1"
        if is_guarded and schedule.arguments == _arguments(url):
            return schedule
    return None


def watch(url: str, title: str, every: int, timezone: str, target: str) -> Schedule:
    """Saves the address's schedule, and its alert if there is a `target`, over any earlier ones.

    An earlier schedule keeps its pause, and its times too if `every` is 0.
    """
    with exclusively("watching"):
        schedule = watcher_of(url) or Schedule(
            name=_free_name(title, url),
            timezone=timezone,
            time_cap=TIME_CAP,
            arguments=_arguments(url),
            settings=crawl_settings([url]),
        )
        if every:
            schedule.every, schedule.cron = every, None
        if schedule.pk:
            manage.edit(schedule)
        else:
            manage.save(schedule, may_replace=False)
        if target and (alert := Alert.of_schedule(schedule.name)):  # it keeps its outbox
            Alert.objects.filter(pk=alert.pk).update(target=target, error="")
        elif target:
            add_alert(schedule.name, target, url=url, is_guarded=True)
    return schedule


def _arguments(url: str) -> dict[str, object]:
    return {"start": [url], "depth": "0"}


def _free_name(title: str, url: str) -> str:
    words = name_words(title) or re.findall(r"[\w.]*\w", site_of(url))
    stem = " ".join(words)[:MAX_STEM_CHARS].strip(" .")
    used = [*Schedule.objects.values_list("name"), *Alert.objects.values_list("name")]
    taken = {name.casefold() for (name,) in used}
    names = (f"{stem} {number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if name.casefold() not in taken)
