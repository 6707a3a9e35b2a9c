"""The features of each line of a listing: its own, its neighbours', its card's and its groups'."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from topkcrawl.extraction.models.forest import Features, Floats, Ints
from topkcrawl.extraction.page.model import Region
from topkcrawl.local.entries.content_area import ContentArea
from topkcrawl.local.entries.entry import MAX_TITLE_CHARS
from topkcrawl.local.entries.groups import DAY_ROLE, FIELD_ROLE, Groups
from topkcrawl.local.entries.line_features import CUES, Ancestry, markup_features, text_features
from topkcrawl.local.entries.lines import Name, name_of
from topkcrawl.local.entries.words import cue

LONG_PARAGRAPH_CHARS = 250
PAGE_KINDS = {
    "news": ("headline",), "notices": ("notice",), "events": ("event",), "offers": ("offer",),
    "directory": ("shop", "doctor", "department"),
}  # fmt: skip
OF_NEIGHBOURS = (
    "chars", "level", "link", "bold", "dated", "only_date", "button", "labelled", "own_title",
    "prominence",
)  # fmt: skip
OF_CARDS = (
    "chars", "link", "dated", "only_date", "clock", "heading", "button", "document", "phone",
    "images", "own_title", "price", "age", "place",
)  # fmt: skip
OF_GROUPS = (
    "chars", "words", "link", "dated", "only_date", "stop", "labelled", "button", "names_kind",
    "control", "paper", "gathering", "place", "person", "capitals", "slug_words", "slug_share",
    "link_digits", "repeats", "same_link", "card_lines", "card_chars", "card_has_date",
    "card_has_image", "card_heading", "card_link", "card_offset", "card_outranked", "card_phone",
    "card_longer", "letters", "document", "in_order", "held", "street", "field",
    "same_opening", "bold_share", "naming", "card_naming",
)  # fmt: skip
OF_BOXES = ("chars", "card_has_date", "names_kind", "button", "control", "slug_words", "dated")


@dataclass
class Layout:
    """The groups and cards of a page's lines, as arrays."""

    path: Ints
    markup: Ints
    box: Ints
    kin: Ints
    phrasing: Ints
    start: Ints
    end: Ints
    eligible: Ints  # the lines that may be titles


@dataclass
class PageFeatures:
    names: list[Name]
    layout: Layout
    features: Features  # of every line


def describe(area: ContentArea, kind: str | None, *, is_home: bool) -> PageFeatures:
    """Compute the features of every line. `kind` is what the page says that it lists."""
    names = [name_of(line) for line in area.page.lines]
    rows = [text_features(name) | markup_features(name) for name in names]
    table = np.array([list(row.values()) for row in rows], dtype=float).T
    found: Features = dict(zip(rows[0], table, strict=True))
    roles = np.where(found["labelled"] * found["field"], FIELD_ROLE, DAY_ROLE * found["only_date"])
    groups = Groups(names, roles.astype(int).tolist())
    found |= _position_features(area, names, found) | _repetition(names) | _columns(names, groups)
    found["prominence"] = (
        (8 - found["level"]) / 2 + 2 * found["heading"] + found["bold"] + found["own_title"]
        + found["link"] - 3 * found["button"]
    )  # fmt: skip
    found |= _headings_above(found) | _cards(found, groups)
    found |= _groups(found, groups, names)
    for name in OF_NEIGHBOURS:
        found[f"before_{name}"], found[f"after_{name}"] = (shifted(found[name], n) for n in (1, -1))
    found["after_2_dated"] = shifted(found["dated"], -2)
    text = found["chars"] * found["held"]
    prose = text[text > LONG_PARAGRAPH_CHARS].sum() / (text.sum() + 1)
    of_page = {f"says_{name}": float(kind in kinds) for name, kinds in PAGE_KINDS.items()}
    of_page |= {"says_any": bool(kind), "is_home": is_home, "page_prose": prose}
    found |= {name: np.full(len(names), float(value)) for name, value in of_page.items()}
    is_menu = (found["navigation"] > 0) & (found["words"] < 4) & (found["heading"] == 0)
    has_words = (found["undated_letters"] > 1) | (found["dated"] + found["only_date"] > 0)
    eligible = np.flatnonzero(
        has_words & ~is_menu & (found["chars"] <= MAX_TITLE_CHARS) & (found["advert"] == 0)
    )
    likenesses = groups.path, groups.markup, groups.box, groups.kin, groups.phrasing
    layout = Layout(*likenesses, groups.start, groups.end, eligible)
    return PageFeatures(names, layout, found)


