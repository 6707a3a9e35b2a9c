"""Shows a list as a table in a notebook."""

from importlib.resources import files

from jinja2 import Environment

from topkcrawl.escaping import is_web_address, without_controls
from topkcrawl.exporters.base import Record
from topkcrawl.exporters.display import detail_columns, remarks
from topkcrawl.records import heading_of, shown_rank

MAX_ROWS = 100
MAX_CELL_CHARS = 160


def html_table(record: Record) -> str:
    notes, count = remarks(record), len(record["items"])
    if count > MAX_ROWS:
        notes.append(f"the first {MAX_ROWS} of {count:,} items")
    shown = record | {"items": record["items"][:MAX_ROWS]}
    environment = Environment(autoescape=True, trim_blocks=True)
    environment.tests["web_address"] = is_web_address
    source = files(__package__).joinpath("notebook.html").read_text(encoding="utf-8")
    table = environment.from_string(source).render(
        record=shown | {"title": heading_of(record)},
        columns=detail_columns(shown),
        remarks=notes,
        shown_rank=shown_rank,
        max_chars=MAX_CELL_CHARS,
    )
    return without_controls(table)
