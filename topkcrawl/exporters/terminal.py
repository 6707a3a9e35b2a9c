"""Shows lists on standard output: tables for a person, JSON lines for a program."""

import json
import os
import sys
from typing import Any

from topkcrawl.messages import printable
from topkcrawl.records import heading_of, shown_rank

MAX_COLUMNS = 4


def show(record: dict[str, Any], style: str) -> None:
    """Print the list in that style, which is a value of TOPK_PRINT."""
    if style == "tables" or (style == "auto" and sys.stdout.isatty()):
        _show_table(record)
    elif style != "none":
        write_json_line(record)


def write_json_line(value: dict[str, Any]) -> None:
    """Print the value as one line of JSON, in UTF-8 whatever the locale, and flush it."""
    sys.stdout.buffer.write(json.dumps(value, ensure_ascii=False).encode(errors="replace") + b"\n")
    sys.stdout.buffer.flush()


def abandon_standard_output() -> None:
    """Point standard output at the null device, or Python would retry a failed write on exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _show_table(record: dict[str, Any]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    def text(value: object, style: str = "") -> Text:
        return Text(printable(str(value)), style)

    columns = [column["name"] for column in record["schema"]]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    table.add_column("#", justify="right")
    for name in ["Name", *columns[:MAX_COLUMNS]]:
        table.add_column(text(name), overflow="fold")
    group = None
    for item in record["items"]:
        if group != (group := item.get("group")) and group:
            table.add_row("", text(group, "bold"))
        cells = [item["attributes"].get(name, {}).get("text", "") for name in columns[:MAX_COLUMNS]]
        table.add_row(*map(text, [shown_rank(item), item["name"], *cells]))

    fields = ("k", "concept", "criterion", "time", "location", "confidence")
    facts = [f"{name}: {record[name]}" for name in fields if record[name] is not None]
    if not record["complete"]:
        facts.append("incomplete")
    console = Console()
    guess = f"Guess {record['guess']}: " if "guess" in record else ""
    console.print(text(guess + heading_of(record), "bold"))
    console.print(text(record["url"], "dim"), soft_wrap=True)
    console.print(text(", ".join(facts), "dim"))
    console.print(table)
    if columns[MAX_COLUMNS:]:
        console.print(text("Also in the record: " + ", ".join(columns[MAX_COLUMNS:]), "dim"))
    console.print()
