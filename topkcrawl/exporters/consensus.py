"""Writes a consensus in each export format."""

from collections.abc import Callable, Iterator
from typing import Any, BinaryIO

from scrapy.exporters import BaseItemExporter

from topkcrawl.exporters import csv, html, markdown, parquet, xlsx
from topkcrawl.exporters.consensus_table import COLUMNS, shown_table, typed_rows
from topkcrawl.exporters.sheets import Book, Link, Row
from topkcrawl.records import Json, shown_rank

IN_THE_CHART = 15


def write_consensus(consensus: Json, file: BinaryIO, exporter: type[Any]) -> None:
    """Writes in that exporter's format. Scrapy's own, such as JSON lines, get the items whole."""
    if write := next((own for kind, own in WRITERS.items() if issubclass(exporter, kind)), None):
        write(consensus, file)
        return
    plain = exporter(file, encoding="utf-8")
    plain.start_exporting()
    for item in consensus["items"]:
        plain.export_item(item)
    plain.finish_exporting()


def _csv(consensus: Json, file: BinaryIO) -> None:
    csv.write_header(file, list(COLUMNS))
    csv.write_rows(file, (row.values() for row in typed_rows(consensus)))


def _parquet(consensus: Json, file: BinaryIO) -> None:
    parquet.write_rows(file, COLUMNS, typed_rows(consensus))


def _html(consensus: Json, file: BinaryIO) -> None:
    table = shown_table(consensus)
    html.write_page(file, "consensus.html", consensus | table | {"charted": IN_THE_CHART})


def _markdown(consensus: Json, file: BinaryIO) -> None:
    file.write("".join(f"{line}\n" for line in _markdown_lines(consensus)).encode())


def _markdown_lines(consensus: Json) -> Iterator[str]:
    table, text = shown_table(consensus), markdown.escaped
    yield f"## Consensus: {text(consensus['query'])}\n"
    yield from (f"{text(line)}\n" for line in (consensus["summary"], *consensus["notes"]))
    headings = table["headings"]
    yield markdown.row(["Rank", "Name", *(each["text"] for each in headings), "Sources"])
    yield markdown.row(["---:", "---", *("---" + ":" * h["is_figure"] for h in headings), "---"])
    for row in table["rows"]:
        sources = (markdown.link(f"[{s['number']}] {s['place']}", s["url"]) for s in row["sources"])
        cells = (text(cell["text"]) for cell in row["cells"])
        yield markdown.row([str(row["rank"]), text(row["name"]), *cells, ", ".join(sources)])
    yield ""
    for each in table["lists"]:
        yield f"{each['number']}. {markdown.link(each['heading'], each['url'])}, {each['remarks']}"


def _xlsx(consensus: Json, file: BinaryIO) -> None:
    book = Book()
    book.add_table("Consensus", [[*COLUMNS], *([*row.values()] for row in typed_rows(consensus))])
    book.add_table("Votes", list(_votes(consensus)))
    lists: list[Row] = [["id", "title", "section", "site", "date", "url", "left_out"]]
    for each in consensus["lists"] + consensus["left_out"]:
        fields = (each[name] for name in ("id", "title", "section", "site", "date"))
        lists.append([*fields, Link(each["url"]), each.get("reason")])
    book.add_table("Lists", lists)
    notes = (f"Consensus: {consensus['query']}", consensus["summary"], *consensus["notes"])
    book.add_table("Notes", [[note] for note in notes])
    book.save(file)


def _votes(consensus: Json) -> Iterator[Row]:
    fields = ("site", "date", "price", "rating", "award", "id")
    yield ["name", "rank_in_list", "own", *fields, "url"]
    for item in consensus["items"]:
        for each in item["sources"]:
            vote = [item["name"], shown_rank(each), "yes" if each["own"] else "no"]
            yield [*vote, *map(each.get, fields), Link(each["url"])]


WRITERS: dict[type[BaseItemExporter], Callable[[Json, BinaryIO], None]] = {
    csv.CsvExporter: _csv,
    html.HtmlExporter: _html,
    markdown.MarkdownExporter: _markdown,
    parquet.ParquetExporter: _parquet,
    xlsx.XlsxExporter: _xlsx,
}
