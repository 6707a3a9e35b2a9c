"""Sets font size, weight and visibility from the browser's measurements, or else the markup."""

import re
from functools import lru_cache

from topkcrawl.extraction.page.model import Node

BASE_SIZE = 16.0
HEADINGS = {"h1": 1, "h2": 2, "h3": 3, "h4": 4, "h5": 5, "h6": 6}
# The defaults of every browser's own stylesheet.
TAG_SCALE = {
    "h1": 2.0, "h2": 1.5, "h3": 1.17, "h5": 0.83, "h6": 0.67,
    "big": 1.2, "small": 0.83, "sub": 0.83, "sup": 0.83,
}  # fmt: skip
BOLD_TAGS = {"b", "strong", "th", *HEADINGS}
SIZE_KEYWORDS = {"x-small": 10, "small": 13, "medium": 16, "large": 18, "x-large": 24}
FONT_TAG_SIZES = {"1": 10, "2": 13, "3": 16, "4": 18, "5": 24, "6": 32, "7": 48, "+1": 18, "+2": 24}
PIXELS = {"px": 1.0, "pt": 4 / 3, "rem": BASE_SIZE}

FONT_SIZE = re.compile(r"font-size\s*:\s*(?:(\d{0,3}\.?\d+)(px|pt|rem|em|%)|([a-z-]+))")
FONT_WEIGHT = re.compile(r"font-weight\s*:\s*(bold|normal|\d00)")
HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
MEASURED = re.compile(r"-?\d{1,9}(?:,-?\d{1,9}){6}", re.ASCII)


def estimate_from_tag(node: Node) -> None:
    tag = node.tag
    node.size *= TAG_SCALE.get(tag, 1.0)
    if tag in BOLD_TAGS:
        node.weight = 700
    elif tag == "font":
        node.size = FONT_TAG_SIZES.get(node.element.get("size", ""), node.size)


def estimate_from_style(node: Node, style: str, inherited_size: float) -> None:
    pixels, scale, weight, hidden = _read_style(style)
    if pixels or scale:
        node.size = pixels or inherited_size * scale
    node.weight = weight or node.weight
    node.visible = node.visible and not hidden


def apply_measurements(node: Node, measurements: str) -> None:
    if MEASURED.fullmatch(measurements):
        size, node.weight, x, y, width, height, visible = map(int, measurements.split(","))
        node.size, node.box, node.visible = size or node.size, (x, y, width, height), bool(visible)


@lru_cache(maxsize=2048)
def _read_style(style: str) -> tuple[float, float, int, bool]:
    style = style.lower()
    pixels, scale, weight = 0.0, 0.0, 0
    if size := FONT_SIZE.search(style):
        amount, unit, keyword = size.groups()
        if keyword:
            pixels = SIZE_KEYWORDS.get(keyword, 0)
        elif unit in PIXELS:
            pixels = float(amount) * PIXELS[unit]
        else:
            scale = float(amount) / (100 if unit == "%" else 1)
    if found := FONT_WEIGHT.search(style):
        weight = {"bold": 700, "normal": 400}.get(found[1]) or int(found[1])
    return pixels, scale, weight, bool(HIDDEN.search(style))
