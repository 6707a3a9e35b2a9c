"""Rewrites the patterns of mends, which were lists of [tag, name, position] steps, as XPath."""

import json
import re
from contextlib import suppress
from typing import Any

from django.db import migrations

# A step's name was the element's first class, or else its id, that is not like one of these.
VARYING = r"(?:(?=\S*(?:\d{3}|[-_]\d+\b|odd|even|first|last|active|current))\S+(?:\s+|$))*"
LAST_POSITION = 12  # it stood for all later ones too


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
    for client in apps.get_model("clients", "Client").objects.exclude(mends={}):
        for mend in client.mends.values():
            with suppress(TypeError, ValueError):  # a broken pattern selects nothing, as before
                routes = json.loads(mend["pattern"])
                mend["pattern"] = json.dumps([rewritten(*route) for route in routes])
        client.save(update_fields=["mends"])


class Migration(migrations.Migration):
    dependencies = [("clients", "0005_decisions")]

    operations = [migrations.RunPython(rewrite_patterns, migrations.RunPython.noop)]
