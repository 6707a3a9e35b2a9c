"""Wraps a JSON document in a page, so that its ranking is read as embedded data is."""

import json
from html import escape
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from topkcrawl.text import one_line, word_key

TITLE_KEYS = ("title", "headline", "name")


def json_to_html(text: str, url: str) -> str:
    """A page with the document's own title, or else its file's name. Raises ValueError."""
    value = json.loads(text, strict=False)
    name = word_key(PurePosixPath(unquote(urlsplit(url).path)).name.partition(".")[0])
    title = escape(_title_in(value) or name)
    # The keys above an array tell what it holds, so the file's name stands in for a bare one's.
    data = f"{{{json.dumps(name)}: {text}}}" if isinstance(value, list) else text
    script = data.replace("<", r"\u003c")
    return (
        f'<title>{title}</title><h1>{title}</h1><script type="application/json">{script}</script>'
    )


def _title_in(value: object) -> str:
    """The title at the top of the document, or in a wrapper such as "feed" or "meta"."""
    if not isinstance(value, dict):
        return ""
    holders = [value, *(part for part in value.values() if isinstance(part, dict))]
    texts = (holder.get(key) for key in TITLE_KEYS for holder in holders)
    return next((one_line(text) for text in texts if text and isinstance(text, str)), "")
