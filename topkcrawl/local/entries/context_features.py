"""The second forest's features: each line's first score, beside those of the lines around it."""

import numpy as np

from topkcrawl.extraction.models.forest import Features, Floats, Forest
from topkcrawl.local.entries.features import (
    Layout,
    group_mean,
    group_sum,
    shifted,
    span_max,
    span_sum,
)

NEARBY_LINES = 4


def probabilities(forest: Forest, features: Features, layout: Layout) -> Floats:
    """The probability that each line is a title. `features` are of the eligible lines only."""
    found = np.zeros(len(layout.start))
    if len(layout.eligible):
        found[layout.eligible] = 1 / (1 + np.exp(-forest.score(features)))
    return found


def in_context(first: Floats, layout: Layout) -> Features:
    """Features of the eligible lines, made from the `first` scores of all lines."""
    index, start, end = np.arange(len(first)), layout.start, layout.end
    found = {"first": first, "first_before": shifted(first, 1), "first_after": shifted(first, -1)}
    likenesses = {"path": layout.path, "group": layout.markup, "box": layout.box, "kin": layout.kin}
    for label, ids in (likenesses | {"phrasing": layout.phrasing}).items():
        mean, mass = group_mean(first, ids), group_sum(first, ids)
        found |= {f"first_{label}": mean, f"mass_{label}": mass}
        found[f"mass_{label}_of_best"] = mass / (mass.max() + 1e-6)
    steady = (first + found["first_group"]) / 2
    rival = np.maximum(span_max(steady, start, index), span_max(steady, index + 1, end)).clip(0)
    near = (index - NEARBY_LINES).clip(0), (index + NEARBY_LINES + 1).clip(0, len(first))
    # How surely the line lies in the card of another.
    within = np.zeros(len(first))
    for at in np.flatnonzero(steady > 0.05):
        for part in (within[start[at] : at], within[at + 1 : end[at]]):
            np.maximum(part, steady[at], out=part)
    best = found["first_group"][found["mass_group"].argmax()]
    found |= {
        "lead_in_card": steady - rival, "lead_in_cards": group_mean(steady - rival, layout.markup),
        "mass_in_card": span_sum(first, start, end) - first, "within": within - steady,
        "group_within": group_mean(within - steady, layout.markup),
        "mass_nearby": span_sum(first, *near) - first, "first_of_best": steady / (best + 1e-6),
        "first_of_top": first / (first.max() + 1e-6), "mass_above": np.cumsum(first) - first,
        "mass_elsewhere": first.sum() - found["mass_group"],
    }  # fmt: skip
    return {name: values[layout.eligible] for name, values in found.items()}
