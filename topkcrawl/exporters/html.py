"""HTML: one page that needs nothing else, with contents and a table for each list."""

from importlib.resources import files

from topkcrawl.escaping import is_web_address, without_controls
from topkcrawl.exporters.base import ListExporter
from topkcrawl.exporters.display import detail_columns, remarks
from topkcrawl.records import shown_rank


class HtmlExporter(ListExporter):
    def write(self) -> None:
        from jinja2 import Environment

        environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
        environment.tests["web_address"] = is_web_address
        environment.filters["shown_rank"] = shown_rank
        source = files(__package__).joinpath("lists.html").read_text(encoding="utf-8")
        page = environment.from_string(source).stream(
            count=self.count, records=self.records, columns_of=detail_columns, remarks=remarks
        )
        page.enable_buffering(500)
        for piece in page:
            self.file.write(without_controls(piece).encode())
