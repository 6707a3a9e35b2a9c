"""The forms of the operator's pages for lists and schedules."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.utils import timezone

from topkcrawl.alerts.guard import check_target
from topkcrawl.alerts.mail import is_email_address
from topkcrawl.alerts.target import checked_target
from topkcrawl.errors import BadInput
from topkcrawl.portal.forms import addresses, sentence
from topkcrawl.portal.operator.guard import MAX_URL_CHARS, checked_address, crawl_settings
from topkcrawl.schedules import cron, timing
from topkcrawl.schedules.definition import checked_name
from topkcrawl.schedules.models import Schedule

MAX_START_URLS = 100
SHORTEST_INTERVAL = 60
INTERVALS = {60: "minute", 900: "15 minutes", 3600: "hour", 21_600: "6 hours", 86_400: "day"}
INTERVALS |= {604_800: "week"}
IN_WORDS = {"minute": "1m", "hour": "1h", "day": "1d", "week": "1w"}
IN_WORDS |= {"hourly": "1h", "daily": "1d", "weekly": "1w"}
TIME_OF_DAY = forms.TimeField(
    input_formats=["%H:%M", "%I:%M %p", "%I:%M%p", "%I %p", "%I%p"],
    error_messages={"invalid": "Enter a valid time, such as 06:30 or 18:30."},
)


@contextmanager
def _as_form_error() -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        raise forms.ValidationError(sentence(str(error).replace("--cron", "cron"))) from None


class PlainForm(forms.Form):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.label_suffix = ""


class AddressForm(PlainForm):
    url = forms.CharField(
        label="Address of the page",
        max_length=MAX_URL_CHARS,
        widget=forms.TextInput(
            {"inputmode": "url", "placeholder": "https://example.com/best-books"}
        ),
    )

    def clean_url(self) -> str:
        with _as_form_error():
            return checked_address(self.cleaned_data["url"])


class MendForm(PlainForm):
    first = forms.CharField(label="First item", max_length=300)
    last = forms.CharField(label="Last item", max_length=300)


class WatchForm(PlainForm):
    every = forms.TypedChoiceField(
        label="Read it", coerce=int, choices=[(s, f"Every {w}") for s, w in INTERVALS.items()]
    )
    to = forms.CharField(
        label="Send its changes to",
        required=False,
        max_length=MAX_URL_CHARS,
        widget=forms.TextInput({"autocomplete": "off"}),
        help_text="An email address, or an Apprise URL such as slack://A/B/C or "
        "jsons://example.com/hook. Optional.",
    )

    def clean_to(self) -> str:
        if not (target := self.cleaned_data["to"]):
            return ""
        with _as_form_error():
            if not is_email_address(target):
                check_target(target)
            return checked_target(target)


class ScheduleForm(PlainForm):
    name = forms.CharField(max_length=64)
    start = forms.CharField(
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
    when = forms.CharField(
        max_length=200,
        help_text="An interval such as 30m, 6h or 1d; a time of day such as 06:30; "
        "or a cron line such as 0 6 * * 1.",
    )
    timezone = forms.CharField(
        label="Time zone", max_length=64, help_text="Such as Asia/Kolkata or UTC."
    )
    time_cap = forms.CharField(label="Longest run", max_length=40, help_text="Such as 10m or 1h.")

    def clean_name(self) -> str:
        with _as_form_error():
            return checked_name(self.cleaned_data["name"])

    def clean_start(self) -> list[str]:
        if len(entries := addresses(self.cleaned_data["start"])) > MAX_START_URLS:
            raise forms.ValidationError(f"Give at most {MAX_START_URLS} addresses.")
        with _as_form_error():
            return list(dict.fromkeys(map(checked_address, entries)))

    def clean_when(self) -> dict[str, Any]:
        """It also takes the words in which the page tells a schedule's timing."""
        text = " ".join(self.cleaned_data["when"].lower().split()).removeprefix("every ")
        text = IN_WORDS.get(text) or re.sub(r"^(day |daily )?at ", "", text)
        with _as_form_error():
            if ":" in text or text.endswith(("am", "pm")):
                moment = TIME_OF_DAY.clean(text)
                return {"cron": f"{moment.minute} {moment.hour} * * *"}
            if "*" in text or "@" in text or len(text.split()) == len(cron.FIELDS):
                cron.next_by_cron(text, "UTC", timezone.now())
                return {"cron": text}
            if (every := timing.parse_duration(text, "an interval")) < SHORTEST_INTERVAL:
                raise BadInput("the shortest interval here is 1m")
            return {"every": every}

    def clean_timezone(self) -> str:
        with _as_form_error():
            return timing.parse_timezone(self.cleaned_data["timezone"])

    def clean_time_cap(self) -> int:
        with _as_form_error():
            return timing.parse_duration(self.cleaned_data["time_cap"], "the longest run")

    def schedule(self) -> Schedule:
        given = self.cleaned_data
        return Schedule(
            **given["when"],
            name=given["name"],
            timezone=given["timezone"],
            time_cap=given["time_cap"],
            arguments={"start": given["start"], "depth": str(given["depth"])},
            settings=crawl_settings(given["start"]),
        )
