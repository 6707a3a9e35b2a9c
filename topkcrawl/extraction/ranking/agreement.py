"""Pages often give their list twice: as contents, a table or schema.org data, and in full."""

import numpy as np

from topkcrawl.extraction.candidates.leads import Candidate
from topkcrawl.extraction.candidates.members import Members
from topkcrawl.extraction.candidates.wording import Key, key_of
from topkcrawl.extraction.models.forest import Features, Ints
from topkcrawl.extraction.page.item_lists import declared_lists

BOUNDED_BY_THE_PAGE = {"whole", "list", "table", "sequence", "section"}


def agreement(candidates: list[Candidate], members: Members) -> Features:
    wording = members.traits.wording
    numbers: dict[Key, int] = {(): 0}
    keys = [numbers.setdefault(wording.key(lead)[:2], len(numbers)) for lead in wording.leads]
    # Sets as the bits of integers, which intersect fastest.
    holdings = [held >> 1 for held in _bit_sets(members, np.array(keys)[members.rows])]
    places = _bit_sets(members, members.index)
    others = [
        (held, held.bit_count(), lines)
        for candidate, held, lines in zip(candidates, holdings, places, strict=True)
        if not BOUNDED_BY_THE_PAGE.isdisjoint(candidate.origins)
    ]
    declared = []
    for entries in declared_lists(members.traits.page.json_ld):
        names = {key_of(entry["name"])[:2] for entry in entries}
        declared.append((sum(1 << numbers.get(name, 0) >> 1 for name in names), len(names)))
    rows = []
    for own, own_lines in zip(holdings, places, strict=True):
        size, twin, most, in_data = own.bit_count(), 0.0, 0, -1.0
        for held, other_size, lines in others:
            if (shared := (own & held).bit_count()) > 1 and not own_lines & lines:
                twin, most = max(twin, shared / (size + other_size - shared)), max(most, shared)
        for held, other_size in declared:
            shared = (own & held).bit_count()
            in_data = max(in_data, shared / (size + other_size - shared))
        rows.append((twin, most / max(size, 1), in_data, size))
    found = dict(zip(("twin", "held", "declared", "distinct"), np.array(rows).T, strict=True))
    return found | {"distinct": found["distinct"] / members.sizes}


def _bit_sets(members: Members, things: Ints) -> list[int]:
    """For each candidate, a number with a bit for the thing of each of its members."""
    holds = np.zeros((len(members.sizes), things.max() + 1), dtype=bool)
    holds[members.run, things] = True
    return [int.from_bytes(row, "little") for row in np.packbits(holds, 1, "little")]
