"""Builds the items of the chosen list, and their table."""

from collections import Counter

from topkcrawl.extraction.candidates.leads import Candidate
from topkcrawl.extraction.candidates.survey import Survey
from topkcrawl.extraction.content.attributes.gathering import add_pairs, read_items
from topkcrawl.extraction.content.attributes.schema import infer_schema
from topkcrawl.extraction.content.description import description_of, is_overview, shortened
from topkcrawl.extraction.content.destinations import destination_of
from topkcrawl.extraction.content.media import images_of, link_of, resolve
from topkcrawl.extraction.content.roles.columns import assign_roles, complete_role, lacking
from topkcrawl.extraction.content.roles.finding import FINDERS, find_points, find_role
from topkcrawl.extraction.content.values.currencies import Currencies
from topkcrawl.extraction.models.trained import RoleModel
from topkcrawl.extraction.page.json_ld import text_of, url_of
from topkcrawl.extraction.ranking.order import in_rank_order, stated_ranks
from topkcrawl.items import Title
from topkcrawl.records import Column, Item


def build_table(
    candidate: Candidate,
    survey: Survey,
    title: Title,
    model: RoleModel,
    currency: str | None = None,
) -> tuple[list[Column], list[Item]]:
    """The columns and the items of a candidate, in rank order. `currency` is TOPK_CURRENCY."""
    page = survey.traits.page
    texts = read_items(candidate, survey, title)
    found = find_points(dict(enumerate(texts)), title, model)
    points = [[own[at] for own in found.values() if at in own] for at in range(len(texts))]
    add_pairs(texts, points, page, title)
    schema, rows = infer_schema([text.pairs for text in texts], title.language)
    assign_roles(schema, rows, title)
    for role in FINDERS:
        if wanted := {at: texts[at] for at in lacking(role, schema, rows)}:
            found[role] = find_role(role, wanted, title, model)
    for role, pairs in found.items():
        complete_role(role, pairs, schema, rows, title.language)
    Currencies(page, title.language, currency).add_to(schema, rows)
    taken = [pair for role in ("award", "pros", "cons") for pair in found.get(role, {}).values()]
    in_roles = {line for pair in taken for line in pair.lines}
    repeats = Counter(line.text for text in texts for line in text.section.lines(page))
    images = images_of([text.section for text in texts], page)
    items = []
    for text, row, image in zip(texts, rows, images, strict=True):
        name, section, entry = text.name, text.section, text.entry
        cells = {(cell.label, cell.text) for cell in row.values()}
        shown = (p for p in text.pairs if p[:2] in cells and not is_overview(p, name.text))
        used = in_roles | {line for pair in shown for line in pair.lines}
        description = description_of(section, name.rest, page, used, repeats)
        link = link_of(section, name.text, page)
        if entry:
            link = link or resolve(page, url_of(entry.get("url") or entry.get("item")))
            image = image or resolve(page, url_of(entry.get("image")))
            description = description or text_of(entry.get("description"))
        items.append(Item(0, name.text, link, image, shortened(description), row))
    for item, stated in zip(items, stated_ranks(candidate, page), strict=True):
        item.stated_rank, item.destination = stated, destination_of(item.url)
    items = in_rank_order(items, candidate)
    for rank, item in enumerate(items, 1):
        item.rank = rank
    return schema, items
