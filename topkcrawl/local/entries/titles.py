"""Chooses the lines that are the titles of a listing's records."""

import numpy as np

from topkcrawl.extraction.models.forest import Floats, Ints
from topkcrawl.extraction.models.trained import EntryModel
from topkcrawl.local.entries.context_features import in_context, probabilities
from topkcrawl.local.entries.features import Layout, PageFeatures, group_mean
from topkcrawl.local.entries.lines import Name

MIN_CHANCE = 0.3
# A page that says what it lists is believed: its best run of lines sets the bar, down to this.
MIN_CHANCE_IF_ANNOUNCED = 0.1
SHARE_OF_BEST = 0.5
MIN_RUN = 3
SURE_CHANCE = 0.6


def find_titles(description: PageFeatures, model: EntryModel) -> list[Name]:
    layout = description.layout
    own = {name: values[layout.eligible] for name, values in description.features.items()}
    own |= in_context(probabilities(model.lines, own, layout), layout)
    chance = _smoothed(probabilities(model.titles, own, layout), layout)
    likely = np.flatnonzero(chance >= _thresholds(chance, description))
    return [description.names[at] for at in _chosen(likely, chance, layout)]


def _smoothed(chance: Floats, layout: Layout) -> Floats:
    """Blend each line's probability with its groups', since like lines are mostly all titles."""
    alike = 2 * group_mean(chance, layout.box) + group_mean(chance, layout.markup)
    return np.where(chance > 0, (chance + alike) / 4, 0)


def _thresholds(chance: Floats, description: PageFeatures) -> Floats:
    """The probability that each line needs in order to be a title."""
    found, kin = description.features, description.layout.kin
    best = chance[kin == np.bincount(kin, chance**2).argmax()].mean()
    lowered = np.clip(SHARE_OF_BEST * best, MIN_CHANCE_IF_ANNOUNCED, MIN_CHANCE)
    thresholds = np.where(found["says_any"] * (found["kin_size"] >= MIN_RUN), lowered, MIN_CHANCE)
    # On a listing that is empty, some heading or footer is always the likeliest line.
    has_facts = found["link"] + found["card_link"] + found["dated"] + found["card_has_date"] > 0
    return np.where(has_facts | (found["kin_size"] >= MIN_RUN), thresholds, SURE_CHANCE)


def _chosen(likely: Ints, chance: Floats, layout: Layout) -> list[int]:
    """The titles in page order. Of two in each other's cards the likelier stays; both if sure."""
    is_taken = np.zeros(len(chance), dtype=bool)
    for at in likely[np.argsort(-chance[likely], kind="stable")]:
        inside = layout.start[at] + np.flatnonzero(is_taken[layout.start[at] : layout.end[at]])
        has_rival = np.any((layout.start[inside] <= at) & (at < layout.end[inside]))
        is_taken[at] = chance[at] >= SURE_CHANCE or not has_rival
    return np.flatnonzero(is_taken).tolist()