def shifted(values: Floats, by: int) -> Floats:
    moved = np.roll(values, by)
    moved[slice(None, by) if by > 0 else slice(by, None)] = -1
    return moved


def group_sum(values: Floats, groups: Ints) -> Floats:
    return np.asarray(np.bincount(groups, values)[groups], dtype=float)


def group_mean(values: Floats, groups: Ints) -> Floats:
    return group_sum(values, groups) / np.bincount(groups)[groups]


def span_sum(values: Floats, start: Ints, end: Ints) -> Floats:
    total = np.append(0, np.cumsum(values))
    return np.asarray(total[end] - total[start])


def span_max(values: Floats, start: Ints, end: Ints) -> Floats:
    """The greatest of values[start:end], or -9 where that is empty."""
    greatest = np.maximum.reduceat(np.append(values, 0), np.stack([start, end], 1).ravel())[::2]
    return np.where(end > start, greatest, -9.0)


def _position_features(area: ContentArea, names: list[Name], found: Features) -> Features:
    lines, ancestry = area.page.lines, Ancestry(area.page)
    index = np.arange(len(lines))
    bits = np.array([ancestry.of(name.node) for name in names]).T
    placed: Features = {
        f"{reach}_{name}": (own >> at & 1) * 1.0
        for reach, own in zip(("own", "near", "far"), bits, strict=True)
        for at, name in enumerate(CUES)
    }
    regions = np.array([line.region for line in lines])
    placed |= {flag.name.lower(): (regions & flag.value > 0) * 1.0 for flag in Region}
    held = placed["held"] = np.array([area.holds(line) for line in lines], dtype=float)
    placed["sidebar"] = np.isin(index, list(area.sidebar)) * 1.0
    placed["advert"] = np.isin(index, list(area.adverts)) * 1.0
    placed["outside_main"] = ((index < area.start) | (index >= area.end)) * 1.0
    first = area.headlines[0].index if area.headlines else None
    placed["below_headline"] = np.full(len(lines), 0.5) if first is None else np.sign(index - first)
    text = np.cumsum(found["chars"] * held)
    placed["text_before"] = text - found["chars"] * held - text[first or 0]
    placed["position"] = text / (text[-1] + 1)
    sizes = np.array([name.node.size for name in names])
    placed["size"] = sizes / max(np.median(sizes), 1)
    pictures = [at for at, _ in area.page.images + area.page.fallback_images]
    placed["images"] = np.bincount(pictures, minlength=len(lines) + 1)[:-1] * 1.0
    return placed


def _repetition(names: list[Name]) -> Features:
    texts = [name.text.casefold() for name in names]
    links = [name.node.link for name in names]
    said, linked = Counter(texts), Counter(links)
    openings = [text.partition(" ")[0] for text in texts]
    opened = Counter(openings)
    longest: dict[str | None, int] = {}
    for text, link in zip(texts, links, strict=True):
        longest[link] = max(longest.get(link, 0), len(text))
    pairs = list(zip(texts, links, strict=True))
    return {
        "repeats": np.array([said[text] for text in texts], dtype=float),
        "same_opening": np.array([opened[word] for word in openings], dtype=float),
        "same_link": np.array([linked[link] if link else 0 for link in links], dtype=float),
        "link_text": np.array([len(t) / max(longest[x], 1) if x else -1.0 for t, x in pairs]),
        "in_order": np.array([a <= b for a, b in zip(["", *texts], texts, strict=False)]) * 1.0,
    }


def _columns(names: list[Name], groups: Groups) -> Features:
    """Features of a line's table column, and of what that column's header calls it."""
    headers: dict[object, tuple[bool, bool, bool]] = {}
    rows = []
    for name, column in zip(names, groups.columns, strict=True):
        key = name.line.block.closest("table"), column
        if column >= 0 and key not in headers:
            says = (cue(kind).fullmatch(name.text) for kind in ("name", "field", "paper"))
            headers[key] = bool(next(says)), bool(next(says)), bool(next(says))
            rows.append((column, True, False, False, False))
        else:
            rows.append((column, False, *headers.get(key, (False, False, False))))
    kinds = ("column", "opens_column", "name_column", "field_column", "paper_column")
    return dict(zip(kinds, np.array(rows, dtype=float).T, strict=True))


