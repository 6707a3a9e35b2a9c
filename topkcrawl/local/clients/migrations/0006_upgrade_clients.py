"""Brings the patterns, problems and retirement times of earlier releases to today's form."""

import json
import re
from contextlib import suppress
from datetime import date, datetime, time
from typing import Any
from zoneinfo import ZoneInfo

from django.db import migrations

# A step's name was the element's first class, or else its id, that is not like one of these.
VARYING = r"(?:(?=\S*(?:\d{3}|[-_]\d+\b|odd|even|first|last|active|current))\S+(?:\s+|$))*"
LAST_POSITION = 12  # it stood for all later ones too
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


def matches(text: str, pattern: str) -> str:
    return "[re:test({}, '^{}')]".format(text, pattern.replace("'", r"\x27"))


def as_xpath(tag: str, name: str | None, position: int | None) -> str:
    step = "/*" + matches("name()", re.escape(tag.removeprefix("block-")) + "$")
    if position is not None:
        step += f"[position() {'>=' if position == LAST_POSITION else '='} {position + 1}]"
    if name is not None:
        rest = re.escape(name) + r"(?:\s|$)" if name else "$"
        step += matches("concat(@class, ' ', @id)", r"\s*" + VARYING + rest)
    return step


def rewritten(steps: list[Any], line: int | None) -> tuple[str, str, int | None]:
    path = "(/html | /html/body)" + "".join(as_xpath(*step) for step in steps)
    return path, steps[-1][0] if steps else "body", line


def rewrite_patterns(apps: Any, editor: Any) -> None:
    """Rewrites the patterns of mends, which were lists of [tag, name, position], as XPath."""
    for client in apps.get_model("clients", "Client").objects.exclude(mends={}):
        for mend in client.mends.values():
            with suppress(TypeError, ValueError):  # a broken pattern selects nothing, as before
                routes = json.loads(mend["pattern"])
                mend["pattern"] = json.dumps([rewritten(*route) for route in routes])
        client.save(update_fields=["mends"])


def plain(problem: str) -> str:
    if found := re.search(rf"(?s)(?:^|(?<=\()|(?<=: )){CLASS_NAME}: .*", problem):
        words = next(w for sign, w in CAUSES.items() if re.search(sign, found[0], re.IGNORECASE))
        before = problem[: found.start()]
        problem = before + words + ")" * before.endswith("(")
    for technical, words in PLAINER.items():
        problem = problem.replace(technical, words)
    return re.sub(rf" \({CLASS_NAME}\)$", "", problem)


def rewrite_problems_and_retirements(apps: Any, editor: Any) -> None:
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
    dependencies = [("clients", "0005_decisions")]

    operations = [
        migrations.RenameField("clientpage", "reading", "reader_version"),
        migrations.RunPython(rewrite_patterns, migrations.RunPython.noop),
        migrations.RunPython(rewrite_problems_and_retirements, migrations.RunPython.noop),
    ]
