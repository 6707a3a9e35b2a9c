"""Where each record of a page starts and ends, with its title, link and picture."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from topkcrawl.candidates.leads import PLAIN, Candidate, Lead
from topkcrawl.candidates.traits import Traits
from topkcrawl.content.media import images_of, link_of
from topkcrawl.content.sections import Section, find_sections
from topkcrawl.dates.days import is_dated, is_year_label, names_a_day
from topkcrawl.entries.words import kind_named
from topkcrawl.page.model import BOLD, Line, Node, Page

MAX_CARD_LINES = 14
PEER_REACH = 40  # lines on either side
MAX_SMALL_CARD_LINES = 4
MAX_LONE_CARD_LINES = 7
MAX_LINES_ABOVE_TITLE = 3
MAX_LINES_ABOVE_LONE_TITLE = 2
MAX_DETAIL_LINES = 3
MIN_STORY_WORDS = 4  # a shorter title may be a button or a section's name
MAX_SUFFIX_WORDS = 4  # after a name, and still a part of the title
MAX_DAY_CHARS = 30


@dataclass
class Record:
    section: Section
    title: str
    url: str | None
    image: str | None


def title_of(lead: Lead) -> str:
    """The whole line, unless it opens with a name and runs on into a sentence."""
    runs_on = (
        lead.emphasis != PLAIN
        and lead.rest.count(" ") >= MAX_SUFFIX_WORDS
        and not names_a_day(lead.rest[:MAX_DAY_CHARS])
    )
    return (lead.whole if runs_on else lead.line.text).strip(" :>›»→")


def is_story_title(text: str) -> bool:
    return text.count(" ") + 1 >= MIN_STORY_WORDS


def records_of(candidate: Candidate, traits: Traits) -> Iterator[Record]:
    page = traits.page
    sections = find_sections(candidate, traits)
    for section in sections:
        _trim(section, page)
    for section, image in zip(sections, images_of(sections, page), strict=True):
        title = title_of(section.lead)
        yield Record(section, title, link_of(section, title, page), image)


def _trim(section: Section, page: Page) -> None:
    """Other blocks stand between the records of a front page; they belong to neither."""
    line, card = section.lead.line, section.card
    if card and _holds_peer(card, line, page):
        card = section.card = [
            line.block,
            *takewhile(lambda n: not _holds_peer(n, line, page), line.block.lineage()),
        ][-1]
        section.start = max(card.start, line.index if _holds_peer(card, line, page) else 0)
    elif (
        card
        and card.end - card.start > MAX_CARD_LINES
        and card.start < line.index - MAX_LINES_ABOVE_TITLE
    ):
        card = section.card = _small_card(line.block)
        section.start = card.start
    if card and card.end > line.index + 1 and card.tag != "p" and not _holds_peer(card, line, page):
        section.end = card.end
    elif not line.block.heading:
        below = page.lines[line.index + 1 : min(section.end, line.index + 1 + MAX_DETAIL_LINES)]
        parts = takewhile(lambda other: _is_detail(other, line), below)
        section.end = line.index + 1 + len(list(parts))
    if line.lead.link and not line.block.heading:  # a link with a title of its own is a record too
        below = page.lines[line.index + 1 : section.end]
        others = (x for x in below if x.lead.link not in (None, line.lead.link))
        section.end = next((x.index for x in others if is_story_title(x.text)), section.end)


def _holds_peer(node: Node, line: Line, page: Page) -> bool:
    near = page.lines[
        max(node.start, line.index - PEER_REACH) : min(node.end, line.index + PEER_REACH)
    ]
    return any(other is not line and _is_peer(other, line) for other in near)


def _is_peer(other: Line, line: Line) -> bool:
    """Another record of the same kind, which no record can hold."""
    if (other.lead.path, other.block.classes) != (line.lead.path, line.block.classes):
        return False
    if line.block.tag in ("td", "th") and other.block.parent is line.block.parent:
        return names_a_day(line.text) and names_a_day(other.text)
    is_marked = bool(line.block.heading or line.lead.link or line.block.tag == "li")
    (text, node), (other_text, _) = line.pieces[-1], other.pieces[-1]
    is_marked = is_marked or bool(node.link and text == other_text)  # each ends in "Agenda"
    return is_marked or (is_dated(line.text) and is_dated(other.text))


def _is_detail(other: Line, line: Line) -> bool:
    is_title = other.block.heading or other.lead.weight >= BOLD or _is_peer(other, line)
    is_title = is_title or is_year_label(other.text)
    return not is_title and not (is_dated(other.text) and is_dated(line.text))


def _small_card(block: Node) -> Node:
    small = (node for node in block.lineage() if node.end - node.start <= MAX_SMALL_CARD_LINES)
    return [block, *small][-1]


def lone_record(lead: Lead, page: Page) -> Record | None:
    line = lead.line
    card = next((n for n in line.block.lineage() if n.end - n.start > 1), line.block)
    if (
        card.end - card.start > MAX_LONE_CARD_LINES
        or card.start < line.index - MAX_LINES_ABOVE_LONE_TITLE
    ):
        card = line.block
    end = card.end
    while card is line.block and end < min(line.index + 1 + MAX_DETAIL_LINES, len(page.lines)):
        if page.lines[end].block.heading or page.lines[end].block.parent is not card.parent:
            break
        end += 1
    section, title = Section(lead, card.start, end, card), title_of(lead)
    if not is_story_title(title) and kind_named(title):
        return None
    return Record(section, title, link_of(section, title, page), images_of([section], page)[0])
