"""Builds the items of the chosen list, and their table."""

from bisect import bisect_right

from topkcrawl.candidates.leads import Candidate
from topkcrawl.candidates.picker import Survey
from topkcrawl.content.labelled import Pair, labelled_pairs, recurring_texts
from topkcrawl.content.names import Name, name_items
from topkcrawl.content.schema import infer_schema
from topkcrawl.content.sections import Section, description_of, find_sections, images_of, link_of
from topkcrawl.content.tabular import comparison_pairs, row_pairs, specification_pairs
from topkcrawl.ranking.order import in_rank_order
from topkcrawl.records import Column, Item
from topkcrawl.title import Title


def build_table(
    candidate: Candidate, survey: Survey, title: Title
) -> tuple[list[Column], list[Item]]:
    page = survey.traits.page
    names = name_items(candidate, page, title)
    sections = find_sections(candidate, survey.traits)
    pairs = _gather_pairs(candidate, survey, sections, names)
    schema, rows = infer_schema(pairs, title.language)
    images = images_of(sections, page)
    items = []
    for name, section, own, row, image in zip(names, sections, pairs, rows, images, strict=True):
        cells = {(cell.label, cell.text) for cell in row.values()}
        used = {line for pair in own if pair[:2] in cells for line in pair.lines}
        link = link_of(section, name.text, page)
        items.append(
            Item(0, name.text, link, image, description_of(section, name.rest, page, used), row)
        )
    items = in_rank_order(items, candidate)
    for rank, item in enumerate(items, 1):
        item.rank = rank
    return schema, items


def _gather_pairs(
    candidate: Candidate, survey: Survey, sections: list[Section], names: list[Name]
) -> list[list[Pair]]:
    """Each item's pairs, from the most trusted source to the least."""
    pairs = [[Pair(*part) for part in name.parts.items()] for name in names]
    if grid := candidate.grid:
        numbers = candidate.numbers or [None] * len(names)
        for own, lead, number in zip(pairs, candidate.leads, numbers, strict=False):
            own += row_pairs(lead, grid, number)
    starts = [section.start for section in sections]
    compared: list[dict[int, list[Pair]]] = []
    tabled = {line for own in pairs for pair in own for line in pair.lines}
    for grid in survey.grids:
        at = bisect_right(starts, grid.node.start) - 1
        is_inside = at >= 0 and grid.node.end <= sections[at].end
        if grid.node.start <= starts[-1] and starts[0] < grid.node.end and not is_inside:
            continue  # the list's own table
        if matched := comparison_pairs(grid, [name.text for name in names]):
            compared.append(matched)
            tabled.update(survey.traits.page.lines[grid.node.start : grid.node.end])
        elif is_inside and not candidate.grid:
            found = list(specification_pairs(grid))
            pairs[at] += found
            tabled.update(line for pair in found for line in pair.lines)
    lines = [
        [
            line
            for line in section.lines(survey.traits.page)
            if line is not section.lead.line and line not in tabled
        ]
        for section in sections
    ]
    recurring = recurring_texts(lines)
    for at, own in enumerate(pairs):
        own += labelled_pairs(lines[at], recurring)
        own += (pair for matched in compared for pair in matched.get(at, ()))
    return pairs
