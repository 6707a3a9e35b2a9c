"""Describes each member of a run of leads, beside the other members and its neighbours."""

from collections.abc import Iterable, Sequence
from itertools import chain, pairwise

import numpy as np

from topkcrawl.extraction.candidates.leads import Lead
from topkcrawl.extraction.candidates.traits import AMOUNTS, LEVELS, Traits
from topkcrawl.extraction.candidates.wording import WORDING
from topkcrawl.extraction.models.forest import Features, Floats, Ints

SPANS = tuple(f"span_{name}" for name in AMOUNTS[:9])
OWN_LINE_COUNTS = 2  # of these: a lead's own prose and pictures are part of its span
COMPARED = (
    "words", "item_words", "question", "capitals", "separator", "concept", "title_share", "echoes",
    "recurs", "has_number", "link", "size", "rest", "stop", "colon", "emphasis", "depth",
    "likeness", "span_prose", "span_images", "span_headings", "span_lines", "span_labels",
    "span_bullets", "span_links", "span_outbound", "linked_echo", "common_words", "praise",
    "in_table", "in_data", "in_picture", "says_title", "same_markup", "same_above", "same_below",
    "span_prices", "class_hint", "like_most",
)  # fmt: skip
OF_NEIGHBOURS = ("closing", "method", "likeness", "span_prose", "echoes", "item_words")


