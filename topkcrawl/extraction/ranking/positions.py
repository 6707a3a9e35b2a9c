"""Where a schema.org ItemList places the chosen items, if it says that they are only a part."""

from typing import Any

from topkcrawl.extraction.candidates.leads import Candidate
from topkcrawl.extraction.page.json_ld import Thing, all_things, text_of, thing_of, values_of
from topkcrawl.extraction.page.model import Page
from topkcrawl.text import word_key

MAX_DIGITS = 7


def declared_part(candidate: Candidate, page: Page) -> list[int | None] | None:
    """Each lead's position, where those start after 1 or stop short of `numberOfItems`."""
    positions: dict[int, int] = {}
    declared: list[int] = []
    total = 0
    for thing in all_things(page.json_ld):  # each page of the list has its own
        if "ItemList" not in str(thing.get("@type")):
            continue
        entries = list(map(thing_of, values_of(thing.get("itemListElement"))))
        own = [_integer(entry.get("position"), at) for at, entry in enumerate(entries, 1)]
        if matches := _matches(entries, candidate):
            positions |= {lead: own[entry] for lead, entry in matches.items()}
            declared += own
            total = max(total, _integer(thing.get("numberOfItems"), 0))
    size = len(candidate.leads)
    if len(positions) <= size / 2:
        return None
    # Items before the first declared one, such as a winner in a box, fill its places.
    starts_late = min(declared) > 1 + size - len(positions)
    if not (starts_late or max(size, len(declared), *declared) < total):
        return None
    shift = int(0 in declared)
    return [positions[at] + shift if at in positions else None for at in range(size)]


def _matches(entries: list[Thing], candidate: Candidate) -> dict[int, int]:
    """For each lead, the entry that stands for it. Entries may be bare addresses, or say less."""
    names = [
        word_key(text_of(e.get("name") or thing_of(e.get("item")).get("name"))) for e in entries
    ]
    texts = [(word_key(lead.text), word_key(lead.whole)) for lead in candidate.leads]
    if len(names) == len(texts):
        alike = sum(name in whole for name, (_, whole) in zip(names, texts, strict=True))
        if alike > len(names) / 2:
            return {at: at for at in range(len(names))}
    known = {name: at for at, name in enumerate(names) if name}
    return {at: known[text] for at, both in enumerate(texts) for text in both if text in known}


def _integer(value: Any, default: int) -> int:
    text = text_of(value)
    return int(text) if text.isdecimal() and len(text) <= MAX_DIGITS else default
