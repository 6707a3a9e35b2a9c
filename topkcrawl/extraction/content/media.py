"""Finds each item's link and picture."""

import re
from bisect import bisect_left
from collections import Counter
from itertools import islice
from urllib.parse import parse_qsl, urldefrag, urljoin

from topkcrawl.extraction.content.sections import Section
from topkcrawl.extraction.page.document import FALLBACK_IMAGE
from topkcrawl.extraction.page.model import Node, Page
from topkcrawl.urls import TRACKING_PARAMETER

MIN_IMAGE_PIXELS = 40
MIN_HOST_LETTERS = 4
MAX_EXTRA_LINK_CHARS = 20  # beside the name, as in "Visit the ... website"
MAX_BUTTON_CHARS = 30
MAX_PICTURES_TRIED = 4
MAX_ITEMS_SHARING_PICTURE = 2  # or a third of them, if that is more
MAX_SIZE_DIGITS = 6
IMAGE_SOURCES = (
    "data-src", "data-lazy-src", "data-original", "data-lazy", "src", "data-srcset", "srcset",
    "data-lazy-srcset", FALLBACK_IMAGE,
)  # fmt: skip
NO_PICTURE = re.compile(
    r"gravatar|emoji|placeholder|\b(?:spacer|blank|pixel|loading|spinner|lazy|rss|1x1)"
    r"\.(?:gif|png|svg)",
    re.IGNORECASE,
)
BADGE = re.compile(
    r"(?<![a-z])(?:badges?|rosette|editors?.?s?[-_ ]?(?:choice|pick)"
    r"|(?:app|play)[-_ ]?store|google[-_ ]?play|stars?[-_ ]?rating|rating[-_ ]?stars?"
    r"|\d[-_ ]?stars?(?=\.|$)|out of \d+ stars)(?![a-z])",
    re.IGNORECASE,
)
MAX_BADGE_WORDS = 5  # a longer name describes a photograph
ABSOLUTE = re.compile(r"https?://[\w.-]+/\S*[^\s?#]")
HOME_PAGE = re.compile(r"https?://([^/?#]+)/?(?:[?#]|$)")


def link_of(section: Section, name: str, page: Page) -> str | None:
    """The link on the item's name, else a link to its own site, else its card's only link."""
    lead, wanted = section.lead, name.casefold()
    letters, own_site = re.sub(r"\W", "", wanted), None
    for line in (lead.line, *section.lines(page)):
        for text, node in line.pieces:
            if not node.link:
                continue
            words = " ".join(text.casefold().split())
            is_part = line is lead.line and len(words) > 1 and words in wanted
            # A longer text that mentions the name links to some article about it.
            is_name = wanted in words and (
                line is lead.line or len(words) < len(wanted) + MAX_EXTRA_LINK_CHARS
            )
            if (is_part or is_name) and (url := resolve(page, node.link)):
                return url
            host = HOME_PAGE.match(node.link.lower()) if len(letters) >= MIN_HOST_LETTERS else None
            if host and letters in host[1].replace("-", "").split("."):
                own_site = own_site or resolve(page, node.link)
    return own_site or _only_link(section, page)


def _only_link(section: Section, page: Page) -> str | None:
    """The address of a card's button ("Details"), if the card links to nothing else."""
    card = section.card
    if not card or card.end - card.start < 2:
        return None
    lines = page.lines[card.start : card.end]
    links = {node.link for line in lines for _, node in line.pieces if node.link}
    is_button = any(line.lead.link and len(line.text) < MAX_BUTTON_CHARS for line in lines)
    return resolve(page, links.pop()) if is_button and len(links) == 1 else None


def images_of(sections: list[Section], page: Page) -> list[str | None]:
    first, last = sections[0], sections[-1]
    near = (i for i in page.images + page.fallback_images if first.start <= i[0] <= last.end)
    images = sorted((image for image in near if _is_picture(image[1])), key=lambda image: image[0])
    positions = [index for index, _ in images]

    def pictures(start: int, end: int) -> list[Node]:
        span = images[bisect_left(positions, start) : bisect_left(positions, end + 1)]
        return [node for _, node in span]

    # With no element around each item, a picture between two items may be either's.
    above = bool(pictures(first.start, first.start)) and not pictures(last.start + 1, last.end)
    options: list[list[str]] = []
    for section in sections:
        card = section.card
        own = [n for n in pictures(section.start, section.end) if card and card in n.lineage()]
        holds_item = card and (card.tag in ("li", "tr") or card.end >= section.end > card.start + 1)
        if not own and not holds_item:
            span = (section.start, section.start) if above else (section.start + 1, section.end)
            own = pictures(*span)
        tried = islice((node for node in own if not _is_badge(node, section)), MAX_PICTURES_TRIED)
        options.append([url for node in tried if (url := _source(node, page))])
    if len(sections) > 2 and not any(options[:-1]):
        options[-1] = []  # what follows the last item alone is the page's: an author, a banner
    # A picture that many items share is a badge or a divider.
    uses = Counter(url for urls in options for url in set(urls))
    max_uses = max(MAX_ITEMS_SHARING_PICTURE, len(sections) / 3)
    return [next((url for url in urls if uses[url] <= max_uses), None) for urls in options]


def _is_badge(image: Node, section: Section) -> bool:
    """Whether the class, `alt` or file name marks a badge, unless the item has such a name."""
    get = image.element.get
    file = (
        (get("data-src") or get(FALLBACK_IMAGE) or get("src", ""))
        .partition("?")[0]
        .rpartition("/")[2][:100]
    )
    names = (
        text for text in (get("alt", ""), file) if len(re.split("[-_ ]", text)) <= MAX_BADGE_WORDS
    )
    match = BADGE.search("\n".join((image.classes, *names)))
    return bool(match and not BADGE.search(section.lead.text))


def _is_picture(image: Node) -> bool:
    sizes = (image.element.get(name, "") for name in ("width", "height"))
    return not any(
        size.isdecimal() and int(size[:MAX_SIZE_DIGITS]) < MIN_IMAGE_PIXELS for size in sizes
    )


def _source(image: Node, page: Page) -> str | None:
    for name in IMAGE_SOURCES:
        if value := image.element.get(name, "").strip():
            reference = value.split()[0].rstrip(",") if "set" in name else value
            if not NO_PICTURE.search(reference) and (url := resolve(page, reference)):
                return url
    return None


def _is_same_page(url: str, own: str) -> bool:
    """Whether the link leads to this page. An anchor may omit the query or the last slash."""
    (address, fragment), own = urldefrag(url), urldefrag(own).url
    if not fragment or "?" in address:
        return address == own
    is_tracked = all(
        TRACKING_PARAMETER.fullmatch(name) for name, _ in parse_qsl(own.partition("?")[2])
    )
    paths = {re.sub(r"^https?://(?:www\.)?|/?(?:\?.*)?$", "", text) for text in (address, own)}
    return is_tracked and len(paths) == 1


def resolve(page: Page, reference: str) -> str | None:
    """The absolute address, or None for a script, inline data or an anchor on this page."""
    reference = reference.strip()
    try:
        url = reference if ABSOLUTE.fullmatch(reference) else urljoin(page.url, reference)
        if reference[:1] in "#" or _is_same_page(url, page.url):
            return None
    except ValueError:
        return None
    scheme, colon, _ = url.partition(":")
    is_relative = not colon or "/" in scheme
    is_local = scheme == "file" and page.url.startswith("file:")
    return url if is_relative or is_local or scheme.lower() in ("http", "https") else None
