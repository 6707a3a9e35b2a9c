"""A list as a table in a notebook."""

from jinja2 import Environment

from topkcrawl.escaping import is_web_address, without_controls
from topkcrawl.exporters.base import Record
from topkcrawl.exporters.display import detail_columns, remarks
from topkcrawl.records import shown_rank

MAX_ROWS = 100
MAX_CELL_CHARS = 160
# Without the two classes, a notebook sets the text between two dollar signs as mathematics.
TABLE = """\
{% macro link(text, url) -%}
{% if url is web_address %}<a href="{{ url }}" rel="noreferrer">{{ text }}</a>
{%- else %}{{ text }}{% endif %}
{%- endmacro %}
<div class="tex2jax_ignore mathjax_ignore">
<p><strong dir="auto">{{ link(record.title, record.url) }}</strong>
{%- for remark in remarks %} · {{ remark }}{% endfor %}</p>
<table>
<thead><tr><th style="text-align: end">Rank</th><th style="text-align: start">Name</th>
{% for column in columns %}
<th style="text-align: {{ 'end' if column.is_figure else 'start' }}">{{ column.name }}</th>
{% endfor %}
</tr></thead>
<tbody>
{% for item in record["items"] %}
{% set row = loop.index0 %}
<tr><td style="text-align: end">{{ shown_rank(item) }}</td>
<td style="text-align: start" dir="auto">{{ link(item.name, item.url) }}</td>
{% for column in columns %}
<td style="text-align: {{ 'end' if column.is_figure else 'start' }}">
{{- column.texts[row] | truncate(max_chars, end="…") }}</td>
{% endfor %}
</tr>
{% endfor %}
</tbody>
</table>
</div>"""


def html_table(record: Record) -> str:
    notes, count = remarks(record), len(record["items"])
    if count > MAX_ROWS:
        notes.append(f"the first {MAX_ROWS} of {count:,} items")
    shown = record | {"items": record["items"][:MAX_ROWS]}
    environment = Environment(autoescape=True, trim_blocks=True)
    environment.tests["web_address"] = is_web_address
    table = environment.from_string(TABLE).render(
        record=shown,
        columns=detail_columns(shown),
        remarks=notes,
        shown_rank=shown_rank,
        max_chars=MAX_CELL_CHARS,
    )
    return without_controls(table)
