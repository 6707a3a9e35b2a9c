"""Reads a page's title and headings without building its DOM."""

import re
from dataclasses import dataclass
from html import unescape

from topkcrawl.text import one_line

MAX_HEADLINE_CHARS = 300
MAX_HEADLINES = 3
MAX_HEADLINE_MARKUP = 4000

OPENING = re.compile(
    r"<(?=[!hHmMsStT])"  # which rules most tags out at once
    r"(?i:(?P<comment>!--)|(?P<tag>title|h1|h2|meta|html|script|style|svg|template)(?=[\s>/]))"
)
TAG_REST = re.compile(r"""(?:[^<>"']|"[^"]{0,2000}"|'[^']{0,2000}'){0,2000}+>""")
CLOSING = {
    tag: re.compile(f"</{tag}", re.IGNORECASE) for tag in ("script", "style", "svg", "template")
} | {"comment": re.compile("-->")}
TEXT_END = re.compile(r"</(?:title|h[1-6])", re.IGNORECASE)
ATTRIBUTE = re.compile(r"""(?<![\w:-])([\w:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
UNREAD_MARKUP = re.compile(r"<(script|style|svg)\b.*?</\1>|<!--.*?-->", re.IGNORECASE | re.DOTALL)
BREAKING_TAG = re.compile(r"</?(?:br|div|p|small)\b[^<>]*>", re.IGNORECASE)
TAG = re.compile(r"</?[a-zA-Z][^<>]*>")


@dataclass(frozen=True)
class Headlines:
    title: str = ""
    og_title: str = ""
    h1: tuple[str, ...] = ()
    # Where <h1> is missing or names the site, the headline is the first <h2>.
    h2: str = ""
    language: str | None = None


def read_headlines(html: str, *, to_first_h1: bool = False) -> Headlines:
    """Scans the markup once for headlines. Most pages are dropped on these, before any parse."""
    texts: dict[str, list[str]] = {"title": [], "h1": [], "h2": []}
    og_title, language, position = "", None, 0
    unclosed: set[str] = set()
    while not (to_first_h1 and texts["h1"]) and (opening := OPENING.search(html, position)):
        tag, position = (opening["tag"] or "comment").lower(), opening.end()
        if tag in CLOSING:
            if (
                tag != "comment"
                and (rest := TAG_REST.match(html, position))
                and rest[0][-2:] == "/>"
            ):
                continue  # XHTML's empty element
            if tag not in unclosed and (closing := CLOSING[tag].search(html, position)):
                position = closing.end()
            else:
                unclosed.add(tag)
            continue
        if tag in texts and len(texts[tag]) >= (MAX_HEADLINES if tag == "h1" else 1):
            continue
        if not (rest := TAG_REST.match(html, position)):
            continue
        position = rest.end()
        if tag == "html":
            language = language or _attributes(rest[0]).get("lang", "")[:2].lower() or None
        elif tag == "meta":
            if not og_title and "og:title" in rest[0]:
                og_title = _plain(_attributes(rest[0]).get("content", ""))
        elif (end := TEXT_END.search(html, position, position + MAX_HEADLINE_MARKUP)) and (
            text := _plain(html[position : end.start()])
        ):
            texts[tag].append(text)
    title, h2 = "".join(texts["title"]), "".join(texts["h2"])
    return Headlines(title, og_title, tuple(texts["h1"]), h2, language)


def _attributes(markup: str) -> dict[str, str]:
    return {name.lower(): "".join(value) for name, *value in ATTRIBUTE.findall(markup)}


def _plain(markup: str) -> str:
    text = TAG.sub("", BREAKING_TAG.sub(" ", UNREAD_MARKUP.sub("", markup)))
    return one_line(unescape(text))[:MAX_HEADLINE_CHARS]
