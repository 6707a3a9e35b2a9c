"""Gathers every way in which a page's lines could be the announced list."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

import numpy as np

from topkcrawl.candidates.clusters import MIN_ITEMS, MIN_SIMILARITY, clusters, similarity
from topkcrawl.candidates.leads import PLAIN, Candidate, Lead, read_lead
from topkcrawl.candidates.lists import html_lists, table_columns
from topkcrawl.candidates.members import Members
from topkcrawl.candidates.prose import prose_candidates
from topkcrawl.candidates.sequences import beside_ranks, numbered_sequences, steadiness
from topkcrawl.candidates.traits import Traits
from topkcrawl.forest import Floats, Forest
from topkcrawl.page.grid import Grid, grids
from topkcrawl.page.model import Page, Region
from topkcrawl.title import Announcement

MIN_OPEN_ITEMS = 3
MAX_SECTIONS = 12
OUTSIDE_CONTENT = Region.NAVIGATION | Region.COMMENTS


@dataclass
class Survey:
    """What a page offers before any model has looked at it."""

    traits: Traits
    counts: set[int]
    grids: list[Grid]
    whole: list[Candidate]  # lists, tables, sequences and prose, as the page bounds them
    groups: list[Candidate]  # clusters, which may hold strangers
    ranks: list[list[Lead]]  # numbers that stand alone on their lines


def survey_page(page: Page, announcement: Announcement) -> Survey:
    counts = set(announcement.counts)
    leads = list(map(read_lead, page.lines))
    traits = Traits(page, leads, announcement.title_for(None), counts)
    content = [
        lead for lead in leads if _may_open_item(lead) and lead.line.index != traits.headline
    ]
    tables = grids(page)
    whole = [*html_lists(content), *table_columns(tables, leads)]
    whole += prose_candidates(page.lines, counts)
    ranks = []
    for sequence in numbered_sequences(content):
        if sequence[0].text:
            whole.append(Candidate(sequence, {"sequence"}))
        elif sequence[0].line.block.tag != "td":
            ranks.append(sequence)
            whole += (Candidate(named, {"beside"}) for named in beside_ranks(sequence, leads))
    in_tables = {line for grid in tables for row in grid.rows for cell in row[1:] for line in cell}
    worded = [
        lead
        for lead in content
        if lead.text and (lead.line not in in_tables or lead.emphasis != PLAIN)
    ]
    groups = _merged(Candidate(members, {origin}) for origin, members in clusters(worded))
    smallest = min([MIN_OPEN_ITEMS, *counts])
    groups = [group for group in groups if len(group.leads) >= smallest and _is_varied(group)]
    return Survey(traits, counts, tables, whole, groups, ranks)


def pick_candidates(survey: Survey, member_model: Forest) -> list[Candidate]:
    found = list(survey.whole)
    if survey.groups:
        members = Members([group.leads for group in survey.groups], survey.traits)
        context = members.in_context()
        odds = member_model.score(context)
        for group, first, last in zip(survey.groups, members.firsts, members.lasts, strict=True):
            part = slice(first, last + 1)
            found += _cuts(group, odds[part], context["breaks_before"][part], survey.counts)
    candidates = []
    for candidate in _merged(found):
        size = len(candidate.leads)
        if (size >= MIN_OPEN_ITEMS or size in survey.counts) and _is_varied(candidate):
            candidate.facts["similarity"] = similarity(candidate.leads)
            if candidate.facts["similarity"] >= MIN_SIMILARITY:
                _number(candidate, survey.ranks)
                candidates.append(candidate)
    return candidates


def _may_open_item(lead: Lead) -> bool:
    """Class names mislead at times, so a heading counts even in what looks like a menu."""
    return not lead.line.region & OUTSIDE_CONTENT or bool(lead.line.block.heading)


def _is_varied(candidate: Candidate) -> bool:
    """A label that repeats in every item ("Pros", "Buy now") is no list of names."""
    return len({lead.whole for lead in candidate.leads}) > len(candidate.leads) / 2


def _merged(candidates: Iterator[Candidate] | list[Candidate]) -> list[Candidate]:
    unique: dict[tuple[tuple[int, str], ...], Candidate] = {}
    for candidate in candidates:
        key = tuple([(lead.line.index, lead.text) for lead in candidate.leads])
        if (known := unique.setdefault(key, candidate)) is not candidate:
            known.origins = known.origins | candidate.origins
            if candidate.facts.get("fit", 0) >= known.facts.get("fit", 0):
                known.facts = known.facts | candidate.facts
            if not any(known.numbers):
                known.numbers = candidate.numbers
    return list(unique.values())


def _cuts(group: Candidate, odds: Floats, breaks: Floats, counts: set[int]) -> Iterator[Candidate]:
    """Runs inside a cluster, given each member's log-odds of being an item."""
    size = len(odds)
    everyone = np.arange(size)
    total = np.append(0, np.cumsum(odds))
    best_end = int(np.argmax(total - np.minimum.accumulate(total)))
    cuts = [
        ("whole", everyone),
        ("likely", everyone[odds > 0]),
        ("likely", everyone[odds > 1.5]),
        ("likely", everyone[odds > -1.5]),
        ("stretch", everyone[int(np.argmin(total[: best_end + 1])) : best_end]),
    ]
    for k in counts:
        if k < size:
            start = int(np.argmax(total[k:] - total[:-k]))
            cuts.append(("window", everyone[start : start + k]))
            cuts.append(("best_k", np.sort(np.argsort(-odds, kind="stable")[:k])))
    sections = np.split(everyone, np.flatnonzero(breaks > 0))
    sections.sort(key=lambda section: (len(section) not in counts, -odds[section].sum()))
    cuts += [("section", section) for section in sections[:MAX_SECTIONS]]
    cuts += [("siblings", run) for run in _sibling_runs(group.leads) if len(run) in counts]
    chance = 1 / (1 + np.exp(-odds))
    for origin, chosen in cuts:
        if len(chosen) < MIN_ITEMS:
            continue
        inside, outside = chance[chosen], np.delete(chance, chosen)
        # How much less likely this cut is than the likeliest one, in nats.
        regret = np.maximum(odds, 0).sum() - odds[chosen].sum()
        facts = {
            "fit": 1 / (1 + regret),
            "regret": regret,
            "weakest": inside.min(),
            "mean_chance": inside.mean(),
            "strongest_left": outside.max(initial=0),
            "chance_left": outside.sum(),
            "group_share": len(chosen) / size,
            "gaps": chosen[-1] - chosen[0] + 1 - len(chosen),
        }
        leads = [group.leads[at] for at in chosen]
        yield replace(group, leads=leads, origins=group.origins | {origin}, facts=facts)


