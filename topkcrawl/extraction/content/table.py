"""Builds the items of the chosen list, and their table."""

from bisect import bisect_left, bisect_right
from collections import Counter

from topkcrawl.extraction.candidates.leads import Candidate
from topkcrawl.extraction.candidates.picker import Survey
from topkcrawl.extraction.content.attributes.awards import award_pairs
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
from topkcrawl.extraction.content.attributes.prices import price_pair
from topkcrawl.extraction.content.attributes.pros_cons import pros_cons_pairs
from topkcrawl.extraction.content.attributes.role_columns import (
    Rows,
    assign_roles,
    complete_role,
    rating_pair,
)
from topkcrawl.extraction.content.attributes.schema import infer_schema
from topkcrawl.extraction.content.attributes.tables import (
    comparison_pairs,
    own_rows,
    row_pairs,
    specification_pairs,
)
from topkcrawl.extraction.content.attributes.unlabelled import bare_pairs, name_pairs
from topkcrawl.extraction.content.description import description_of, is_overview, shortened
from topkcrawl.extraction.content.destinations import destination_of
from topkcrawl.extraction.content.media import images_of, link_of, resolve
from topkcrawl.extraction.content.names.naming import name_items
from topkcrawl.extraction.content.names.parts import Name
from topkcrawl.extraction.content.sections import Section, find_sections
from topkcrawl.extraction.content.values.currencies import Currencies
from topkcrawl.extraction.content.visible_text import is_visible
from topkcrawl.extraction.page.json_ld import text_of, url_of
from topkcrawl.extraction.page.model import Line, Page
from topkcrawl.extraction.ranking.order import in_rank_order, stated_ranks
from topkcrawl.items import Title
from topkcrawl.records import Column, Item


def build_table(
    candidate: Candidate, survey: Survey, title: Title, currency: str | None = None
) -> tuple[list[Column], list[Item]]:
    """The columns and the items of a candidate, in rank order. `currency` is TOPK_CURRENCY."""
    page = survey.traits.page
    names = name_items(candidate, page, title)
    sections = find_sections(candidate, survey.traits)
    entries = declared_entries(page, candidate.leads, [name.text for name in names])
    pairs = _gather_pairs(candidate, survey, sections, names, title)
    for own, entry in zip(pairs, entries, strict=True):
        own += declared_pairs(entry) if entry else ()
    for at, pair in icon_pairs(sections, pairs, title.language):
        pairs[at].append(pair)
    for at, pair in positional_pairs(sections, names, pairs, page, title):
        pairs[at].append(pair)
    pairs = [list(map(without_footnote, own)) for own in pairs]
    schema, rows, awards = _tabulate(pairs, sections, names, page, title)
    Currencies(page, title.language, currency).add_to(schema, rows)
    repeats = Counter(line.text for section in sections for line in section.lines(page))
    items = []
    for at, image in enumerate(images_of(sections, page)):
        name, section, entry = names[at], sections[at], entries[at]
        cells = {(cell.label, cell.text) for cell in rows[at].values()}
        shown = (p for p in pairs[at] if p[:2] in cells and not is_overview(p, name.text))
        used = awards | {line for pair in shown for line in pair.lines}
        description = description_of(section, name.rest, page, used, repeats)
        link = link_of(section, name.text, page)
        if entry:
            link = link or resolve(page, url_of(entry.get("url") or entry.get("item")))
            image = image or resolve(page, url_of(entry.get("image")))
            description = description or text_of(entry.get("description"))
        items.append(Item(0, name.text, link, image, shortened(description), rows[at]))
    for item, stated in zip(items, stated_ranks(candidate, page), strict=True):
        item.stated_rank, item.destination = stated, destination_of(item.url)
    items = in_rank_order(items, candidate)
    for rank, item in enumerate(items, 1):
        item.rank = rank
    return schema, items


