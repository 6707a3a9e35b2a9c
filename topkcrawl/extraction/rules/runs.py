"""Builds the candidate lists that hold a user's names, from lines that share their markup."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from heapq import nlargest
from itertools import product

from topkcrawl.extraction.candidates.clusters import class_key, clusters
from topkcrawl.extraction.candidates.leads import PLAIN, STRONG, Candidate, Lead
from topkcrawl.extraction.candidates.sequences import regularity
from topkcrawl.extraction.candidates.survey import Survey
from topkcrawl.extraction.page.model import Line, Node
from topkcrawl.extraction.rules.leads import as_candidate, inline_lead, inline_texts
from topkcrawl.extraction.rules.names import fit, text_key

ORIGIN = "names"
PLACES_OF_A_NAME = 2  # in one group: a summary may share the list's markup
MAX_RUNS = 150
LEVELS_COMPARED = 4


def runs_holding(keys: Sequence[str], survey: Survey, picked: list[Candidate]) -> list[Candidate]:
    """The picker's candidates that hold every name, the same cut to the names, and new runs."""
    found = [candidate for candidate in picked if _holds(keys, candidate.leads)]
    for candidate in found[:]:
        for part in _spans(keys, candidate.leads):
            leads, numbers = candidate.leads[part], candidate.numbers[part]
            found.append(replace(candidate, leads=leads, numbers=numbers, origins={ORIGIN}))
    traits = survey.traits
    title = (
        set(text_key(traits.leads[traits.headline].whole).split())
        if traits.headline >= 0
        else set()
    )
    runs: dict[tuple[Lead, ...], None] = {}
    for group in _groups(keys, survey.traits.leads):
        if _holds(keys, group):
            for span in (*(group[part] for part in _spans(keys, group)), group):
                runs |= dict.fromkeys(tuple(x) for x in _variants(span, title) if _holds(keys, x))
    found += [as_candidate(list(run), ORIGIN, survey) for run in list(runs)[:MAX_RUNS] if run[1:]]
    unique: dict[tuple[tuple[Line, str], ...], Candidate] = {}
    for candidate in found:
        unique.setdefault(tuple((lead.line, lead.text) for lead in candidate.leads), candidate)
    return [candidate for candidate in unique.values() if len(candidate.leads) > 1]


def _holds(keys: Sequence[str], leads: list[Lead]) -> bool:
    return all(any(fit(key, lead) for lead in leads) for key in keys)


def _spans(keys: Sequence[str], leads: list[Lead]) -> Iterator[slice]:
    def places(key: str) -> list[int]:
        fits = {at: share for at, lead in enumerate(leads) if (share := fit(key, lead))}
        return nlargest(PLACES_OF_A_NAME, fits, key=fits.__getitem__)

    inner = [places(key)[0] for key in keys[1:-1]]
    for ends in product(places(keys[0]), places(keys[-1])):
        if (start := min(*ends, *inner)) < (end := max(*ends, *inner)):
            yield slice(start, end + 1)


def _groups(keys: Sequence[str], leads: list[Lead]) -> Iterator[list[Lead]]:
    worded = [lead for lead in leads if lead.text or lead.whole in map(str.strip, keys)]
    groups: dict[Hashable, list[Lead]] = {}
    for lead in worded:
        for kind in _markup_keys(lead):
            groups.setdefault(kind, []).append(lead)
    yield from groups.values()
    yield from (members for _, members in clusters(worded))
    yield from _inline_groups(keys[0], worded)


def _markup_keys(lead: Lead) -> Iterator[Hashable]:
    """The keys of a lead's markup groups, both finer and coarser than the picker's clusters."""
    line, block = lead.line, lead.line.block
    opens = line.index == block.start
    lineage = list(block.lineage())
    for levels in range(1, LEVELS_COMPARED + 1):
        yield block.path, opens, tuple(map(_position, lineage[:levels]))
    yield block.path, opens, tuple(class_key(node) for node in lineage[:LEVELS_COMPARED])
    yield line.lead.path, line.lead.classes, opens
    yield block.tag, class_key(block)[0], lead.emphasis, opens
    yield block.path, opens
    if lead.number is not None:
        yield "numbered"
    if block.heading or lead.emphasis == STRONG:
        yield "prominent"
    if block.heading or (lead.emphasis != PLAIN and not lead.rest):
        yield "alone"


def _position(node: Node) -> int:
    """An element's position among its siblings, such as a cell's column. At most 12."""
    parent = node.element.getparent()
    siblings = node.element.itersiblings(preceding=True)
    return 0 if parent is None else sum(1 for _ in zip(siblings, range(12), strict=False))


def _inline_groups(key: str, leads: list[Lead]) -> Iterator[list[Lead]]:
    """Groups of inline elements, for names that stand after other words of their lines."""
    groups: dict[Hashable, list[Lead]] = {}
    wanted = set()
    for own in leads:
        block = own.line.block
        for node, text in inline_texts(own.line).items() if own.line.pieces[1:] else ():
            kind = node.path, class_key(node), _position(node) if node.parent is not block else 0
            groups.setdefault(kind, []).append(inline_lead(own, node, text))
            if key in text_key(text):
                wanted.add(kind)
    for group in (group for kind, group in groups.items() if kind in wanted):
        firsts = list({lead.line: lead for lead in reversed(group)}.values())[::-1]
        yield firsts
        if len(firsts) < len(group):  # cards that are links make one line
            yield group


def _repeats_title(lead: Lead, title: set[str]) -> bool:
    words = set(text_key(lead.text).split())
    return len(words & title) > max(len(words) / 2, 2)


def _variants(span: list[Lead], title: set[str]) -> Iterator[list[Lead]]:
    """The span, and its variants with each kind of unrelated line removed."""
    first, last = span[0], span[-1]
    repeats = Counter(text_key(lead.whole) for lead in span)
    regions = first.line.region | last.line.region
    kept = [
        lead
        for lead in span
        if not lead.line.region & ~regions and repeats[text_key(lead.whole)] < 3
    ]
    yield kept
    yield span
    # Headings that divide a list repeat its title's words, and items do not.
    yield [x for x in kept if x in (first, last) or not _repeats_title(x, title)]
    # An editor may give the first or last item another tag than the rest.
    usual = Counter(lead.line.block.tag for lead in kept).most_common(1)
    yield [x for x in kept if x.line.block.tag == usual[0][0] or x in (first, last)]
    yield list({text_key(lead.text): lead for lead in reversed(kept)}.values())[::-1]
    if first.number is not None and last.number is not None:
        numbered = [lead for lead in kept if lead.number is not None]
        if regularity([lead.number for lead in numbered]) > 0.5:
            yield numbered
