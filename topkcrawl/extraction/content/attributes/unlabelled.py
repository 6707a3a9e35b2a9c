"""Names the values that a page gives no label: by their type, and by what the title ranks."""

import re
from collections import Counter
from itertools import count

from topkcrawl.extraction.content.attributes.labelled import pairs_in_text
from topkcrawl.extraction.content.attributes.pairs import Origin, Pair
from topkcrawl.extraction.content.names.parts import Name
from topkcrawl.extraction.content.values.parse import Value, read_value
from topkcrawl.extraction.content.values.signs import with_plain_signs
from topkcrawl.extraction.dates.years import ANY_YEAR
from topkcrawl.extraction.knowledge import place_kind
from topkcrawl.items import Title

AGREEING_SHARE = 0.7
MAX_PRICE = 100_000
SAMPLED_VALUES = 30
MIN_NOUN_CHARS = 5  # "floors" names its column, and "lbs" does not
FIGURES = re.compile(r"[\d★⭐]|^[$€£¥₹]+$")
LENGTHS = r"k?m|ft|feet|mi|miles|(?:kilo)?met(?:re|er)s"
# A ranking word of the title, the units that fit it, and what is then measured.
MEASURES = (
    ("tallest|highest", LENGTHS, "Height"),
    ("longest|shortest", LENGTHS, "Length"),
    ("deepest", LENGTHS, "Depth"),
    ("populous|populated|population", "|people|inhabitants|residents", "Population"),
    ("richest|wealthiest", r"\W|USD|EUR", "Wealth"),
    ("grossing", r"\W|USD|EUR", "Gross"),
    ("", r"(?:sq|square)\.? \w+|\w+[²2]|acres|ha|hectares", "Area"),
    ("", "km/h|kph|mph|knots", "Speed"),
    ("", "k?g|lbs?|tonnes|tons", "Weight"),
    ("", "min|mins|minutes|hours|hrs", "Duration"),
    ("", "%", "Percentage"),
)


def column_name(texts: list[str], title: Title) -> str | None:
    """A name for a column of these texts, such as "Price" or "Year". None for plain text."""
    names = Counter(_kind_of(text, title) for text in texts[:SAMPLED_VALUES])
    if {"Price", "Amount"} <= names.keys():
        names["Amount"] += names.pop("Price")
    name, votes = max(names.items(), key=lambda entry: entry[1], default=(None, 0))
    if name and votes >= AGREEING_SHARE * names.total():
        return name
    places = sum(bool(place_kind(text.rpartition(", ")[2])) for text in texts[:SAMPLED_VALUES])
    return "Location" if places >= max(2, AGREEING_SHARE * names.total()) else None


def name_pairs(names: list[Name], title: Title) -> list[list[Pair]]:
    """Each item's pairs from the parts that were split off its name."""
    _merge_rare_parts(names)
    slots: dict[str, list[str]] = {}
    for name in names:
        for slot, text in name.parts.items():
            slots.setdefault(slot, []).append(text)
    labels: dict[str, str] = {}
    for slot, texts in slots.items():
        label = slot if slot in ("Award", "By") else column_name(texts, title)
        label = label or slot.split()[0]
        free = (f"{label} {n}" for n in count(2) if f"{label} {n}" not in labels.values())
        labels[slot] = next(free) if label in labels.values() else label
    return [
        [
            pair
            for slot, text in name.parts.items()
            for pair in (slot != "Award" and pairs_in_text(text, Origin.MARKED))
            or [Pair(labels[slot], text, Origin.NAME)]
        ]
        for name in names
    ]


def _merge_rare_parts(names: list[Name]) -> None:
    """Joins a second part that few items have to the first: "March 7-8; 14-15" is one note."""
    counts = Counter(slot for name in names for slot in name.parts)
    for name in names:
        for slot in [s for s in name.parts if s[-1].isdigit() and 2 * counts[s] < len(names)]:
            first, text = slot.split()[0], name.parts.pop(slot)
            name.parts[first] = ", ".join(filter(None, (name.parts.get(first), text)))


def _kind_of(text: str, title: Title) -> str | None:
    if not FIGURES.search(text):
        return None
    if ANY_YEAR.fullmatch(text):
        return "Year"
    value = read_value(with_plain_signs([text], "", title.language)[0], language=title.language)
    if value.type in ("text", "date", "rating", "level"):
        return {"text": None, "level": "Price level"}.get(value.type, value.type.title())
    return _measure(value, title) or _name_by_type(value)


def _measure(value: Value, title: Title) -> str | None:
    words = title.text.lower()
    for ranking, units, name in MEASURES:
        if re.search(ranking, words) and re.fullmatch(units, value.unit or ""):
            return name
    return None


def _name_by_type(value: Value) -> str:
    if value.type == "money":
        return "Price" if float(value.value or 0) < MAX_PRICE else "Amount"
    unit = value.unit or ""
    is_counted = (
        len(unit) >= MIN_NOUN_CHARS and unit.endswith("s") and not re.fullmatch(LENGTHS, unit)
    )
    return unit.capitalize() if is_counted else value.type.title()
