"""Groups leads that the page marks up alike."""

import re
from collections.abc import Hashable, Iterator
from functools import lru_cache
from itertools import combinations

from rapidfuzz.distance import Levenshtein

from topkcrawl.extraction.candidates.leads import PLAIN, STRONG, Lead
from topkcrawl.extraction.page.model import Node

MIN_ITEMS = 2
MIN_SIMILARITY = 0.5
SAMPLED_STRUCTURES = 12
# Names that differ from one item to the next, such as "item-3" or "odd".
VARYING_CLASS = re.compile(r"\d{3}|[-_]\d+\b|odd|even|first|last|active|current")


def clusters(leads: list[Lead]) -> Iterator[tuple[str, list[Lead]]]:
    """Yield (origin, leads) for every way in which two or more leads are alike."""
    groups: dict[tuple[Hashable, ...], list[Lead]] = {}
    for lead in leads:
        for key in _keys(lead):
            groups.setdefault(key, []).append(lead)
    for key, members in groups.items():
        if len(members) >= MIN_ITEMS:
            yield str(key[0]), members


def _keys(lead: Lead) -> Iterator[tuple[Hashable, ...]]:
    line = lead.line
    block = line.block
    if line.lead.box and line.lead.visible:  # without the copies that are for other screens
        yield "path", block.path, lead.emphasis, round(line.lead.size)
    if block.heading:
        yield "path", block.path
        yield "class", block.path, class_key(block)
        yield "level", block.heading, line.region
        yield "look", round(line.lead.size), line.region
        yield "prominent", line.region
        return
    opens_block = line.index == block.start
    fills_line = not lead.rest.strip(" :.")
    yield "path", block.path, lead.emphasis
    yield "class", block.path, class_key(block), lead.emphasis, opens_block, line.lead.classes
    if lead.emphasis != PLAIN:
        yield "path", block.path, lead.emphasis, fills_line, opens_block
    elif not opens_block or block.end > block.start + 1:
        yield "path", block.path, "lines"
    if lead.emphasis == STRONG and not fills_line and block.tag in ("p", "li"):
        yield "look", "lead-in", line.region  # an editor may put some in a list, and not others
    if fills_line and (lead.emphasis == STRONG or line.lead.size > 17):
        yield "look", round(line.lead.size), line.region
        if block.tag == "p":
            yield "prominent", line.region


def class_key(block: Node) -> tuple[str, str]:
    return _stable(block.classes), _stable(block.parent.classes) if block.parent else ""


@lru_cache(maxsize=4096)
def _stable(classes: str) -> str:
    return " ".join(filter(_is_stable, classes.split()))


@lru_cache(maxsize=8192)
def _is_stable(name: str) -> bool:
    return not VARYING_CLASS.search(name)


def similarity(leads: list[Lead]) -> float:
    """The lowest pairwise similarity of the leads' tag paths, by edit distance."""
    blocks = {lead.line.block.path: lead.line.block for lead in leads}
    if len(blocks) == 1:
        return 1.0
    structures = [
        [node.tag for node in block.lineage()]
        for block in list(blocks.values())[:SAMPLED_STRUCTURES]
    ]
    return min(Levenshtein.normalized_similarity(a, b) for a, b in combinations(structures, 2))
