"""Finds the lines, link and picture of the record that each title heads."""

from dataclasses import dataclass

from topkcrawl.extraction.candidates.leads import Lead
from topkcrawl.extraction.content.media import images_of, link_of, resolve
from topkcrawl.extraction.content.sections import Section
from topkcrawl.extraction.dates.days import is_only_a_date, is_year_label
from topkcrawl.extraction.page.model import Line, Node, Page
from topkcrawl.local.entries.groups import LONE_FLAT_LINES, MAX_FLAT_LINES
from topkcrawl.local.entries.lines import Name

MAX_LINES_ABOVE_TITLE = 8
MAX_CARD_LINES = 40
MAX_ROW_LINES = 8  # a longer row lays out the page


@dataclass
class Record:
    section: Section
    title: str
    url: str | None
    image: str | None


def records_of(titles: list[Name], page: Page) -> list[Record]:
    """A record for each title. `titles` are in page order, each on a line of its own."""
    if not (titles := _without_days_of_rows(titles)):
        return []
    at = [-1, *(name.line.index for name in titles), len(page.lines)]
    sections = [
        _section(name, page, before, after)
        for name, before, after in zip(titles, at, at[2:], strict=False)
    ]
    _extend_flat(sections, page)
    return [
        Record(section, name.text, _link(name, section, page), image)
        for name, section, image in zip(titles, sections, images_of(sections, page), strict=True)
    ]


def _without_days_of_rows(titles: list[Name]) -> list[Name]:
    """Drop a title that is only a date, where it is the one date beside a name in a table row."""
    rows: dict[Node, list[Name]] = {}
    for name in titles:
        if (row := name.line.block.closest("tr")) and row.end - row.start <= MAX_ROW_LINES:
            rows.setdefault(row, []).append(name)
    days = (
        [name.line for name in names if is_only_a_date(name.text)]
        for names in rows.values()
        if len(names) > 1
    )
    dropped = {lines[0] for lines in days if len(lines) == 1}
    return [name for name in titles if name.line not in dropped]


def _link(name: Name, section: Section, page: Page) -> str | None:
    own = resolve(page, name.node.link or "") or link_of(section, name.text, page)
    if own or not section.card or section.card.tag != "tr":
        return own
    # A meeting keeps its agenda's link when the minutes are added.
    links = (node.link for line in section.lines(page) for _, node in line.pieces if node.link)
    return next(filter(None, (resolve(page, link) for link in links)), None)


def _section(name: Name, page: Page, before: int, after: int) -> Section:
    """The widest element around a title that holds no other, nor a heading that outranks it."""
    line, card = name.line, None
    for node in line.block.lineage():
        start = max(before + 1, line.index - MAX_LINES_ABOVE_TITLE)
        if node.start < start or node.end > min(after, line.index + MAX_CARD_LINES):
            break
        is_item = node.tag in ("li", "tr", "article")
        if not is_item and _is_group(node, card, line, page):
            break
        card = node
        if is_item and node.end - node.start > 1:
            break
    lead = Lead(line, name.text, line.text.partition(name.text)[2].strip())
    start, end = (card.start, card.end) if card else (line.index, line.index + 1)
    return Section(lead, start, max(end, line.index + 1), card)


def _is_group(node: Node, card: Node | None, title: Line, page: Page) -> bool:
    if card is None:
        return False
    added = [*page.lines[node.start : card.start], *page.lines[card.end : node.end]]
    return node.tag == "body" or any(_outranks(line, title) for line in added)


def _outranks(line: Line, title: Line) -> bool:
    return 0 < line.block.heading <= (title.block.heading or 6) or is_year_label(line.text)


def _extend_flat(sections: list[Section], page: Page) -> None:
    """Extend each record that has no element of its own down to the next title."""
    flat = [at for at, section in enumerate(sections) if _is_flat(section)]
    # Where the first has its date above it, so have the others.
    if flat and _has_date_above(sections, flat[0], page):
        for at in flat:
            sections[at].start -= _has_date_above(sections, at, page)
    longest = 0
    for at in flat:
        section, title = sections[at], sections[at].lead.line
        around = (section.card.parent if section.card else None) or title.block
        following = sections[at + 1].start if at + 1 < len(sections) else len(page.lines) + 1
        is_last = following > around.end
        reach = (longest or LONE_FLAT_LINES + 1) if is_last else MAX_FLAT_LINES
        below = page.lines[section.end : min(following, around.end, title.index + reach)]
        for line in below:
            if _outranks(line, title):
                break
            section.end += 1
        longest = max(longest, section.end - title.index)


def _is_flat(section: Section) -> bool:
    is_row = section.card and section.card.tag in ("li", "tr")
    return section.end - section.start == 1 and not is_row


def _has_date_above(sections: list[Section], at: int, page: Page) -> bool:
    title = sections[at].lead.line
    if title.index <= (sections[at - 1].end if at else 0) or is_only_a_date(title.text):
        return False
    above = page.lines[title.index - 1]
    return is_only_a_date(above.text) and not _outranks(above, title)
