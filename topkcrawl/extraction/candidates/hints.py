"""What class names say of a line. They are English on sites in every language."""

import re
from functools import lru_cache

from topkcrawl.extraction.page.model import Line

NAME = re.compile(r"(?<!sub)(?<!sub[-_])(?:name|title|heading|headline|song|track|tit\b)")
DETAIL = re.compile(
    r"symbol|ticker|artist|author|singer|sub[-_]?(?:title|head)|desc|price|meta|date|label|badge|"
    r"tagline|award|superlative|best[-_]?for|categor|genre|team|country|location|rating|btn|button"
)
ANCESTORS_READ = 3


def class_hint(line: Line) -> int:
    """1 for an item's name, -1 for one of its details, else 0. The innermost class decides."""
    node = line.lead
    for _ in range(ANCESTORS_READ):
        if node.classes and (hint := _hint_of(node.classes)):
            return hint
        if node.parent is None:
            break
        node = node.parent
    return 0


@lru_cache(maxsize=8192)
def _hint_of(classes: str) -> int:
    classes = classes.lower()  # a search that ignores case takes several times as long
    return -1 if DETAIL.search(classes) else 1 if NAME.search(classes) else 0
