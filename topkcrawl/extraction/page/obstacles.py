"""Recognises challenges, error pages, consent walls and paywalls that come with status 200."""

import re
from collections.abc import Iterable, Sequence

from topkcrawl.extraction import languages
from topkcrawl.extraction.page.headlines import Headlines
from topkcrawl.extraction.page.model import Line
from topkcrawl.extraction.patterns import lazy_pattern

MAX_NOTICE_CHARS = 300
NOT_FOUND, OUTAGE, CHALLENGE, ASKS_CONSENT, GATE, LOCKED = (
    lazy_pattern(languages.regex(f"obstacles.{key}"), re.IGNORECASE)
    for key in ("not_found", "outage", "challenge", "consent", "gate", "locked")
)
# For lower-case text: it is tried on many lines, and ignoring case takes several times as long.
PAYWALL = lazy_pattern(languages.regex("obstacles.paywall"))


def obstacle_in(texts: Iterable[str]) -> str | None:
    """A description of the challenge or error page that one of these headlines announces."""
    for text in texts:
        if CHALLENGE.search(text):
            return "the site shows a challenge to bots"
        if OUTAGE.search(text) or NOT_FOUND.search(text):
            return "the site shows an error page"
    return None


def own_headlines(headlines: Headlines) -> list[str]:
    """The page's <title> and first <h1>. Later headings may belong to a box on it."""
    return [headlines.title, *headlines.h1[:1]]


def is_behind_gate(lines_above: Sequence[Line], title: str) -> bool:
    """Whether a wall or an error stands in place of the list's title, or of its introduction."""
    opening = title[:25].casefold()
    titled = [at for at, line in enumerate(lines_above) if opening in line.text.casefold()]
    if titled:
        introduction = " ".join(line.text for line in lines_above[titled[-1] + 1 :])
        return (
            len(introduction) <= MAX_NOTICE_CHARS
            and bool(NOT_FOUND.search(introduction) or ASKS_CONSENT.search(introduction))
            and not (NOT_FOUND.search(title) or "404" in title or GATE.search(title))
        )
    headings = [line for line in lines_above if line.block.heading]
    highest = min((line.block.heading for line in headings), default=0)
    tops = [GATE.search(line.text) for line in headings if line.block.heading == highest]
    # A list of privacy tools may have a headline of its own that says so.
    return bool(tops) and all(
        words and words[0].casefold() not in title.casefold() for words in tops
    )


def ends_at_paywall(lines_below: Sequence[Line]) -> bool:
    notices = (line for line in lines_below if len(line.text) <= MAX_NOTICE_CHARS)
    return any(line.block.visible and PAYWALL.search(line.text.lower()) for line in notices)