class Members:
    """The members of many runs in flat arrays, so that numpy describes them all at once."""

    def __init__(self, runs: Sequence[Sequence[Lead]], traits: Traits) -> None:
        self.traits = traits
        self.leads = list(chain.from_iterable(runs))
        self.rows = traits.wording.rows(self.leads)
        self.sizes = np.array([len(run) for run in runs])
        self.firsts = np.cumsum(self.sizes) - self.sizes
        self.lasts = self.firsts + self.sizes - 1
        self.run = np.repeat(np.arange(len(runs)), self.sizes)
        self.index = np.array([lead.line.index for lead in traits.wording.leads])[self.rows]
        self.end = self._ends(runs)
        self.features = self._describe()

    def lines_of(self, run: int) -> Ints:
        return self.index[self.firsts[run] : self.lasts[run] + 1]

    def stacked(self, names: Iterable[str]) -> Floats:
        return np.array([self.features[name] for name in names])

    def mean(self, values: Floats) -> Floats:
        """The mean of each run, for one feature or a stack of them."""
        return np.asarray(np.add.reduceat(values, self.firsts, axis=-1) / self.sizes)

    def before(self, values: Floats, missing: float = -1) -> Floats:
        shifted = np.empty_like(values)
        shifted[..., 1:] = values[..., :-1]
        shifted[..., self.firsts] = missing
        return shifted

    def after(self, values: Floats, missing: float = -1) -> Floats:
        shifted = np.empty_like(values)
        shifted[..., :-1] = values[..., 1:]
        shifted[..., self.lasts] = missing
        return shifted

    def _ends(self, runs: Sequence[Sequence[Lead]]) -> Ints:
        """Each member holds the lines up to the next; the last, up to the end of its section."""
        ends = np.append(self.index[1:], 0)
        ends[self.lasts] = self.index[self.lasts]
        longest = np.maximum.reduceat(ends - self.index, self.firsts).tolist()
        pairs = zip(runs, longest, strict=True)
        ends[self.lasts] = [end_of_run(run, self.traits, gap or 1) for run, gap in pairs]
        return np.asarray(np.maximum(ends, self.index + 1))

    def _describe(self) -> Features:
        traits, index, end = self.traits, self.index, self.end
        found = dict(zip(traits.line, traits.line_table.take(index, axis=1), strict=True))
        found |= zip(WORDING, traits.wording.table.T.take(self.rows, axis=1), strict=True)
        totals = traits.totals[: len(SPANS)]
        spans = totals.take(end, axis=1)
        spans[:OWN_LINE_COUNTS] -= totals[:OWN_LINE_COUNTS].take(index, axis=1)
        spans[OWN_LINE_COUNTS:] -= totals[OWN_LINE_COUNTS:].take(index + 1, axis=1)
        found |= zip(SPANS, np.log1p(spans), strict=True)
        found["span_lines"] = np.log(end - index)
        found["advice"] = np.full(len(index), float(traits.is_advice))
        fellows = np.maximum(self.sizes - 1, 1)[self.run]
        for name, offset in (("same_markup", 0), ("same_above", -1), ("same_below", 1)):
            kinds = self.run * len(traits.markup) + traits.markup.take(index + offset, mode="clip")
            ordered = np.sort(kinds)
            alike = ordered.searchsorted(kinds, "right") - ordered.searchsorted(kinds)
            found[name] = (alike - 1) / fellows
        found["depth"] = traits.depth[index]
        levels = traits.levels_total.take(end, 0) - traits.levels_total.take(index + 1, 0)
        higher = found["level"][:, None] > LEVELS
        found["breaks_after"] = np.minimum(np.einsum("ij,ij->i", levels, higher), 3.0)
        inside = traits.fingerprint_total.take(end, 0) > traits.fingerprint_total.take(index + 1, 0)
        shape = inside[:, inside.any(axis=0)].astype(float, order="C")
        own = np.einsum("ij->i", shape)
        shape /= np.sqrt(np.maximum(own, 1))[:, None]
        together = np.add.reduceat(shape, self.firsts).take(self.run, 0)
        found["likeness"] = (np.einsum("ij,ij->i", shape, together) - (own > 0)) / fellows
        found["like_next"] = np.append(np.einsum("ij,ij->i", shape[:-1], shape[1:]), -1)
        found["like_next"][self.lasts] = -1
        # A winner in a box of its own is unlike the rest as a whole, but like the item after it.
        found["like_most"] = np.maximum(found["like_next"], self.before(found["like_next"]))
        return found

    def in_context(self) -> Features:
        """The features that tell a run's items from its strangers."""
        found = dict(self.features)
        size = self.sizes[self.run].astype(float)
        position = np.arange(len(self.run)) - self.firsts[self.run]
        found |= {"run_size": size, "from_start": position * 1.0, "from_end": size - 1 - position}
        found["place"] = position / (size - 1)
        compared, beside = self.stacked(COMPARED), self.stacked(OF_NEIGHBOURS)
        usual = self.mean(compared).take(self.run, axis=1)
        found |= named(COMPARED, "run", usual) | named(COMPARED, "odd", compared - usual)
        found |= named(OF_NEIGHBOURS, "before", self.before(beside))
        found |= named(OF_NEIGHBOURS, "after", self.after(beside))
        found["like_before"] = self.before(found["like_next"])
        found["breaks_before"] = self.before(found["breaks_after"])
        found["method_so_far"] = self._so_far(found["method"])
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
        for name in ("question", "recurs", "likeness", "span_prose", "echoes", "item_words"):
            mean = np.bincount(section, found[name])[section] / size
            described[f"section_{name}"] = mean - self.mean(found[name])[self.run]
        above = self.traits.headings_above(self.index, found["level"])
        return described | {f"above_{name}": values for name, values in above.items()}


def named(names: Iterable[str], suffix: str, stack: Floats) -> Features:
    return {f"{name}_{suffix}": values for name, values in zip(names, stack, strict=True)}


def end_of_run(run: Sequence[Lead], traits: Traits, longest: int = 0) -> int:
    """Where the last item ends: at a heading like its own, or with the element of the list."""
    last = run[-1].line
    container = last.block.common_ancestor(run[-2].line.block) if len(run) > 1 else last.block
    longest = longest or max((b.line.index - a.line.index for a, b in pairwise(run)), default=1)
    end = min(container.end, last.index + (2 * longest + 1 if longest > 1 else 2))
    for line in traits.page.lines[last.index + 1 : end]:
        if 0 < line.block.heading <= (last.block.heading or 6):
            return line.index
    return end
