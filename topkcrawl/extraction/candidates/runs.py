"""Cuts a cluster into the runs that could be the list without its strangers."""

from collections.abc import Iterator
from itertools import accumulate, groupby, pairwise
from math import exp
from operator import itemgetter, sub

from topkcrawl.extraction.candidates.clusters import MIN_ITEMS
from topkcrawl.extraction.candidates.leads import Candidate, Lead

MAX_SECTIONS = 8
DOUBTFUL_ODDS = 2.0
Cut = tuple[int, ...]


def cut_runs(
    group: Candidate,
    odds: list[float],
    breaks: list[float],
    likeness: list[float],
    counts: set[int],
) -> Iterator[Candidate]:
    """For each member: its log-odds of being an item, the higher headings before it, and how
    like the other members it is inside."""
    origins: dict[Cut, set[str]] = {}
    for origin, cut in (*_by_odds(odds, counts), *_by_structure(group.leads, odds, breaks, counts)):
        if len(cut) >= MIN_ITEMS:
            origins.setdefault(cut, set()).add(origin)
    chances = [1 / (1 + exp(-value)) for value in odds]
    likeliest = sum(value for value in odds if value > 0)
    for cut, found_as in origins.items():
        start, end = cut[0], cut[-1] + 1
        pick = itemgetter(*cut)
        inside, outside = pick(chances), chances[:start] + chances[end:]
        if end - start > len(cut):
            outside += [chances[at] for at in set(range(start, end)).difference(cut)]
        usual = sum(pick(likeness)) / len(cut)
        facts = {
            # How the members next to the cut compare with those in it.
            "likeness_before": likeness[start - 1] - usual if start else -1,
            "likeness_after": likeness[end] - usual if end < len(odds) else -1,
            "break_before": breaks[start],
            "break_after": breaks[end] if end < len(odds) else -1,
            "breaks_inside": sum(count > 0 for count in breaks[start + 1 : end]),
            # How much less likely this cut is than the likeliest one, in nats.
            "regret": likeliest - sum(pick(odds)),
            "weakest": min(inside),
            "mean_chance": sum(inside) / len(cut),
            "strongest_left": max(outside, default=0),
            "chance_left": sum(outside),
            "group_share": len(cut) / len(odds),
            "gaps": end - start - len(cut),
        }
        yield Candidate(list(pick(group.leads)), group.origins | found_as, facts=facts)


def _by_odds(odds: list[float], counts: set[int]) -> Iterator[tuple[str, Cut]]:
    everyone = range(len(odds))
    yield "whole", tuple(everyone)
    likely = [at for at in everyone if odds[at] > 0]
    yield "likely", tuple(likely)
    yield "doubtful", tuple([at for at in everyone if odds[at] > -1.5])
    yield "doubtful", tuple([at for at in likely if odds[at] > 1.5])
    if len(odds) < 60:
        sureness = list(map(abs, odds))
        for at in sorted(everyone, key=sureness.__getitem__)[:2]:
            if sureness[at] < DOUBTFUL_ODDS:
                yield "doubtful", tuple(sorted({at}.symmetric_difference(likely)))
    if not likely and len(odds) <= min(counts, default=len(odds)):
        return
    total = [0.0, *accumulate(odds)]
    lowest = list(accumulate(total, min))
    gains = list(map(sub, total, lowest))
    end = gains.index(max(gains))
    yield "stretch", tuple(range(total.index(lowest[end]), end))
    for k in counts:
        if k < len(odds):
            losses = list(map(sub, total, total[k:]))
            for start in sorted(range(len(losses)), key=losses.__getitem__)[:2]:
                yield "window", tuple(range(start, start + k))
            yield "best_k", tuple(sorted(sorted(everyone, key=odds.__getitem__, reverse=True)[:k]))


def _by_structure(
    leads: list[Lead], odds: list[float], breaks: list[float], counts: set[int]
) -> Iterator[tuple[str, Cut]]:
    edges = [0, *(at for at, count in enumerate(breaks) if count > 0), len(odds)]
    sections = sorted(
        pairwise(edges), key=lambda s: (s[1] - s[0] not in counts, -sum(odds[s[0] : s[1]]))
    )
    yield from (("section", tuple(range(*section))) for section in sections[:MAX_SECTIONS])
    known = set(edges)
    for k in counts:
        spans = [start for start in edges if start + k in known]
        spans.sort(key=lambda start: -sum(odds[start : start + k]))
        yield from (("sections", tuple(range(start, start + k))) for start in spans[:3])
    # Neighbours that are equally close in the tree: the cards of one grid, but not the next.
    depths = [a.line.block.common_ancestor(b.line.block).depth for a, b in pairwise(leads)]
    start = 0
    for _, steps in groupby(depths):
        length = len(list(steps))
        if length + 1 in counts or length >= len(depths) / 2:
            yield "siblings", tuple(range(start, start + length + 1))
        start += length
