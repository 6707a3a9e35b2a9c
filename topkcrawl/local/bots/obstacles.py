"""Recognises the challenge, consent and maintenance pages that sites serve with status 200."""

from topkcrawl.extraction.page.headlines import read_headlines
from topkcrawl.extraction.page.obstacles import ASKS_CONSENT, obstacle_in, own_headlines
from topkcrawl.extraction.page.text import has_text

MAX_CHARS = 1500


def obstacle(html: str) -> str | None:
    """Says what stands in for the real page, if the page is short and its title tells."""
    if has_text(html, MAX_CHARS):
        return None
    headlines = read_headlines(html)
    # Beside a page's own headline, a request for consent is only a banner.
    if headlines.h1 and all(map(ASKS_CONSENT.search, headlines.h1)):
        return "the site asks for consent"
    return obstacle_in(own_headlines(headlines))
