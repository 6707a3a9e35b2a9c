"""Pages that a site shows in place of its own, with status 200."""

import re

from topkcrawl.crawl.rendering.text import has_text
from topkcrawl.page.headlines import read_headlines

MAX_CHARS = 1500
OBSTACLES = {
    "the site shows a challenge to bots": re.compile(
        r"just a moment|one moment, please|attention required|access denied|captcha|"
        r"checking your browser|(?:are you|you are|not) (?:a )?(?:human|robot)|security check\b|"
        r"pardon our interruption|request (?:blocked|rejected)|ddos|zugriff verweigert",
        re.IGNORECASE,
    ),
    "the site shows an error page": re.compile(
        r"(?:under|for|scheduled|site) maintenance|maintenance mode|^maintenance$|be right back|"
        r"(?:service|temporarily) unavailable|internal server error|bad gateway|page not found|"
        r"database (?:error|connection)|account suspended|wartungsarbeiten|wartungsmodus",
        re.IGNORECASE,
    ),
}


def obstacle(html: str) -> str | None:
    """What stands in the way, if a short page's title says so."""
    if has_text(html, MAX_CHARS):
        return None
    headlines = read_headlines(html)
    titles = [headlines.title, *headlines.h1[:1]]
    return next((why for why, words in OBSTACLES.items() if any(map(words.search, titles))), None)