def _headings_above(found: Features) -> Features:
    """Features of the nearest heading that outranks each line."""
    levels = found["level"].astype(int).tolist()
    above: list[int] = []
    open_headings = [-1]
    for index, level in enumerate(levels):
        while open_headings[-1] >= 0 and levels[open_headings[-1]] >= level:
            open_headings.pop()
        above.append(open_headings[-1])
        if found["heading"][index]:
            open_headings.append(index)
    at = np.array(above)
    taken = ("names_kind", "secondary", "level", "only_date", "gathering", "link", "dated", "words")
    return {f"above_{name}": np.where(at < 0, -1.0, found[name][at]) for name in taken}


def _cards(found: Features, groups: Groups) -> Features:
    start, end, index = groups.start, groups.end, np.arange(len(groups.start))
    cards: Features = {
        f"card_{name}": span_sum(found[name], start, end) - found[name] for name in OF_CARDS
    }
    cards["card_lines"], cards["card_offset"] = (end - start) * 1.0, (index - start) * 1.0
    dates = cards["card_dated"] + cards["card_only_date"] + cards["card_age"] + found["rest_dated"]
    cards["card_has_date"] = (dates > 0) * 1.0
    cards["card_has_image"] = (cards["card_images"] + found["images"] > 0) * 1.0
    for name, label in (("prominence", "outranked"), ("undated_letters", "longer")):
        before, after = span_max(found[name], start, index), span_max(found[name], index + 1, end)
        cards[f"card_{label}"] = np.maximum(before, after) - found[name]
        cards[f"card_{label}_before"] = before - found[name]
    # A day is a title only where its card has nothing else to be called by.
    facts = ("only_date", "button", "labelled", "street", "place", "paper", "document", "stop")
    naming = (np.max([found[name] for name in facts], axis=0) == 0) * 1.0
    cards["naming"], cards["card_naming"] = naming, span_sum(naming, start, end) - naming
    cards["card_is_element"] = np.array([card.end - card.start > 1 for card in groups.cards]) * 1.0
    return cards


def _groups(found: Features, groups: Groups, names: list[Name]) -> Features:
    ones = np.ones(len(names))
    alike = {f"group_{name}": group_mean(found[name], groups.markup) for name in OF_GROUPS}
    alike |= {f"box_{name}": group_mean(found[name], groups.box) for name in OF_BOXES}
    alike |= {f"kin_{name}": group_mean(found[name], groups.kin) for name in OF_BOXES}
    alike["kin_size"] = group_sum(ones, groups.kin)
    alike["phrasing_size"] = group_sum(ones, groups.phrasing)
    # Days that nothing else is said of are a schedule.
    bare = found["dated"] * (found["card_naming"] == 0) * found["held"]
    alike["phrasing_bare"] = group_mean(bare, groups.phrasing)
    alike["odd_chars"] = found["chars"] / (alike["group_chars"] + 1)
    alike["odd_card"] = found["card_lines"] / alike["group_card_lines"]
    text = np.minimum(found["chars"], LONG_PARAGRAPH_CHARS) * found["held"]
    covered = span_sum(text, groups.start, groups.end)
    for label, ids in (("path", groups.path), ("group", groups.markup), ("box", groups.box)):
        alike[f"{label}_size"] = group_sum(ones, ids)
        alike[f"{label}_cover"] = group_sum(covered, ids) / (text.sum() + 1)
    # Records lead to pages of their own, in one folder.
    for label, values in (
        ("texts", [name.text for name in names]),
        ("folders", [(name.node.link or "").rstrip("/").rpartition("/")[0] for name in names]),
    ):
        pairs = list(zip(groups.markup.tolist(), values, strict=True))
        counts = Counter(pairs)
        same = np.array([counts[pair] for pair in pairs], dtype=float)
        alike[f"group_{label}"] = group_mean(1 / same, groups.markup)
        alike[f"same_{label}"] = same / alike["group_size"]
    return alike
