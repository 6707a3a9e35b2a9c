"""Finds leads that count up or down, whatever their markup."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from topkcrawl.extraction.candidates.clusters import MIN_ITEMS, class_key
from topkcrawl.extraction.candidates.leads import Lead

LINES_AFTER_RANK = 8
MAX_OPEN_CHAINS = 4


def numbered_sequences(leads: list[Lead]) -> Iterator[list[Lead]]:
    alike: dict[Hashable, list[Lead]] = {}
    loose: dict[Hashable, list[Lead]] = {}
    following = {lead.line.index: lead for lead in leads if lead.line.block.tag != "td"}
    for lead in leads:
        if lead.number is not None:
            block, bare = lead.line.block, not lead.text
            look = block.heading or (block.path, class_key(block) if bare else None)
            alike.setdefault((lead.form[:-1], bare, look), []).append(lead)
            loose.setdefault((lead.form[:-1], bare), []).append(lead)
            if not bare:
                loose.setdefault("any", []).append(lead)
            elif (below := following.get(lead.line.index + 1)) and below.number is None:
                loose.setdefault("any", []).append(replace(below, number=lead.number))
    counting: dict[int, set[int]] = {1: set(), -1: set()}  # the lines of runs, by their step
    for members in alike.values():
        runs = []
        for step, known in counting.items():
            runs += (own := list(_runs(members, step)))
            for lead in (lead for run in own if len(run) > MIN_ITEMS for lead in run):
                known.update((lead.line.index, lead.line.index + (not lead.text)))
        yield from runs
        if len(runs) > 1 and sum(map(len, runs)) == len(members):
            yield members  # the count starts again in each group
    for members in loose.values():
        for step in (1, -1):
            for chain in _chains(members, step):
                # The 5 of one list, the 4 of the next and the 3 of a third are no countdown.
                if not counting[-step].issuperset(lead.line.index for lead in chain):
                    yield chain


def steadiness(numbers: Sequence[int | None], step: int) -> float:
    """The share of neighbours whose numbers differ by exactly this step."""
    if not any(numbers):
        return 0
    steps = sum([b == a + step for a, b in pairwise(numbers) if a is not None])
    return steps / max(len(numbers) - 1, 1)


def regularity(numbers: Sequence[int | None]) -> float:
    """How steadily the numbers count, up or down."""
    up = steadiness(numbers, 1)
    return up if up >= 0.5 else max(up, steadiness(numbers, -1))


def has_ties(numbers: Sequence[int | None]) -> bool:
    """Whether each number is its place or a tie: 1, 1, 3, 4, 4, 6 seldom steps by one."""
    first = numbers[0] if len(set(numbers)) > 2 else None
    return first is not None and all(
        number in (before, place)
        for place, (before, number) in enumerate(pairwise(numbers), first + 1)
    )


def _runs(members: list[Lead], step: int) -> Iterator[list[Lead]]:
    """Leads with the same markup: a repeated or skipped number is a typo, not the end."""
    runs = [[members[0]]]
    for before, lead in pairwise(members):
        a, b = before.number or 0, lead.number or 0
        restarts = (b if step == 1 else a) <= 1 and (b - a) * step < 0
        if restarts or abs(b - a) > max(3, len(runs[-1])):
            runs.append([])
        runs[-1].append(lead)
    for run in runs:
        numbers = [lead.number for lead in run]
        is_steady = steadiness(numbers, step) >= 0.6 or (step == 1 and has_ties(numbers))
        if len(run) >= MIN_ITEMS and is_steady:
            yield run


def _chains(members: list[Lead], step: int) -> Iterator[list[Lead]]:
    """Leads with any markup: the numbers must be exact, and strangers between are passed over."""
    waiting: dict[int, list[list[Lead]]] = {}
    chains: list[list[Lead]] = []
    for lead in members:
        number = lead.number or 0
        options = waiting.get(number, [])
        if options:
            chain = max(reversed(options[-MAX_OPEN_CHAINS:]), key=lambda c: _likeness(c[-1], lead))
            options.remove(chain)
        else:
            chains.append(chain := [])
        chain.append(lead)
        waiting.setdefault(number + step, []).append(chain)
    yield from (chain for chain in chains if len(chain) > MIN_ITEMS)


def _likeness(a: Lead, b: Lead) -> int:
    x, y = a.line.block, b.line.block
    return (x.path == y.path) + (a.emphasis == b.emphasis) + (bool(x.heading) == bool(y.heading))


def beside_ranks(ranks: list[Lead], leads: list[Lead]) -> Iterator[list[Lead]]:
    """Where ranks stand alone on their lines, each kind of line that follows every rank."""
    following: list[dict[Hashable, Lead]] = []
    ends = [rank.line.index for rank in ranks[1:]] + [len(leads)]
    for rank, end in zip(ranks, ends, strict=True):
        start = rank.line.index + 1
        found: dict[Hashable, Lead] = {}
        for lead in leads[start : min(end, start + LINES_AFTER_RANK)]:
            if any(map(str.isalpha, lead.whole)):
                block = lead.line.block
                found.setdefault("next", lead)
                found.setdefault((block.tag, class_key(block)), lead)
        following.append(found)
    for key in following[0]:
        if all(key in found for found in following):
            yield [found[key] for found in following]
