"""Chooses the lines that are the titles of a listing's records."""

import numpy as np

from topkcrawl.entries.context import chances, in_context
from topkcrawl.entries.features import Description, Layout, group_mean
from topkcrawl.entries.lines import Name
from topkcrawl.forest import Floats
from topkcrawl.trained import EntryModel

MIN_CHANCE = 0.4


def find_titles(description: Description, model: EntryModel) -> list[Name]:
    layout = description.layout
    own = {name: values[layout.eligible] for name, values in description.features.items()}
    own |= in_context(chances(model.lines, own, layout), layout)
    return [description.names[at] for at in chosen(chances(model.titles, own, layout), layout)]


def chosen(chance: Floats, layout: Layout) -> list[int]:
    """The likely lines, in page order. Of two that lie in each other's cards, the likelier."""
    # Lines that are marked up alike in one box tend to stand or fall together.
    steady = np.where(chance > 0, (chance + group_mean(chance, layout.box)) / 2, 0)
    likely = np.flatnonzero(steady >= MIN_CHANCE)
    is_taken = np.zeros(len(chance), dtype=bool)
    for at in likely[np.argsort(-steady[likely], kind="stable")]:
        inside = layout.start[at] + np.flatnonzero(is_taken[layout.start[at] : layout.end[at]])
        is_taken[at] = not np.any((layout.start[inside] <= at) & (at < layout.end[inside]))
    return np.flatnonzero(is_taken).tolist()
