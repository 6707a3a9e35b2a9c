"""Markdown: a heading and a table for each list."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from topkcrawl.escaping import is_web_address, without_controls
from topkcrawl.exporters.base import ListExporter, Record
from topkcrawl.exporters.display import detail_columns, remarks
from topkcrawl.records import shown_rank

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
    yield f"## {_text(record['title'])}\n"
    source = [f"Source: {_link(record['url'], record['url'])}", *map(_text, remarks(record))]
    yield ", ".join(source) + "\n"
    yield _row(["Rank", "Name", *(_text(column.name) for column in columns)])
    yield _row(["---:", "---", *("---:" if column.is_figure else "---" for column in columns)])
    for row, item in enumerate(record["items"]):
        details = (_text(column.texts[row]) for column in columns)
        yield _row([str(shown_rank(item)), _link(item["name"], item.get("url")), *details])
    yield ""


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _text(text: str) -> str:
    line = ENTITY_START.sub("&amp;", " ".join(without_controls(text).split()))
    return MARKUP.sub(r"\\\g<0>", line).replace("<", "&lt;").replace(">", "&gt;")


def _link(text: str, url: str | None) -> str:
    if not url or not is_web_address(url):
        return _text(text)
    target = ENTITY_START.sub("&amp;", quote(url, safe="%/:?#[]@!$&'*+,;="))
    return f"[{_text(text)}]({target})"
