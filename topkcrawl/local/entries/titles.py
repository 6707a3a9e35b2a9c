"""Chooses the lines that are the titles of a listing's records."""

import numpy as np
from numpy.typing import NDArray

from topkcrawl.extraction.models.forest import Floats, Ints
from topkcrawl.extraction.models.trained import EntryModel
from topkcrawl.extraction.page.headlines import Headlines
from topkcrawl.local.entries.context_features import in_context, probabilities
from topkcrawl.local.entries.features import Layout, PageFeatures, group_mean, group_sum, shifted
from topkcrawl.local.entries.lines import Name
from topkcrawl.local.entries.strays import is_no_listing

MIN_CHANCE = 0.3
# A page that says what it lists is believed: its best run of lines sets the bar, down to this.
MIN_CHANCE_IF_ANNOUNCED = 0.1
SHARE_OF_BEST = 0.5
MIN_RUN = 3
SURE_CHANCE = 0.6
DEADLINE_SHARE = 0.3  # of their group, which may hold the titles and summaries too
MAJORITY = 0.75  # of a group of like lines, which then decides for the rest


def find_titles(description: PageFeatures, model: EntryModel, headlines: Headlines) -> list[Name]:
    """The titles in page order. A page that is no listing has none."""
    layout = description.layout
    own = {name: values[layout.eligible] for name, values in description.features.items()}
    own |= in_context(probabilities(model.lines, own, layout), layout)
    chance = _smoothed(probabilities(model.titles, own, layout), layout)
    likely = np.flatnonzero(chance >= _thresholds(chance, description))
    titles = _by_group(_chosen(likely, chance, layout), description)
    if not titles or is_no_listing(description, titles, chance[titles].mean(), headlines):
        return []
    return [description.names[at] for at in titles]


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


def _by_group(chosen: list[int], description: PageFeatures) -> list[int]:
    """If most of a group of like lines are titles, all are, and nothing else in their cards is."""
    layout, found = description.layout, description.features
    is_title, may_be = np.zeros((2, len(layout.markup)), dtype=bool)
    may_be[layout.eligible] = True
    may_be &= found["button"] + found["opens_column"] == 0
    is_title[chosen] = may_be[chosen] = True
    may_be &= ~_deadlines(is_title, description)
    is_title &= may_be
    size, votes = (group_sum(flags * 1.0, layout.markup) for flags in (may_be, is_title))
    is_agreed = may_be & (size >= MIN_RUN) & (votes >= MAJORITY * size)
    for at in np.flatnonzero(is_agreed):
        is_title[layout.start[at] : layout.end[at]] = False
    return np.flatnonzero(is_title | is_agreed).tolist()


def _deadlines(is_title: NDArray[np.bool_], description: PageFeatures) -> NDArray[np.bool_]:
    """The lines such as "Valid until May" that follow one title after another."""
    opens = description.features["until"] > 0
    others = (is_title & ~opens) * 1.0
    follows = opens & ((shifted(others, 1) > 0) | (shifted(others, 2) > 0))
    groups = description.layout.markup
    is_usual = group_mean(follows * 1.0, groups) >= DEADLINE_SHARE
    return np.asarray(opens & is_usual & (group_sum(opens * 1.0, groups) > 1))
