"""Reads each item's lines and tables into pairs, from the most trusted source to the least."""

from bisect import bisect_left, bisect_right

from topkcrawl.extraction.candidates.leads import Candidate
from topkcrawl.extraction.candidates.survey import Survey
from topkcrawl.extraction.content.attributes.div_tables import div_table_rows
from topkcrawl.extraction.content.attributes.icons import icon_pairs
from topkcrawl.extraction.content.attributes.item_list import declared_entries, declared_pairs
from topkcrawl.extraction.content.attributes.labelled import (
    is_caption_or_control,
    labelled_pairs,
    recurring_texts,
    without_unshared_bullets,
)
from topkcrawl.extraction.content.attributes.labels import without_name
from topkcrawl.extraction.content.attributes.pairs import Pair, without_footnote
from topkcrawl.extraction.content.attributes.positional import positional_pairs
from topkcrawl.extraction.content.attributes.tables import (
    comparison_pairs,
    own_rows,
    row_pairs,
    specification_pairs,
)
from topkcrawl.extraction.content.attributes.unlabelled import name_pairs
from topkcrawl.extraction.content.item_text import ItemText
from topkcrawl.extraction.content.names.naming import name_items
from topkcrawl.extraction.content.sections import find_sections
from topkcrawl.extraction.content.visible_text import is_visible
from topkcrawl.extraction.page.model import Line, Page
from topkcrawl.items import Title

LINES_ABOVE = 3


def read_items(candidate: Candidate, survey: Survey, title: Title) -> list[ItemText]:
    """The items, with their lines, and the pairs from their names and from tables."""
    page = survey.traits.page
    names = name_items(candidate, page, title)
    sections = find_sections(candidate, survey.traits)
    entries = declared_entries(page, candidate.leads, [name.text for name in names])
    items = list(map(ItemText, names, sections, entries, name_pairs(names, title)))
    rows = own_rows(candidate, survey.grids) or div_table_rows(sections, page)
    for at, pair in row_pairs(rows, title):
        items[at].pairs.append(pair)
    in_rows = {line for item in items for pair in item.pairs for line in pair.lines}
    in_tables = _read_tables(survey, items, has_rows=bool(rows))
    previous = -1
    for item in items:
        lead = item.section.lead.line
        lines = item.section.lines(page)
        item.shown = [
            line for line in lines if line is lead or (line not in in_rows and is_visible(line))
        ]
        item.lines = [
            line
            for line in item.shown
            if not (line is lead or line in in_tables or is_caption_or_control(line, lead))
        ]
        above = [] if rows else page.lines[max(lead.index - LINES_ABOVE, previous + 1) : lead.index]
        item.above = [line for line in above if not is_caption_or_control(line, lead)]
        previous = lead.index
    recurring = recurring_texts([item.lines for item in items])
    for item in items:
        item.recurring = recurring
    return items


def add_pairs(items: list[ItemText], points: list[list[Pair]], page: Page, title: Title) -> None:
    """Adds each item's other pairs. `points` are its pros and cons, which hold none."""
    for item, own in zip(items, points, strict=True):
        listed = {line for pair in own for line in pair.lines}
        found = labelled_pairs([line for line in item.lines if line not in listed], item.recurring)
        item.pairs += (
            pair._replace(label=without_name(pair.label, item.name.text))
            for pair in sorted((*own, *found), key=lambda pair: pair.lines[0].index)
            if pair.label
        )
        item.pairs += item.compared
    pairs = without_unshared_bullets([item.pairs for item in items])
    for item, own in zip(items, pairs, strict=True):
        declared = list(declared_pairs(item.entry)) if item.entry else []
        item.declared = {pair.label.lower(): pair for pair in declared if pair.value}
        item.pairs = own + [pair for pair in declared if not pair.value]
    for at, pair in (*icon_pairs(items, title.language), *positional_pairs(items, page, title)):
        items[at].pairs.append(pair)
    for item in items:
        item.pairs = list(map(without_footnote, item.pairs))


def _read_tables(survey: Survey, items: list[ItemText], *, has_rows: bool) -> set[Line]:
    """Gives the items the pairs of spec tables and comparisons. Returns the lines of those."""
    starts = [item.section.start for item in items]
    leads = [item.section.lead.line.index for item in items]
    names = [item.name.text for item in items]
    read: set[Line] = set()
    for grid in survey.grids:
        start, end = grid.node.start, grid.node.end
        leads_inside = bisect_left(leads, end) - bisect_left(leads, start)
        if leads_inside and has_rows:
            continue  # the list's own table
        at = bisect_right(starts, start) - 1
        is_inside = at >= 0 and start < items[at].section.end and leads_inside < 2
        found = list(specification_pairs(grid)) if is_inside else []
        # Between two items, a table of labels and values is the first one's own.
        is_own = found and len(grid.header) == 2 and at < len(items) - 1
        if not is_own and (matched := comparison_pairs(grid, names)):
            for at, pairs in matched.items():
                items[at].compared += pairs
        elif found:
            items[at].pairs += found
        if not leads_inside and len(grid.header) > 1 and (found or any(grid.header)):
            read.update(survey.traits.page.lines[start:end])
        read.update(line for pair in found for line in pair.lines)
    return read
