"""Rewrites XHTML as HTML, in which `<script/>` would take the rest of the page for its code."""

import re

# In HTML, what follows these is text until their end tag.
RAW_TEXT = "script|style|title|textarea|iframe|noscript|noframes"
VOID = "area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr"
ATTRIBUTES = r"""(?:\s++[\w:.-]++(?:\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'))?+)*+\s*+"""
EMPTY_RAW_TEXT = re.compile(
    r"<(?=[iInNsStT])"  # which rules most tags out at once
    rf"(?i:(?:{RAW_TEXT}){ATTRIBUTES}/>)"
)
MARKUP = re.compile(
    rf"<(?P<empty>(?!(?:{VOID})[\s/])[a-z][\w:.-]*+){ATTRIBUTES}/>"
    r"|(?P<opening><(?P<name>script|style)(?=[\s>])[^<>]*+>)(?P<code>.*?)(?=</(?P=name)|\Z)"
    r"|<!--.*?(?:-->|\Z)",
    re.IGNORECASE | re.DOTALL,
)


def has_empty_raw_text(html: str) -> bool:
    """Whether the page has a tag such as `<script/>`, and so needs rewriting whatever its type."""
    return bool(EMPTY_RAW_TEXT.search(html))


def xhtml_to_html(xhtml: str) -> str:
    """Closes empty elements and unwraps CDATA, by patterns, as much XHTML is not well formed."""
    return MARKUP.sub(_respelt, xhtml)


def _respelt(markup: re.Match[str]) -> str:
    if markup["empty"]:
        return f"{markup[0][:-2]}></{markup['empty']}>"
    code = (markup["code"] or "").strip()
    if code.startswith("<![CDATA[") and code.endswith("]]>"):
        return markup["opening"] + code.removeprefix("<![CDATA[").removesuffix("]]>")
    return markup[0]
