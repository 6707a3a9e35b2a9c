"""The features of one line of a listing: what it says, and how it is marked up."""

import re
from functools import lru_cache
from urllib.parse import unquote

from topkcrawl.extraction import languages
from topkcrawl.extraction.dates.days import ANY_MONTH, CLOCK, UNTIL, WEEKDAY, WORDED
from topkcrawl.extraction.page.model import BOLD, Node, Page
from topkcrawl.extraction.page.regions import WORD
from topkcrawl.local.entries.lines import Name, is_button
from topkcrawl.local.entries.words import AGO, cue, kind_named

MAX_READ_CHARS = 160
MAX_NEAR_LINES = 15
MAX_NAMING_WORDS = 5
DOCUMENT = re.compile(r"\.(?:pdf|docx?|xlsx?|ics)\b", re.IGNORECASE)
# Also the dates of languages whose months we do not know.
DATE_SHAPE = re.compile(
    r"(?<![\d.-])(?:\d{4}[-./]\d\d?[-./]\d\d?|\d\d?[-./]\d\d?[-./](?:\d{4}|\d\d)|\d\d?\.\d\d?\.)(?!\d)"
    r"|(?:\d+[年년] ?)?\d+[月월] ?\d+[日일]|\b\d\d?\.? [^\W\d]{3,12}\.?,? (?:19|20)\d\d\b"
)
YEAR = re.compile(r"\b(?:19|20)\d\d\b")
LABELLED = re.compile(r"[^:\d]{2,22}:(?: |$)")
PHONE = re.compile(r"\d[\d ()./-]{8,}\d|@\w")
PRICE = re.compile(r"[$€£₹¥%]")
STREET = re.compile(r"^\d+ [^\W\d]|\b\d{5}\b")
WIDE = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
INDEX_LINK = re.compile(r"/(?:tags?|categor\w+|authors?|topics?|page)/|[?&](?:cat|page|sort)\w*=")
SLUG_WORD = re.compile(r"[^\W\d_]{3,}")
CLASS_CUES = {
    name: frozenset(languages.words(f"entries.classes.{name}"))
    for name in languages.keys_of("entries.classes")
}
TAG_CUES = {
    "article": ("article",), "aside": ("aside",), "main": ("main",), "nav": ("nav",),
    "footer": ("footer",), "header": ("header",), "form": ("form", "button", "label", "select"),
    "item": ("li",), "cell": ("td",), "head_cell": ("th", "thead", "caption"), "term": ("dt",),
    "definition": ("dd",), "figure": ("figcaption", "blockquote"), "time": ("time",),
    "paragraph": ("p",),
}  # fmt: skip
CUES = (*CLASS_CUES, *(f"{name}_tag" for name in TAG_CUES))


def text_features(name: Name) -> dict[str, float]:
    text, line = name.text[:MAX_READ_CHARS], name.line.text
    letters, words = sum(map(str.isalpha, text)), text.split() or [""]
    has_digits = any(map(str.isdigit, line[:MAX_READ_CHARS]))
    undated = DATE_SHAPE.sub("", WORDED.sub("", text)) if has_digits else text
    rest = WEEKDAY.sub("", ANY_MONTH.sub("", undated))
    rest = YEAR.sub("", CLOCK.sub("", rest)) if has_digits else rest
    left = sum(map(str.isalpha, rest))
    is_short = len(words) <= MAX_NAMING_WORDS
    wide = 0 if text.isascii() else len(WIDE.findall(text))
    return {
        "chars": len(name.text) + 2 * wide, "words": name.text.count(" ") + 1 + wide / 2,
        "rest": len(line) - len(name.text), "letters": letters / max(len(text), 1),
        "capitals": sum(word[:1].isupper() for word in words) / len(words),
        "upper": text.isupper(), "lower": text[:1].islower(), "digit_first": text[:1].isdigit(),
        "stop": line[-1] in ".。" and not line.endswith(".m."), "colon": line[-1] == ":",
        "cut": line.endswith(("…", "...", "…]")), "asks": line[-1] in "?!",
        "commas": text.count(","), "sentences": text.count(". "),
        "dated": undated != text, "undated_letters": left,
        "only_date": rest != text and left < 6, "year": bool(YEAR.search(text)),
        "rest_dated": has_digits and line != text and _has_date(line.replace(text, "")),
        "clock": has_digits and bool(CLOCK.search(text)), "until": bool(UNTIL.match(text)),
        "age": has_digits and bool(AGO.search(text)), "labelled": bool(LABELLED.match(line)),
        "phone": bool(PHONE.search(undated)), "price": bool(PRICE.search(text)),
        "street": bool(STREET.search(undated)), "counted": has_digits and text.endswith(")"),
        "button": is_button(text), "names_kind": is_short and bool(kind_named(text)),
        "control": is_short and bool(cue("control").match(text)),
        "field": bool(cue("field").match(text)), "paper": bool(cue("paper").search(text)),
        "gathering": bool(cue("gathering").search(text)), "place": bool(cue("place").search(text)),
        "person": bool(cue("person").search(text)),
        "secondary": is_short and bool(cue("secondary").search(text)),
    }  # fmt: skip


