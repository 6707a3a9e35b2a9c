"""Brings the problems and retirement times that the first release stored to today's form."""

import re
from datetime import date, datetime, time
from typing import Any
from zoneinfo import ZoneInfo

from django.db import migrations

CLASS_NAME = r"(?:[A-Z]\w*[A-Z][a-z]+|Error|Exception)"
CAUSES = {
    r"ssl|tls|certificate": "no secure connection could be made",
    r"ParseError|BadResponse|BadHeaders": "the site's answer is not valid HTTP",
    r"ConnectionLost|ConnectionDone|reset": "the site closed the connection without an answer",
    r"timeout|timed out": "the site took too long to answer",
    r"tunnel|proxy": "the proxy could not reach the site",
    r"": "the site could not be reached",
}
PLAINER = {
    "no whole answer within DOWNLOAD_TIMEOUT": "the site took too long to answer",
    "larger than DOWNLOAD_MAXSIZE": "the page is too large",
    "the site asks for a wait past TOPK_MAX_RETRY_AFTER": "the site is busy",
}


def plain(problem: str) -> str:
    if found := re.search(rf"(?s)(?:^|(?<=\()|(?<=: )){CLASS_NAME}: .*", problem):
        words = next(w for sign, w in CAUSES.items() if re.search(sign, found[0], re.IGNORECASE))
        before = problem[: found.start()]
        problem = before + words + ")" * before.endswith("(")
    for technical, words in PLAINER.items():
        problem = problem.replace(technical, words)
    return re.sub(rf" \({CLASS_NAME}\)$", "", problem)


def upgrade(apps: Any, editor: Any) -> None:
    for table in ("Client", "ClientPage"):
        rows = apps.get_model("clients", table).objects
        for problem in set(rows.exclude(problem="").values_list("problem", flat=True)):
            rows.filter(problem=problem).update(problem=plain(problem))
    # These were retired when a poll noticed their end, and now at the end itself.
    entries = apps.get_model("clients", "Entry").objects
    retired = entries.filter(kind__in=("event", "offer")).exclude(retired_at=None)
    fields = "pk", "kind", "date", "ends", "retired_at", "client__timezone"
    for pk, kind, first, last, retired_at, zone in list(retired.values_list(*fields)):
        day = last or (first if kind == "event" else None)
        if day and day < retired_at.astimezone(ZoneInfo(zone)).date():
            end = datetime.combine(max(day, date(1900, 1, 1)), time(23, 59, 59), ZoneInfo(zone))
            entries.filter(pk=pk).update(retired_at=end)


class Migration(migrations.Migration):
    dependencies = [("clients", "0006_patterns_as_xpath")]

    operations = [migrations.RunPython(upgrade, migrations.RunPython.noop)]
