"""Finds the page's list in its embedded data, where its text has only the start of it, or none."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from sys import maxsize

from topkcrawl.extraction.candidates.leads import Candidate, Lead
from topkcrawl.extraction.page.data_lists import NAME_WORDS, DataList, data_lists, words_of
from topkcrawl.extraction.page.document import Document
from topkcrawl.extraction.page.embedded import embedded_texts, values_in
from topkcrawl.extraction.page.limits import MAX_ITEMS, PageTooLarge
from topkcrawl.extraction.page.model import Page
from topkcrawl.extraction.page.numbering import has_ranks_in_data
from topkcrawl.extraction.page.obstacles import ends_at_paywall
from topkcrawl.extraction.page.parse import parse_page
from topkcrawl.extraction.page.regions import region_of_names
from topkcrawl.items import Source, Title

SAMPLED = 50
MIN_UNTITLED_RECORDS = 5
MAX_PROSE_CHARS = 2000
IDENTIFIER = re.compile(r"[A-Za-z\d]+(?:_[A-Za-z\d]+)+|[a-z]+(?:[A-Z][a-z]+){2,}")
LIST_WORDS = re.compile(r"\b(?:charts?|rankings?|ranked|leaderboard|standings|leaders|top|best)\b")
OTHER_WORDS = re.compile(
    r"\b(?:links?|tabs|categories|languages|locales|options|filters|routes|authors|ads|similar)\b"
)
# What every way of writing JSON leaves as it is.
UNESCAPED = re.compile(r"[A-Za-z][A-Za-z0-9]{2,}")


@dataclass
class EmbeddedList:
    data: DataList
    name_key: str
    shown: list[Lead]  # its first items, as the page's text has them

    def as_page(self, title: str, url: str) -> Page:
        ranks = self.data.columns[key] if (key := self.data.rank_key()) else None
        if not ranks and [lead.number for lead in self.shown[:2]] == [1, 2]:
            ranks = [str(rank) for rank in range(1, self.data.size + 1)]
        links = [lead.line.lead.link or "" for lead in self.shown]
        table = self.data.as_table(self.name_key, ranks, links)
        return parse_page(Source(url, f"<h1>{escape(title)}</h1>{table}"))

    def is_all(self, candidate: Candidate) -> bool:
        """Whether a candidate of that page is the names of all the records."""
        are_names = all(lead.line.lead.closest("b") for lead in candidate.leads)
        return are_names and len(candidate.leads) == self.data.size


def find_embedded_list(
    document: Document, page: Page, title: Title, best: list[Lead], *, is_accepted: bool
) -> EmbeddedList | None:
    """`best` is the likeliest list in the page's text, and may be empty. Raises PageTooLarge."""
    if is_accepted and title.k is not None and len(best) >= title.k:
        return None
    is_whole_text = is_accepted and title.k is None
    longer, unshown = _longer_sizes(best, title.k), _unshown_sizes(page, best, title.k)
    unshown = range(0) if is_whole_text else unshown
    if not (longer or unshown):
        return None
    texts = embedded_texts(document)
    # Looking for a word costs next to nothing, and parsing a large text as much as the whole page.
    if is_whole_text:
        word = found[0] if (found := UNESCAPED.search(best[-1].text)) else ""
        texts = [text for text in texts if word in text]
    elif not title.announces_list:
        texts = list(filter(has_ranks_in_data, texts))
    values = (value for text in texts for value in values_in(text))
    sizes = max(longer, unshown, key=len)  # both end at the count
    lists = [data for value in values for data in data_lists(value, sizes)]
    for data in lists:
        data.sort()
    chosen = _continuation([data for data in lists if data.total in longer], best, title.k)
    chosen = chosen or _likeliest([data for data in lists if data.total in unshown], page, title)
    if not chosen or ends_at_paywall(page.lines):
        return None
    if chosen.data.total > MAX_ITEMS:
        raise PageTooLarge("too_many_items")
    return chosen


def _longer_sizes(best: list[Lead], k: int | None) -> range:
    """The sizes of a list that might go on from the items that the page shows."""
    if len(best) < 2 or all(lead.line.region for lead in best):
        return range(0)
    return range(len(best) + 1, k + 1 if k else maxsize)


def _unshown_sizes(page: Page, best: list[Lead], k: int | None) -> range:
    """The sizes of a list that might be the page's, though its text has none of it."""
    # Under no count, a ranking in the text that is in doubt is still likelier than another.
    numbers = [lead.number for lead in best if not lead.line.region]
    is_ranking = any(numbers) or any(lead.row for lead in best)
    if (k is None and is_ranking) or len(best) == k:
        return range(0)
    # Beside a long article, such data is more likely a box of other stories.
    prose = sum(len(line.text) for line in page.lines if not (line.region or line.lead.link))
    if prose > MAX_PROSE_CHARS:
        return range(k, k + 1) if k else range(0)
    return range(k + 1 if k else maxsize)


def _continuation(lists: list[DataList], best: list[Lead], k: int | None) -> EmbeddedList | None:
    found = _continuing(lists, best)
    return max(found, key=lambda each: (each.data.total == k, each.data.total), default=None)


def _likeliest(lists: list[DataList], page: Page, title: Title) -> EmbeddedList | None:
    text = "\n".join(line.text for line in page.lines).casefold() if lists else ""
    weighed = [(weight, found) for data in lists for weight, found in _unshown(data, title, text)]
    return max(weighed, key=lambda pair: pair[0])[1] if weighed else None


def _continuing(lists: list[DataList], best: list[Lead]) -> Iterator[EmbeddedList]:
    """Those that begin with the items that the page shows."""
    shown = [lead.whole.casefold() for lead in best[:SAMPLED]]
    for data in lists:
        for key in data.name_keys():
            names = data.columns[key]
            if all(name.casefold() in text for text, name in zip(shown, names, strict=False)):
                yield EmbeddedList(data, key, best)
                break


def _unshown(data: DataList, title: Title, text: str) -> Iterator[tuple[int, EmbeddedList]]:
    """The list with the weight of its evidence, if there is enough and the text lacks it."""
    if not (keys := data.name_keys()):
        return
    title_words = words_of(title.text).split()
    foreign = " ".join(word for word in data.path.split() if word not in title_words)
    if region_of_names(foreign) or OTHER_WORDS.search(foreign):
        return
    names = data.columns[keys[0]][:SAMPLED]
    if sum(name.casefold() in text for name in names) > 0.8 * len(names):
        return
    if sum(bool(IDENTIFIER.fullmatch(name)) for name in names) > len(names) / 3:
        return
    concept = words_of(title.concept or "").split()[-1:]
    is_of_concept = any(word[: max(4, len(word) - 2)] in data.path for word in concept)
    is_called_list = is_of_concept or bool(LIST_WORDS.search(data.path))
    rank_key, has_count = data.rank_key(), data.total == title.k
    has_names = keys[0].endswith(NAME_WORDS)
    if not title.announces_list:
        is_chart = rank_key and ("rank" in rank_key or is_called_list)
        is_enough = bool(is_chart) and data.size >= MIN_UNTITLED_RECORDS
    elif title.k is None:
        is_enough = bool(rank_key) or (is_called_list and has_names)
    else:
        is_enough = bool(rank_key) or (has_count and (has_names or is_called_list))
    if is_enough:
        yield 3 * has_count + 2 * bool(rank_key) + is_called_list, EmbeddedList(data, keys[0], [])
