"""A page's own RSS or Atom feed, which adds dates and summaries to its entries."""

import re
from collections.abc import Iterator
from datetime import date
from typing import Any
from urllib.parse import urlsplit

from topkcrawl.content.description import shortened
from topkcrawl.content.media import resolve
from topkcrawl.entries.declared import plain_text
from topkcrawl.entries.entry import MAX_TITLE_CHARS, FoundEntry
from topkcrawl.page.document import Document
from topkcrawl.page.model import Page

COMMENTS = re.compile(r"comment|kommentar|comentario|коммент", re.IGNORECASE)
FEED_TYPE = re.compile("rss|atom")
# A site's one news feed is linked from every page, but describes only those that share its items.
SHARED_WITH_PAGE = 0.3


def feed_address(document: Document, page: Page) -> str | None:
    """The feed on the page's own host. Of several, the one whose address is most like its own."""
    own = urlsplit(page.url)
    urls = [
        url
        for link in document.root.iter("link")
        if "alternate" in link.get("rel", "")
        and FEED_TYPE.search(link.get("type", ""))
        and not COMMENTS.search(link.get("href", "") + link.get("title", ""))
        and (url := resolve(page, link.get("href", "")))
        and urlsplit(url).netloc == own.netloc
    ]
    return max(urls, key=lambda url: urlsplit(url).path.startswith(own.path), default=None)


def with_feed(entries: list[FoundEntry], feed: Any, url: str, kind: str) -> list[FoundEntry]:
    """The page's entries, completed by a feed that describes it. Any other feed changes nothing.

    `feed` is as feedparser gives it. `kind` is the page's, for entries that only the feed has.
    """
    items = list(_items(feed, Page(url, rendered=False), kind))
    matches = [next((item for item in items if entry.is_same(item)), None) for entry in entries]
    if not entries:
        return items if kind == "headline" else []
    if sum(map(bool, matches)) < max(1, SHARED_WITH_PAGE * min(len(entries), len(items))):
        return entries
    completed = [e.filled_from(m) if m else e for e, m in zip(entries, matches, strict=True)]
    return completed + [item for item in items if item not in matches and kind == "headline"]


def _items(parsed: Any, place: Page, kind: str) -> Iterator[FoundEntry]:
    if COMMENTS.match(parsed.feed.get("title", "")):
        return
    for item in parsed.entries:
        link = item.get("link", "")
        if not (title := plain_text(item.get("title"))) or "#comment" in link:
            continue
        # An event's item is dated when it was posted, not when it takes place.
        posted = item.get("published_parsed") or dict(item).get("updated_parsed")
        day = date(*posted[:3]) if posted and kind in ("headline", "notice") else None
        media = [*item.get("media_thumbnail", ()), *item.get("media_content", ())]
        media += [file for file in item.get("enclosures", ()) if "image" in file.get("type", "")]
        image = resolve(place, media[0].get("url") or media[0].get("href", "")) if media else None
        summary = shortened(plain_text(item.get("summary")))
        yield FoundEntry(
            kind, title[:MAX_TITLE_CHARS], resolve(place, link), summary, day, None, image
        )
