"""Chooses the lines that are the titles of a listing's records."""

import numpy as np

from topkcrawl.entries.context import chances, in_context
from topkcrawl.entries.features import Description, Layout, group_mean
from topkcrawl.entries.lines import Name
from topkcrawl.forest import Floats
from topkcrawl.trained import EntryModel

MIN_CHANCE = 0.3
# A page that says what it lists is believed: its best lines set the bar, down to this.
MIN_CHANCE_IF_ANNOUNCED = 0.1
SHARE_OF_BEST = 0.5
SURE_CHANCE = 0.6


def find_titles(description: Description, model: EntryModel) -> list[Name]:
    layout = description.layout
    own = {name: values[layout.eligible] for name, values in description.features.items()}
    own |= in_context(chances(model.lines, own, layout), layout)
    chance = _steadied(chances(model.titles, own, layout), layout)
    bar = _announced_bar(chance, layout) if own["says_any"].any() else MIN_CHANCE
    return [description.names[at] for at in _chosen(chance, bar, layout)]


def _steadied(chance: Floats, layout: Layout) -> Floats:
    """Lines that are marked up alike tend to stand or fall together, most of all in one box."""
    alike = 2 * group_mean(chance, layout.box) + group_mean(chance, layout.markup)
    return np.where(chance > 0, (chance + alike) / 4, 0)


def _announced_bar(chance: Floats, layout: Layout) -> float:
    best = chance[layout.kin == np.bincount(layout.kin, chance**2).argmax()]
    return float(np.clip(SHARE_OF_BEST * best.mean(), MIN_CHANCE_IF_ANNOUNCED, MIN_CHANCE))


def _chosen(chance: Floats, bar: float, layout: Layout) -> list[int]:
    """In page order. Of two in each other's cards, the likelier; both if sure, as in a grid."""
    likely = np.flatnonzero(chance >= bar)
    is_taken = np.zeros(len(chance), dtype=bool)
    for at in likely[np.argsort(-chance[likely], kind="stable")]:
        inside = layout.start[at] + np.flatnonzero(is_taken[layout.start[at] : layout.end[at]])
        has_rival = np.any((layout.start[inside] <= at) & (at < layout.end[inside]))
        is_taken[at] = chance[at] >= SURE_CHANCE or not has_rival
    return np.flatnonzero(is_taken).tolist()
