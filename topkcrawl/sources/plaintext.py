"""Reads a plain-text file as a page."""

import re
from html import escape

from topkcrawl.text import COLOUR_CODE

MARKDOWN_HEADING = re.compile(r"(#{1,6})\s+(.*)")
UNDERLINE = re.compile(r"[=\-_*~]{3,}")
LIST_MARKER = re.compile(r"\s*(?:#?\d{1,4}[.):]|[-*•–])\s")
# A line this long was probably wrapped by an editor, so the next one continues it.
WRAPPED_WIDTH = 60


def text_to_html(text: str) -> str:
    """Converts plain text to HTML. The first line is the title; blank lines end paragraphs."""
    pieces: list[list[list[str]]] = [[]]  # of each row of each paragraph
    previous = ""
    for row in COLOUR_CODE.sub("", text.lstrip("\ufeff")).splitlines():
        stripped = row.strip()
        if not stripped or UNDERLINE.fullmatch(stripped):
            pieces.append([])
        elif heading := MARKDOWN_HEADING.fullmatch(stripped):
            pieces += [[[f"{heading[1]} {heading[2]}"]], []]
        elif pieces[-1] and _continues(previous, row):
            pieces[-1][-1].append(stripped)
        else:
            pieces[-1].append([stripped])
        previous = row
    paragraphs = [list(map(" ".join, rows)) for rows in pieces if rows]
    if not paragraphs:
        return ""
    title = escape(paragraphs[0].pop(0).lstrip("# "))
    return f"<title>{title}</title><h1>{title}</h1>" + "".join(map(_markup, paragraphs))


def _continues(previous: str, row: str) -> bool:
    wrapped = len(previous) >= WRAPPED_WIDTH and row.lstrip()[0].islower()
    return wrapped and not LIST_MARKER.match(row)


def _markup(rows: list[str]) -> str:
    if len(rows) == 1 and (heading := MARKDOWN_HEADING.fullmatch(rows[0])):
        level = len(heading[1])
        return f"<h{level}>{escape(heading[2])}</h{level}>"
    return f"<p>{'<br>'.join(map(escape, rows))}</p>"
