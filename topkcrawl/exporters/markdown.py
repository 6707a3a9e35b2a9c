"""Markdown: a heading and a table for each list."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from topkcrawl.escaping import is_web_address, without_controls
from topkcrawl.exporters.base import ListExporter, Record
from topkcrawl.exporters.display import detail_columns, remarks
from topkcrawl.records import heading_of, shown_rank

# GitHub reads $...$ as mathematics. Some dialects have no backslash before < and &.
MARKUP = re.compile(r"[\\`*_\[\]|~$]|#(?=#*$)")
ENTITY_START = re.compile(r"&(?=#?\w+;)")


class MarkdownExporter(ListExporter):
    can_append = True

    def write(self) -> None:
        for record in self.records():
            self.write_whole("".join(f"{line}\n" for line in _section(record)).encode())


def _section(record: Record) -> Iterator[str]:
    columns = detail_columns(record)
    yield f"## {escaped(heading_of(record))}\n"
    source = [f"Source: {link(record['url'], record['url'])}", *map(escaped, remarks(record))]
    yield ", ".join(source) + "\n"
    yield row(["Rank", "Name", *(escaped(column.name) for column in columns)])
    yield row(["---:", "---", *("---:" if column.is_figure else "---" for column in columns)])
    for at, item in enumerate(record["items"]):
        details = (escaped(column.texts[at]) for column in columns)
        yield row([str(shown_rank(item)), link(item["name"], item.get("url")), *details])
    yield ""


def row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def escaped(text: str) -> str:
    line = ENTITY_START.sub("&amp;", " ".join(without_controls(text).split()))
    return MARKUP.sub(r"\\\g<0>", line).replace("<", "&lt;").replace(">", "&gt;")


def link(text: str, url: str | None) -> str:
    if not url or not is_web_address(url):
        return escaped(text)
    target = ENTITY_START.sub("&amp;", quote(url, safe="%/:?#[]@!$&'*+,;="))
    return f"[{escaped(text)}]({target})"