def _sibling_runs(leads: list[Lead]) -> Iterator[np.ndarray]:
    """Neighbours that are equally close in the tree: the cards of one grid, but not the next."""
    depths = [a.line.block.common_ancestor(b.line.block).depth for a, b in pairwise(leads)]
    start = 0
    for _, steps in groupby(depths):
        length = len(list(steps))
        yield np.arange(start, start + length + 1)
        start += length


def _number(candidate: Candidate, ranks: list[list[Lead]]) -> None:
    """Take the numbers from the leads, from their list element, or from ranks beside them."""
    own = [lead.number for lead in candidate.leads]
    options = [own, candidate.numbers]
    lines = [lead.line.index for lead in candidate.leads]
    for sequence in ranks:
        rank_lines = [rank.line.index for rank in sequence]
        places = [bisect_left(rank_lines, line) for line in lines]
        if steadiness(places, 1) == 1 and len(sequence) < 2 * len(lines):
            follows = places[-1] == len(sequence) or lines[0] > rank_lines[0]
            if not follows or places[0] > 0:
                options.append([sequence[place - follows].number for place in places])
    best = max(options, key=lambda numbers: max(steadiness(numbers, 1), steadiness(numbers, -1)))
    candidate.numbers = best
    candidate.facts["own_numbers"] = best is own
