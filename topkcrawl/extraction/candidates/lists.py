"""Candidates from markup that is meant for lists: <ol>, <ul> and <dl>."""

from collections.abc import Iterator

from topkcrawl.extraction.candidates.clusters import MIN_ITEMS
from topkcrawl.extraction.candidates.leads import Candidate, Lead
from topkcrawl.extraction.page.model import Node


def html_lists(leads: list[Lead]) -> Iterator[Candidate]:
    """Each list element, and sibling ones joined: editors split a list around its pictures."""
    members: dict[Node, dict[Node, Lead]] = {}
    for lead in leads:
        if (item := _list_item(lead.line.block)) and item.parent and lead.text:
            entries = members.setdefault(item.parent, {})
            if item not in entries or (
                lead.line.block.heading and not entries[item].line.block.heading
            ):
                entries[item] = lead
    joined: dict[int, list[Candidate]] = {}
    for parent, entries in members.items():
        candidate = Candidate(list(entries.values()), {"list"}, _ordinals(parent, list(entries)))
        joined.setdefault(parent.path, []).append(candidate)
        if len(entries) >= MIN_ITEMS:
            yield candidate
    for parts in joined.values():
        if len(parts) > 1:
            numbers = [number for part in parts for number in part.numbers]
            yield Candidate([lead for part in parts for lead in part.leads], {"joined"}, numbers)


def _list_item(block: Node) -> Node | None:
    node: Node | None = block
    for _ in range(5):
        if node is None or node.tag == "li" or node.tag == "dt":
            return node
        node = node.parent
    return None


def _ordinals(parent: Node, items: list[Node]) -> list[int | None]:
    if parent.tag != "ol":
        return [None] * len(items)
    step = 1 if parent.element.get("reversed") is None else -1
    number = _integer(parent.element.get("start"), 1 if step == 1 else len(items))
    numbers: list[int | None] = []
    for item in items:
        numbers.append(number := _integer(item.element.get("value"), number))
        number += step
    return numbers


def _integer(value: object, default: int) -> int:
    text = str(value).strip()
    return int(text) if text.isdecimal() and len(text) < 8 else default
