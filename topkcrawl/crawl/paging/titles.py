"""Tells from their titles whether two pages belong to one list."""

import re
from dataclasses import dataclass

from topkcrawl.extraction.page.headlines import Headlines
from topkcrawl.extraction.page.paging import words
from topkcrawl.extraction.title import Announcement, read_title
from topkcrawl.extraction.title.parse import LIKELY
from topkcrawl.text import word_key

SEPARATOR = re.compile(r"\s[-–—/]\s|[|:·•»«()\[\],]")
RANGE = re.compile(r"#?\b\d{1,3} ?(?:[-–]|to) ?#?\d{1,4}\b")


@dataclass(frozen=True)
class ListTitle:
    parts: list[str]  # without page numbers
    core: str  # the part that announces the list
    has_count: bool

    @classmethod
    def of(cls, announcement: Announcement) -> "ListTitle":
        parts = _parts(announcement.title_for(None).text) or [""]

        def announces(part: str) -> tuple[bool, bool, int]:
            title = read_title(part)
            return title.announces_list, title.k is not None, len(part)

        has_count = max(announcement.counts.values(), default=0) >= LIKELY
        return cls(parts, max(parts, key=announces), has_count)

    def is_among(self, parts: list[str], *, is_surely_linked: bool) -> bool:
        """Whether a page with these title parts bears this title.

        A slide adds its name to the title, but so does the next article of a series.
        """
        needed = [self.core] if is_surely_linked or self.has_count else self.parts
        years = [part for part in self.parts if re.fullmatch(r"\d{4}", part)]
        return {*needed, *years} <= set(parts)


def title_parts(headlines: Headlines) -> list[str]:
    texts = (headlines.title, headlines.og_title, *headlines.h1[:1])
    return [part for text in texts for part in _parts(text)]


def _parts(headline: str) -> list[str]:
    text = RANGE.sub("", words.without_page_mark(headline))
    return list(filter(None, map(word_key, SEPARATOR.split(text))))
