"""The forms for pasting an address, mending and watching its list, and for a schedule."""

import re
from typing import Any, Self

from django import forms
from django.http import QueryDict
from django.utils import timezone
from django.utils.text import capfirst

from topkcrawl.alerts.guard import check_target
from topkcrawl.alerts.mail import is_email_address
from topkcrawl.alerts.target import checked_target, is_webhook
from topkcrawl.errors import BadInput
from topkcrawl.messages import masked
from topkcrawl.portal.forms import ParsedField, PlainForm, split_addresses
from topkcrawl.portal.operator.guard import MAX_URL_CHARS, checked_address, crawl_settings
from topkcrawl.portal.operator.schedules.details import INTERVALS, time_of_day, timing_text
from topkcrawl.schedules import cron, timing
from topkcrawl.schedules.definition import checked_name
from topkcrawl.schedules.models import Schedule

MAX_START_URLS = 100
SHORTEST_INTERVAL = 60
USUAL_INTERVAL = 21_600
IN_WORDS = {"minute": "1m", "hour": "1h", "day": "1d", "week": "1w"}
IN_WORDS |= {"hourly": "1h", "daily": "1d", "weekly": "1w"}
TIME_OF_DAY = forms.TimeField(
    input_formats=["%H:%M", "%I:%M %p", "%I:%M%p", "%I %p", "%I%p"],
    error_messages={"invalid": "Enter a valid time, such as 06:30 or 18:30."},
)


def alert_target(text: str) -> str:
    if not is_email_address(text):
        check_target(text, is_webhook=is_webhook(text))
    return checked_target(text)


def _start_urls(text: str) -> list[str]:
    if len(entries := split_addresses(text)) > MAX_START_URLS:
        raise BadInput(f"give at most {MAX_START_URLS} addresses")
    return list(dict.fromkeys(map(checked_address, entries)))


def _timing(text: str) -> dict[str, Any]:
    """A schedule's `cron` or `every`. It also reads the words in which the pages show them."""
    text = " ".join(text.lower().split()).removeprefix("every ")
    text = IN_WORDS.get(text) or re.sub(r"^(day |daily )?at ", "", text)
    if ":" in text or text.endswith(("am", "pm")):
        moment = TIME_OF_DAY.clean(text)
        return {"cron": f"{moment.minute} {moment.hour} * * *"}
    if "*" in text or "@" in text or len(text.split()) == len(cron.FIELDS):
        try:
            cron.next_by_cron(text, "UTC", timezone.now())
        except BadInput as error:
            raise BadInput(str(error).replace("--cron", "cron")) from None
        return {"cron": text}
    return {"every": checked_interval(text)}


def checked_interval(text: str) -> int:
    if (every := timing.parse_duration(text, "an interval")) < SHORTEST_INTERVAL:
        raise BadInput("the shortest interval here is 1m")
    return every


class AddressForm(PlainForm):
    url = ParsedField(checked_address, label="Address of the page", max_length=MAX_URL_CHARS)
    url.widget.attrs |= {"inputmode": "url", "placeholder": "https://example.com/best-books"}


class MendForm(PlainForm):
    first = forms.CharField(label="First item", max_length=300)
    last = forms.CharField(label="Last item", max_length=300)


class WatchForm(PlainForm):
    every = forms.TypedChoiceField()
    to = ParsedField(
        alert_target,
        label="Send its changes to",
        required=False,
        max_length=MAX_URL_CHARS,
        widget=forms.TextInput({"autocomplete": "off"}),
        help_text="An email address, or an Apprise URL such as slack://A/B/C or "
        "jsons://example.com/hook. Optional.",
    )

    def __init__(self, data: QueryDict | None, watcher: Schedule | None) -> None:
        """Offers the usual intervals, and the `watcher`'s own. That is 0 for a cron line."""
        every = (watcher.every or 0) if watcher else USUAL_INTERVAL
        super().__init__(data, initial={"every": every})
        choices = {seconds: f"Every {words}" for seconds, words in INTERVALS.items()}
        choices |= {every: capfirst(timing_text(watcher))} if watcher else {}
        self.fields["every"] = forms.TypedChoiceField(
            label="Read it", coerce=int, choices=sorted(choices.items())
        )


class ScheduleForm(PlainForm):
    name = ParsedField(checked_name, max_length=64)
    start = ParsedField(
        _start_urls,
        label="Start addresses",
        widget=forms.Textarea({"rows": 2}),
        help_text="Pages, sitemaps or feeds. One address a line.",
    )
    depth = forms.IntegerField(
        label="Links to follow",
        min_value=0,
        max_value=10,
        help_text="How many links deep to go. With 0, only these pages are read.",
    )
    when = ParsedField(
        _timing,
        max_length=200,
        help_text="An interval such as 30m, 6h or 1d; a time of day such as 06:30; "
        "or a cron line such as 0 6 * * 1.",
    )
    timezone = ParsedField(
        timing.parse_timezone,
        label="Time zone",
        max_length=64,
        help_text="Such as Asia/Kolkata or UTC.",
    )
    time_cap = ParsedField(
        lambda text: timing.parse_duration(text, "the longest run"),
        label="Longest run",
        max_length=40,
        help_text="Such as 10m or 1h.",
    )

    @classmethod
    def about(cls, schedule: Schedule, data: QueryDict | None) -> Self:
        """The form that edits a schedule. It leaves alone a crawl that it could not describe."""
        when = timing.duration_text(schedule.every) if schedule.every else schedule.cron
        initial = {
            "name": schedule.name,
            "start": "\n".join(schedule.arguments["start"]),
            "depth": schedule.arguments.get("depth"),
            "when": time_of_day(schedule) or when,
            "timezone": schedule.timezone,
            "time_cap": timing.duration_text(schedule.time_cap),
        }
        form = cls(data, initial=initial)
        if not _is_the_portals(schedule):
            del form.fields["start"], form.fields["depth"]
        return form

    def filled(self, schedule: Schedule) -> Schedule:
        given = self.cleaned_data
        schedule.every, schedule.cron = given["when"].get("every"), given["when"].get("cron")
        schedule.name, schedule.timezone = given["name"], given["timezone"]
        schedule.time_cap = given["time_cap"]
        if "start" in given:
            schedule.arguments = {"start": given["start"], "depth": str(given["depth"])}
            schedule.settings = crawl_settings(given["start"])
        return schedule


def _is_the_portals(schedule: Schedule) -> bool:
    """Whether the form can say all that the schedule crawls, and how."""
    starts = schedule.arguments["start"]
    are_plain = all(url.startswith("http") and masked(url) == url for url in starts)
    is_guarded = schedule.settings == crawl_settings(starts)
    return are_plain and is_guarded and schedule.arguments.keys() == {"start", "depth"}
