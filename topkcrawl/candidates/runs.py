"""Cuts a cluster into the runs that could be the list without its strangers."""

from collections.abc import Iterator
from itertools import accumulate, groupby, pairwise
from math import exp

from topkcrawl.candidates.clusters import MIN_ITEMS
from topkcrawl.candidates.leads import Candidate, Lead

MAX_SECTIONS = 8
DOUBTFUL_ODDS = 2.0
Cut = tuple[int, ...]


def cut_runs(
    group: Candidate, odds: list[float], breaks: list[float], counts: set[int]
) -> Iterator[Candidate]:
    """`odds` are each member's log-odds of being an item; `breaks`, the higher headings before."""
    origins: dict[Cut, set[str]] = {}
    for origin, cut in (*_by_odds(odds, counts), *_by_structure(group.leads, odds, breaks, counts)):
        if len(cut) >= MIN_ITEMS:
            origins.setdefault(cut, set()).add(origin)
    chances = [1 / (1 + exp(-value)) for value in odds]
    likeliest = sum(value for value in odds if value > 0)
    for cut, found_as in origins.items():
        chosen = set(cut)
        inside = [chances[at] for at in cut]
        outside = [chance for at, chance in enumerate(chances) if at not in chosen]
        facts = {
            # How much less likely this cut is than the likeliest one, in nats.
            "regret": likeliest - sum([odds[at] for at in cut]),
            "weakest": min(inside),
            "mean_chance": sum(inside) / len(cut),
            "strongest_left": max(outside, default=0),
            "chance_left": sum(outside),
            "group_share": len(cut) / len(odds),
            "gaps": cut[-1] - cut[0] + 1 - len(cut),
        }
        yield Candidate([group.leads[at] for at in cut], group.origins | found_as, facts=facts)


def _by_odds(odds: list[float], counts: set[int]) -> Iterator[tuple[str, Cut]]:
    everyone = range(len(odds))
    yield "whole", tuple(everyone)
    likely = {at for at in everyone if odds[at] > 0}
    yield "likely", tuple(sorted(likely))
    for bar in (-1.5, 1.5):
        yield "doubtful", tuple(at for at in everyone if odds[at] > bar)
    for at in sorted(everyone, key=lambda at: abs(odds[at]))[:2]:
        if abs(odds[at]) < DOUBTFUL_ODDS and len(odds) < 60:
            yield "doubtful", tuple(sorted(likely ^ {at}))
    total = [0.0, *accumulate(odds)]
    lowest = list(accumulate(total, min))
    end = max(range(len(total)), key=lambda at: total[at] - lowest[at])
    yield "stretch", tuple(range(total.index(lowest[end]), end))
    for k in counts:
        if k < len(odds):
            starts = sorted(range(len(odds) - k + 1), key=lambda at: total[at] - total[at + k])
            yield from (("window", tuple(range(start, start + k))) for start in starts[:2])
            yield "best_k", tuple(sorted(sorted(everyone, key=lambda at: -odds[at])[:k]))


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
