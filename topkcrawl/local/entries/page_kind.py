"""Works out which kind of entry a page lists, from its headline and its URL."""

from urllib.parse import urlsplit

from topkcrawl.extraction.page.headlines import Headlines
from topkcrawl.local.entries.words import kind_named, kind_of_address

MAX_HEADLINES = 2
MAX_HOME_HEADLINE_WORDS = 2


def is_home(url: str) -> bool:
    return urlsplit(url).path.strip("/") in ("", "index.html", "index.php", "home")


def page_kind(url: str, headlines: Headlines, client_kind: str) -> str | None:
    if client_kind == "news":
        return kind_of_address(url, client_kind) or "headline"
    texts = [*headlines.h1[:MAX_HEADLINES], headlines.title.partition(" | ")[0]]
    if is_home(url):  # its title is a slogan: "Shops, dining and events"
        texts = [text for text in texts if text.count(" ") < MAX_HOME_HEADLINE_WORDS]
    named = (kind_named(text, client_kind) for text in texts)
    return next(filter(None, named), None) or kind_of_address(url, client_kind)
