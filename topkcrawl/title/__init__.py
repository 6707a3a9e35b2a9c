"""Step 1: what list, if any, a title announces."""

import re
from dataclasses import dataclass

from topkcrawl.page.headlines import Headlines

__all__ = ["Announcement", "Title", "may_announce_list", "read_title", "recognise"]

NUMBERS = "two three four five six seven eight nine ten eleven twelve".split()
COUNT = re.compile(rf"(?<![\w$.,])(\d{{1,3}}|{'|'.join(NUMBERS)})\b(?![.,]\d|%)", re.IGNORECASE)
RANKING = re.compile(r"\b(best|top|worst|most \w+|\w{3,}est|list of|rankings?)\b", re.IGNORECASE)
PLURAL = re.compile(r"\b[^\W\d]{3,}s\b")


@dataclass(frozen=True)
class Title:
    text: str
    k: int | None = None
    concept: str | None = None
    criterion: str | None = None
    time: str | None = None
    location: str | None = None
    language: str | None = None
    announces_list: bool = False
    score: float = 0.0


@dataclass(frozen=True)
class Announcement:
    counts: dict[int, float]
    ranking: float
    at_least: int | None
    plural: bool
    language: str | None
    _title: Title

    def title_for(self, k: int | None) -> Title:
        return Title(**vars(self._title) | {"k": k})


def _counts(text: str) -> list[int]:
    words = COUNT.findall(text.lower())
    return [k for w in words if (k := int(w) if w.isdigit() else NUMBERS.index(w) + 2) > 1]


def read_title(text: str, language: str | None = None, model: object = None) -> Title:
    counts, ranking, plural = _counts(text), RANKING.search(text), PLURAL.search(text)
    listed = bool(counts or ranking)
    fields = (plural[0] if plural else None, ranking[0] if ranking else None, None, None)
    return Title(text, next(iter(counts), None), *fields, language, listed, listed / 2)


def may_announce_list(headlines: Headlines) -> bool:
    return recognise(headlines) is not None


def recognise(headlines: Headlines, model: object = None) -> Announcement | None:
    texts = [headlines.title, headlines.og_title, *(headlines.h1 or [headlines.h2])]
    titles = [t for text in texts if (t := read_title(text, headlines.language)).announces_list]
    if not titles:
        return None
    counts = {k: 0.5 for text in texts for k in _counts(text)}
    ranking = 0.5 * any(title.criterion for title in titles)
    return Announcement(counts, ranking, None, bool(titles[0].concept), headlines.language, titles[0])
