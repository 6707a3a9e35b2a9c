"""HTML: one page that needs nothing else, with contents and a table for each list."""

from importlib.resources import files
from typing import BinaryIO

from topkcrawl.escaping import is_web_address, without_controls
from topkcrawl.exporters.base import ListExporter
from topkcrawl.exporters.display import detail_columns, remarks
from topkcrawl.records import Json, heading_of, shown_rank


class HtmlExporter(ListExporter):
    def write(self) -> None:
        values: Json = {"count": self.count, "records": self.records, "remarks": remarks}
        write_page(self.file, "lists.html", values | {"columns_of": detail_columns})


def write_page(file: BinaryIO, template: str, values: Json) -> None:
    from jinja2 import Environment, FunctionLoader

    loader = FunctionLoader(lambda name: files(__package__).joinpath(name).read_text("utf-8"))
    environment = Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.tests["web_address"] = is_web_address
    environment.filters |= {"shown_rank": shown_rank, "heading_of": heading_of}
    page = environment.get_template(template).stream(values)
    page.enable_buffering(500)
    for piece in page:
        file.write(without_controls(piece).encode())
