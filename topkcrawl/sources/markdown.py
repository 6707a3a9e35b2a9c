"""Reads Markdown as a page: CommonMark, with GitHub's tables and a front matter's title."""

import re
from html import escape

from topkcrawl.extraction.page.headlines import read_headlines
from topkcrawl.text import COLOUR_CODE

MAX_CHARACTERS = 2_000_000  # converting is far slower than parsing HTML
FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*\n(?=[\w-]+ *[:=]|#[^\n]*\n[\w-]+ *[:=])(.*?)\n(?:\1|\.\.\.)[ \t]*$",
    re.S | re.M,
)
TITLE = re.compile(r"^title *[:=][ >|-]*(.*(?:\n[ \t]+.*)*)", re.IGNORECASE | re.MULTILINE)
# A heading, a link, bold words or a table's rule.
SIGNS = re.compile(r"^#{1,6} +\S|\]\([^()\s]+\)|\*\*\w[^*\n]*\*\*|^\|? *:?-{3,}:? *\|", re.M)


def looks_like_markdown(text: str) -> bool:
    return bool(SIGNS.search(text))


def markdown_to_html(text: str) -> str:
    """Converts Markdown to HTML, titled by its front matter, main heading or first line."""
    from markdown_it import MarkdownIt

    text = COLOUR_CODE.sub("", text).replace("\0", "")
    text, title = re.sub(r"\r\n?", "\n", text).lstrip("\ufeff\n"), ""
    if front := FRONT_MATTER.match(text):
        text = text[front.end() :]
        if stated := TITLE.search(front[2]):
            title = " ".join(stated[1].split())
            title = title[1:-1] if title[:1] in "\"'" and title.endswith(title[:1]) else title
    # Lines that people broke stay apart: "Price: $49" above "Weight: 1 kg".
    converter = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"])
    body: str = converter.render(text)
    if not title:
        first_line = converter.renderInline(text.strip().partition("\n")[0].strip("# "))
        headings = read_headlines(body).h1 or read_headlines(f"<h1>{first_line}</h1>").h1
        title = headings[0] if headings else ""
    return f"<!DOCTYPE html><title>{escape(title)}</title><body>{body}"
