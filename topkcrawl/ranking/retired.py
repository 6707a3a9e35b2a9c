"""Features that an ablation showed to be idle. They are computed for models that name them."""

import numpy as np

from topkcrawl.candidates.members import Members, named
from topkcrawl.forest import Features

AT_ENDS = ("closing", "method", "bonus", "question", "concept_plural", "says_title", "has_count")


def retired_features(found: Features, members: Members) -> Features:
    values, means = members.stacked(AT_ENDS), np.array([found[name] for name in AT_ENDS])
    retired = named(AT_ENDS, "first", values[:, members.firsts] - means)
    retired |= named(AT_ENDS, "last", values[:, members.lasts] - means)
    return retired | _against_numbered(found, members)


def _against_numbered(found: Features, members: Members) -> Features:
    start, end = members.index[members.firsts], members.end[members.lasts]
    counted = (found["steady"] > 0.7) & (found["lowest"] <= 1)
    natural = found["from_whole"] + found["from_section"] + found["from_list"] + found["from_table"]
    runs_on = np.zeros(len(start))
    for at in np.flatnonzero(counted).tolist():
        own = members.lines_of(at)
        shared = np.add.reduceat(np.isin(members.index, own).astype(int), members.firsts)
        runs_on = np.maximum(runs_on, (shared == len(own)) * (members.sizes - shared))
    is_rival = counted | ((found["count_match"] > 0) & (natural > 0))
    inside = (start[:, None] > start) & (end[:, None] <= end) & is_rival
    nested = (inside * (found["coverage"] - found["coverage"][:, None])).max(axis=1)
    return {"beyond_numbered": runs_on, "nested": nested}
