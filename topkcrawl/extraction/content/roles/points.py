"""Finds and describes the runs of lines that may be an item's pros or cons."""

from dataclasses import dataclass, field
from itertools import islice, pairwise

from topkcrawl.extraction.content.attributes.labels import (
    is_pros_and_cons,
    meaning_of,
    without_name,
)
from topkcrawl.extraction.content.attributes.pairs import MAX_LABEL_CHARS, Origin, Pair, clean_label
from topkcrawl.extraction.content.item_text import ItemText
from topkcrawl.extraction.content.roles.mentions import (
    Mention,
    band,
    class_words,
    compared,
    label_words,
)
from topkcrawl.extraction.content.visible_text import visible_text
from topkcrawl.extraction.page.model import BOLD, Line
from topkcrawl.items import Title

MAX_POINTS = 25
MAX_HEAD_CHARS = 80
BULLETS = "•·✓✔✅☑✗✘✕✖×❌⛔➕➖👍👎+-–−* \ufe0f"


@dataclass
class Run:
    heads: list[Line] = field(default_factory=list)  # the labels right above it
    points: list[Line] = field(default_factory=list)
    label: str = ""
    follows: bool = False  # whether it stands right after a run of the same markup


def point_mentions(items: dict[int, ItemText], title: Title) -> list[Mention]:
    mentions = []
    for at, item in items.items():
        runs = [Run(), *_runs(item), Run()]
        for before, run, after in zip(runs, runs[1:], runs[2:], strict=False):
            first = run.points[0]
            if not (run.label or run.follows or _is_bullet(first)) or not (text := _text_of(run)):
                continue
            features = [
                *_described(run, item),
                f"previous is alike:{run.follows}",
                f"next is alike:{after.follows}",
                *label_words("label", run.label),
                *label_words("previous", before.label),
                *label_words("next", after.label),
            ]
            label = run.label if run.label[-1:].isalpha() else ""
            pair = Pair(label, text, Origin.MARKED, (*run.heads[-1:], *run.points))
            place = run.label or (first.block.path, run.follows, _mark(first))
            mentions.append(Mention(at, pair, place, features))
    return compared(mentions, len(items))


def _runs(item: ItemText) -> list[Run]:
    runs, kind = [Run()], None
    for line in item.lines:
        own = None if _is_head(line, item, kind) else _kind_of(line)
        if runs[-1].points and own != kind:
            runs.append(Run())
        kind = own
        (runs[-1].points if own else runs[-1].heads).append(line)
    runs = [run for run in runs if run.points]
    for before, run in pairwise([Run(), *runs]):
        run.label = _label(run, before, item.name.text)
        if before.points:
            last, first = before.points[-1], run.points[0]
            run.follows = last.block.path == first.block.path and first.index - last.index <= 2
    return runs


def _is_head(line: Line, item: ItemText, kind: object) -> bool:
    """Whether the line is a label. `kind` is that of the points above it."""
    if line.block.heading or len(line.text) > MAX_HEAD_CHARS:
        return bool(line.block.heading)
    if line.text[-1] in ":：":
        return True
    is_bold = line.lead.weight >= BOLD and len(line.pieces) == 1
    if not (is_bold or line.text in item.recurring):
        return False
    # Many items may have the point "Expensive".
    is_point = _is_bullet(line) or (not is_bold and _kind_of(line) == kind)
    return not is_point or meaning_of(line.text) is not None


def _kind_of(line: Line) -> tuple[object, ...]:
    """What the points of one run have in common."""
    block = line.block
    if _inline_label(line):
        return (line,)
    if (bullet := block.closest("li")) and bullet.end - bullet.start <= 2:
        return bullet.parent, _mark(line)
    box = next((node for node in block.lineage() if node.end - node.start > 1), None)
    return box, block.path, block.classes, _mark(line)


def _mark(line: Line) -> str:
    return line.text[0] if line.text[0] in BULLETS else ""


def _is_bullet(line: Line) -> bool:
    block = line.block
    return bool(block.tag == "li" or _mark(line) or (block.parent and block.parent.tag == "li"))


def _inline_label(line: Line) -> str:
    """The label of a paragraph such as "What falls short: It is loud"."""
    end = line.text.find(": ", 0, MAX_LABEL_CHARS)
    return line.text[:end] if end > 0 and line.text.count(":") == 1 and not _is_bullet(line) else ""


def _label(run: Run, before: Run, name: str) -> str:
    """The label of a run. Two labels side by side, or "Pros & Cons", serve two runs."""
    if label := _inline_label(run.points[0]):
        return clean_label(without_name(label, name))
    is_second = not run.heads
    heads = (run.heads or before.heads)[-2:]
    labels = [clean_label(without_name(line.text, name)) for line in heads]
    if len(labels) == 2 and list(map(meaning_of, labels)) == ["pros", "cons"]:
        return labels[is_second]
    if labels and is_pros_and_cons(labels[-1]):
        return f"{labels[-1]} {1 + is_second}"
    return "" if is_second else labels[-1] or heads[-1].text


def _described(run: Run, item: ItemText) -> list[str]:
    first, points = run.points[0], run.points
    boxes = [node.classes for node in islice(first.block.lineage(), 3)]
    boxes += (line.block.classes for line in run.heads[-1:])
    icons = islice(first.block.element.iterdescendants("i", "svg", "img", "span"), 2)
    return [
        f"bullet:{_is_bullet(first)}",
        f"mark:{_mark(first)}",
        f"points:{band(len(points))}",
        f"length:{band(len(first.text) // 16)}",
        f"linked:{bool(first.lead.link)}",
        f"inline:{bool(_inline_label(first))}",
        f"usual label:{bool(run.heads) and run.heads[-1].text in item.recurring}",
        *class_words(*boxes, *(icon.get("class", "") for icon in icons)),
        *(f"opens:{line.text.lstrip(BULLETS).partition(' ')[0].lower()}" for line in points[:3]),
    ]


def _text_of(run: Run) -> str:
    """The points, without their label and bullets. The sign of "-20 °C" stays."""
    texts = map(visible_text, run.points[:MAX_POINTS])
    if _inline_label(run.points[0]):
        return next(texts).partition(":")[2].strip()
    bare = (t if t[0] in "+-–−" and t[1:2].isdigit() else t.lstrip(BULLETS) for t in texts)
    return "; ".join(filter(None, bare))
