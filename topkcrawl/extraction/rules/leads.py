"""Makes leads of inline elements, and a candidate of any leads."""

from collections.abc import Iterator
from dataclasses import replace

from topkcrawl.extraction.candidates.leads import Candidate, Lead, emphasis_of
from topkcrawl.extraction.candidates.sequences import regularity
from topkcrawl.extraction.candidates.survey import Survey
from topkcrawl.extraction.page.model import Line, Node

LINES_BEFORE_NAME = 6


def inline_texts(line: Line) -> dict[Node, str]:
    """The text of each inline element of a line, the inner ones first."""
    texts: dict[Node, str] = {}
    for text, inner in line.pieces:
        for node in inner.lineage():
            if node.depth <= line.block.depth:
                break
            texts[node] = texts.get(node, "") + text
    return {node: " ".join(text.split()) for node, text in texts.items() if text.strip()}


def inline_lead(own: Lead, node: Node, text: str) -> Lead:
    """The lead for an inline element, or the line's `own` lead if it has the same words."""
    if text in (own.text, own.whole.strip(), own.line.text):
        return own
    rest = own.line.text.partition(text)[2].strip()
    emphasis = emphasis_of(node, own.line.block)
    return replace(own, text=text, whole=text, rest=rest, emphasis=emphasis)


def as_candidate(leads: list[Lead], origin: str, survey: Survey) -> Candidate:
    """A candidate of these leads, with the table rows and numbers that the page gives them."""
    lines = [lead.line for lead in leads]
    candidate = Candidate(leads, {origin})
    numberings = [[lead.number for lead in leads]]
    for whole in survey.whole:
        if whole.grid:
            rows = {line: at for at, lead in enumerate(whole.leads) for line in _row_lines(lead)}
        else:
            rows = {lead.line: at for at, lead in enumerate(whole.leads)}
        if all(line in rows for line in lines) and len({rows[x] for x in lines}) == len(lines):
            if whole.grid:
                candidate.grid = whole.grid
                candidate.leads = [replace(x, row=whole.leads[rows[x.line]].row) for x in leads]
            if whole.numbers:
                numberings.append([whole.numbers[rows[line]] for line in lines])
    numberings += _numbers_above(lines, survey.traits.leads)
    candidate.numbers = max(numberings, key=regularity)
    return candidate


def _row_lines(lead: Lead) -> list[Line]:
    return [line for cell in lead.row or [] for line in cell]


def _numbers_above(lines: list[Line], leads: list[Lead]) -> Iterator[list[int | None]]:
    """The numberings made by bare numbers above the names, one for each markup."""
    kinds: dict[tuple[int, str], list[int | None]] = {}
    start = max(lines[0].index - LINES_BEFORE_NAME, 0)
    for at, line in enumerate(lines):
        for lead in leads[start : line.index]:
            if lead.number is not None and not lead.text:
                kind = lead.line.block.path, lead.line.block.classes
                numbers = kinds.setdefault(kind, [None] * len(lines))
                numbers[at] = numbers[at] or lead.number
        start = line.index + 1
    return (numbers for numbers in kinds.values() if regularity(numbers) > 0.8)