def _tabulate(
    pairs: list[list[Pair]], sections: list[Section], names: list[Name], page: Page, title: Title
) -> tuple[list[Column], Rows, set[Line]]:
    """The columns with their roles, the cells, and the lines of awards."""
    schema, rows = infer_schema(pairs, title.language)
    cells = {(cell.label, cell.text) for row in rows for cell in row.values()}
    used = {line for own in pairs for pair in own if pair[:2] in cells for line in pair.lines}
    found = {"award": award_pairs(sections, page, used), "price": {}, "rating": {}}
    for at, (own, section, name) in enumerate(zip(pairs, sections, names, strict=True)):
        lines = [line for line in section.lines(page) if line is not section.lead.line]
        if price := price_pair(own, lines, name.text, title):
            found["price"][at] = price
        if rating := rating_pair(own):
            found["rating"][at] = rating
    assign_roles(schema, rows, title, set(found["price"]))
    for role, own_pairs in found.items():
        if own_pairs:
            complete_role(role, own_pairs, schema, rows, title.language)
    return schema, rows, {line for pair in found["award"].values() for line in pair.lines}


def _gather_pairs(
    candidate: Candidate, survey: Survey, sections: list[Section], names: list[Name], title: Title
) -> list[list[Pair]]:
    """Each item's pairs, from the most trusted source to the least."""
    pairs = name_pairs(names, title)
    rows = own_rows(candidate, survey.grids) or div_table_rows(sections, survey.traits.page)
    for at, pair in row_pairs(rows, title):
        pairs[at].append(pair)
    table_lines = {line for own in pairs for pair in own for line in pair.lines}
    compared = _read_tables(survey, sections, names, pairs, table_lines, has_rows=bool(rows))
    lines = [
        [
            line
            for line in section.lines(survey.traits.page)
            if not (line is section.lead.line or line in table_lines)
            and is_visible(line)
            and not is_caption_or_control(line, section.lead.line)
        ]
        for section in sections
    ]
    recurring = recurring_texts(lines)
    for at, own in enumerate(pairs):
        points = list(pros_cons_pairs(lines[at], names[at].text))
        listed = {line for pair in points for line in pair.lines}
        found = labelled_pairs([line for line in lines[at] if line not in listed], recurring)
        own += (
            pair._replace(label=without_name(pair.label, names[at].text))
            for pair in sorted((*points, *found), key=lambda pair: pair.lines[0].index)
        )
        labelled = {line for pair in own for line in pair.lines}
        own += (pair for matched in compared for pair in matched.get(at, ()))
        own += bare_pairs([line for line in lines[at] if line not in labelled], title)
    return without_unshared_bullets(pairs)


def _read_tables(
    survey: Survey,
    sections: list[Section],
    names: list[Name],
    pairs: list[list[Pair]],
    table_lines: set[Line],
    *,
    has_rows: bool,
) -> list[dict[int, list[Pair]]]:
    """Adds spec tables to `pairs`, and the lines read to `table_lines`. Returns the comparisons."""
    starts = [section.start for section in sections]
    leads = [section.lead.line.index for section in sections]
    texts = [name.text for name in names]
    compared = []
    for grid in survey.grids:
        start, end = grid.node.start, grid.node.end
        leads_inside = bisect_left(leads, end) - bisect_left(leads, start)
        if leads_inside and has_rows:
            continue  # the list's own table
        at = bisect_right(starts, start) - 1
        is_inside = at >= 0 and start < sections[at].end and leads_inside < 2
        found = list(specification_pairs(grid)) if is_inside else []
        # Between two items, a table of labels and values is the first one's own.
        is_own = found and len(grid.header) == 2 and at < len(sections) - 1
        if not is_own and (matched := comparison_pairs(grid, texts)):
            compared.append(matched)
        elif found:
            pairs[at] += found
        if not leads_inside and len(grid.header) > 1 and (found or any(grid.header)):
            table_lines.update(survey.traits.page.lines[start:end])
        table_lines.update(line for pair in found for line in pair.lines)
    return compared
