"""Describes each member of a run of leads, beside the other members and its neighbours."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from topkcrawl.candidates.leads import Lead
from topkcrawl.candidates.traits import WORDING, Traits
from topkcrawl.forest import Features, Floats, Ints

AMOUNTS = ("prose", "links", "bullets", "cells", "labels", "prices", "headings", "images")
COMPARED = (
    "words", "question", "capitals", "separator", "concept", "title_share", "echoes", "recurs",
    "has_number", "link", "award", "size", "rest", "stop", "colon", "emphasis", "depth", "likeness",
    "span_prose", "span_images", "span_headings", "span_lines", "span_labels", "span_bullets",
    "span_links", "linked_echo", "common_words", "praise", "in_table", "in_data", "in_picture",
"in_address", "says_title", "same_markup",
    "same_above", "same_below", "span_prices",
)  # fmt: skip
OF_NEIGHBOURS = (
    "closing", "method", "question", "concept_plural", "likeness", "has_number", "span_prose",
    "words", "recurs", "title_share", "echoes", "common_words",
)  # fmt: skip


class Members:
    """The members of many runs in flat arrays, so that numpy describes them all at once."""

    def __init__(self, runs: Sequence[Sequence[Lead]], traits: Traits) -> None:
        self.traits = traits
        self.leads = [lead for run in runs for lead in run]
        self.sizes = np.array([len(run) for run in runs])
        self.firsts = np.cumsum(self.sizes) - self.sizes
        self.lasts = self.firsts + self.sizes - 1
        self.run = np.repeat(np.arange(len(runs)), self.sizes)
        self.index = np.array([lead.line.index for lead in self.leads])
        self.end = self._ends(runs)
        self.features = self._describe()

    def mean(self, values: Floats) -> Floats:
        """The mean of each run."""
        return np.asarray(np.add.reduceat(values, self.firsts) / self.sizes)

    def before(self, values: Floats, missing: float = -1) -> Floats:
        shifted = np.roll(values, 1)
        shifted[self.firsts] = missing
        return shifted

    def after(self, values: Floats, missing: float = -1) -> Floats:
        shifted = np.roll(values, -1)
        shifted[self.lasts] = missing
        return shifted

    def _ends(self, runs: Sequence[Sequence[Lead]]) -> Ints:
        """Each member holds the lines up to the next; the last, up to the end of its section."""
        ends = np.roll(self.index, -1)
        ends[self.lasts] = [end_of_run(run, self.traits) for run in runs]
        return np.asarray(np.maximum(ends, self.index + 1))

    def _describe(self) -> Features:
        traits, index, end = self.traits, self.index, self.end
        found = {name: values[index] for name, values in traits.line.items()}
        wording = np.array([traits.wording(lead) for lead in self.leads], dtype=float)
        found |= dict(zip(WORDING, wording.T, strict=True))
        for name in AMOUNTS:
            start = index if name in ("prose", "images") else index + 1
            found[f"span_{name}"] = np.log1p(traits.total[name][end] - traits.total[name][start])
        found["span_lines"] = np.log(end - index)
        found["advice"] = np.full(len(index), float(traits.is_advice))
        for name, offset in (("same_markup", 0), ("same_above", -1), ("same_below", 1)):
            markup = traits.markup.take(index + offset, mode="clip")
            _, which, alike = np.unique(
                self.run * len(traits.markup) + markup, return_inverse=True, return_counts=True
            )
            found[name] = (alike[which] - 1) / np.maximum(self.sizes - 1, 1)[self.run]
        found["depth"] = traits.depth[index]
        levels = traits.levels_total[end] - traits.levels_total[index + 1]
        outranks = np.arange(1, 7) < found["level"][:, None]
        found["breaks_after"] = np.minimum((levels * outranks).sum(axis=1), 3).astype(float)
        peers = np.arange(1, 7) == found["level"][:, None]
        found["peers_after"] = np.minimum((levels * peers).sum(axis=1), 3).astype(float)
        inside = traits.fingerprint_total[end] - traits.fingerprint_total[index + 1] > 0
        shape = inside / np.sqrt(np.maximum(inside.sum(axis=1), 1))[:, None]
        others = np.add.reduceat(shape, self.firsts)[self.run] - shape
        found["likeness"] = (shape * others).sum(axis=1) / np.maximum(self.sizes - 1, 1)[self.run]
        found["like_next"] = (shape * np.roll(shape, -1, axis=0)).sum(axis=1)
        found["like_next"][self.lasts] = -1
        return found

    def in_context(self) -> Features:
        """The features that tell a run's items from its strangers."""
        found = dict(self.features)
        size = self.sizes[self.run].astype(float)
        position = np.arange(len(self.run)) - self.firsts[self.run]
        found |= {"run_size": size, "from_start": position * 1.0, "from_end": size - 1 - position}
        found["place"] = position / (size - 1)
        for name in COMPARED:
            found[f"{name}_run"] = self.mean(found[name])[self.run]
            found[f"{name}_odd"] = found[name] - found[f"{name}_run"]
        for name in OF_NEIGHBOURS:
            found[f"{name}_before"] = self.before(found[name])
            found[f"{name}_after"] = self.after(found[name])
        found["like_before"] = self.before(found["like_next"])
        found["breaks_before"] = self.before(found["breaks_after"])
        for name in ("closing", "method", "question", "bonus"):
            found[f"{name}_so_far"] = self._so_far(found[name])
        number = np.array(
            [-9 if lead.number is None else lead.number for lead in self.leads], float
        )
        found["counts_on"] = 1.0 * (
            (abs(self.before(number, -20) - number) == 1)
            | (abs(self.after(number, -20) - number) == 1)
        )
        found["counts_on_run"] = self.mean(found["counts_on"])[self.run]
        found |= self._sections(found)
        del found["depth"], found["depth_run"]
        return found

    def _so_far(self, values: Floats) -> Floats:
        earlier = np.cumsum(values) - values
        return np.asarray(earlier - earlier[self.firsts][self.run])

    def _sections(self, found: Features) -> Features:
        """A section is the members under one higher heading."""
        opens = found["breaks_before"] != 0
        section = np.cumsum(opens) - 1
        size = np.bincount(section)[section]
        largest = np.maximum.reduceat(size, self.firsts)[self.run]
        described = {"section_size": size * 1.0, "section_share": size / largest}
        described["sections_so_far"] = self._so_far(opens * 1.0) + opens
        for name in ("question", "recurs", "likeness", "span_prose", "echoes", "span_images"):
            mean = np.bincount(section, found[name])[section] / size
            described[f"section_{name}"] = mean - self.mean(found[name])[self.run]
        above = self.traits.headings_above(self.index, found["level"])
        return described | {f"above_{name}": values for name, values in above.items()}


def end_of_run(run: Sequence[Lead], traits: Traits, longest: int = 0) -> int:
    """Where the last item ends: at a heading like its own, or with the element of the list."""
    last = run[-1].line
    container = last.block.common_ancestor(run[-2].line.block) if len(run) > 1 else last.block
    longest = longest or max((b.line.index - a.line.index for a, b in pairwise(run)), default=1)
    end = min(container.end, last.index + (2 * longest + 1 if longest > 1 else 2))
    level = traits.level[last.index + 1 : end]
    closes = np.flatnonzero((level > 0) & (level <= (last.block.heading or 6)))
    return last.index + 1 + int(closes[0]) if len(closes) else end