def phrasing_of(text: str) -> str | None:
    """The words of a line up to the day that it names, with a mark for the day."""
    if len(text) > MAX_READ_CHARS or not any(map(str.isdigit, text)):
        return None
    marked = DATE_SHAPE.sub(" § ", WORDED.sub(" § ", text))
    words = re.findall(r"§|[^\W\d]+", WEEKDAY.sub("", marked).casefold())
    return " ".join(words[: words.index("§") + 1]) if "§" in words else None


def _has_date(text: str) -> bool:
    return bool(WORDED.search(text[:MAX_READ_CHARS]) or DATE_SHAPE.search(text[:MAX_READ_CHARS]))


def markup_features(name: Name) -> dict[str, float]:
    line, node = name.line, name.node
    link = (node.link or "").lower()[:300]
    path = link.partition("//")[2].partition("/")[2] if "//" in link else link.lstrip("./")
    slug = SLUG_WORD.findall(unquote(path).rstrip("/").rpartition("/")[2])
    said = set(SLUG_WORD.findall(name.text[:MAX_READ_CHARS].lower()))
    return {
        "heading": bool(line.block.heading), "level": line.block.heading or 8,
        "bold": node.weight >= BOLD, "italic": node.italic, "hidden": not node.visible,
        "bold_share": sum(len(t) for t, n in line.pieces if n.weight >= BOLD) / len(line.text),
        "link": bool(link), "links": len({n.link for _, n in line.pieces if n.link}),
        "anchor": link.startswith(("#", "javascript", "mailto", "tel:")),
        "document": bool(DOCUMENT.search(link)), "index_link": bool(INDEX_LINK.search(link)),
        "link_depth": path.strip("/").count("/") + bool(path), "slug_words": len(slug),
        "link_digits": sum(map(str.isdigit, path)),
        "slug_share": len(said.intersection(slug)) / max(len(said), 1),
        "in_block": line.index - line.block.start, "block_lines": line.block.end - line.block.start,
    }  # fmt: skip


class Ancestry:
    """Finds the CUES, as bits, of a line's own elements and of its small and large ancestors."""

    def __init__(self, page: Page) -> None:
        self.wrapper_lines = max(0.7 * len(page.lines), MAX_NEAR_LINES)
        self.known: dict[Node, tuple[int, int, int]] = {}

    def of(self, node: Node) -> tuple[int, int, int]:
        unknown = []
        for ancestor in node.lineage():
            if ancestor in self.known:
                break
            unknown.append(ancestor)
        for each in reversed(unknown):
            own, near, far = self.known[each.parent] if each.parent else (0, 0, 0)
            bits = _bits(each.tag, f"{each.classes} {each.element.get('id', '')}")
            if (size := each.end - each.start) <= 1:
                own |= bits
            elif size <= MAX_NEAR_LINES:
                near |= bits
            elif size <= self.wrapper_lines:
                far |= bits
            self.known[each] = own, near, far
        return self.known[node]


@lru_cache(maxsize=16384)
def _bits(tag: str, names: str) -> int:
    words = {word.lower() for word in WORD.findall(names)}
    flags = [not words.isdisjoint(own) for own in CLASS_CUES.values()]
    flags += [tag in tags for tags in TAG_CUES.values()]
    return sum(flag << at for at, flag in enumerate(flags))
