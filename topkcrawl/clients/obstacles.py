"""Pages that a site shows a bot in place of its own, with status 200."""

from topkcrawl.page.headlines import read_headlines
from topkcrawl.page.obstacles import obstacle_in, own_headlines
from topkcrawl.page.text import has_text

MAX_CHARS = 1500


def obstacle(html: str) -> str | None:
    """What stands in the way, if a short page's title says so."""
    return None if has_text(html, MAX_CHARS) else obstacle_in(own_headlines(read_headlines(html)))
