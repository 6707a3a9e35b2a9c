"""What a page says of one item, before it becomes a row of the table."""

from dataclasses import dataclass, field

from topkcrawl.extraction.content.attributes.pairs import Pair
from topkcrawl.extraction.content.names.parts import Name
from topkcrawl.extraction.content.sections import Section
from topkcrawl.extraction.page.json_ld import Thing
from topkcrawl.extraction.page.model import Line

SAMPLED_ITEMS = 4


@dataclass
class ItemText:
    name: Name
    section: Section
    entry: Thing  # its entry in the page's ItemList, or an empty one
    pairs: list[Pair]
    compared: list[Pair] = field(default_factory=list)  # from tables that compare the items
    declared: dict[str, Pair] = field(default_factory=dict)  # its entry's price and rating
    shown: list[Line] = field(default_factory=list)  # the visible ones outside its own row
    lines: list[Line] = field(default_factory=list)  # those without lead, tables and buttons
    above: list[Line] = field(default_factory=list)  # right above its lead, maybe another item's
    recurring: set[str] = field(default_factory=set)  # the short texts that most items have


def sample_of(items: dict[int, ItemText]) -> dict[int, ItemText]:
    """A few items spread over a long list. What none of them has is not looked for in the rest."""
    step = len(items) // SAMPLED_ITEMS
    return dict(list(items.items())[::step][:SAMPLED_ITEMS]) if step > 1 else {}
