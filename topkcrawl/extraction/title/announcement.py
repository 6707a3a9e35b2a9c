"""Combines a page's headlines into one announcement of its list."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from topkcrawl.extraction.page.headlines import Headlines
from topkcrawl.extraction.title.cues import has_cue
from topkcrawl.extraction.title.language import detect_language
from topkcrawl.extraction.title.model import TitleModel
from topkcrawl.extraction.title.parse import LIKELY, POSSIBLE, ScoredTitle, tokenise, with_fields
from topkcrawl.extraction.title.site_name import (
    cues_only_in_site_name,
    names_site,
    shares_words,
    without_site_name,
)
from topkcrawl.items import Title

MIN_COUNT_PROBABILITY = 0.04
MIN_RANKING_PROBABILITY = 0.04
# A count that the body does not match is reported only if the title surely states it.
SURE_COUNT = 0.5
# A later <h1>, or an <h2>, that is unlike the <title> often belongs to a sidebar.
STRAY_HEADING_TRUST = 0.5
SITE_NAME_TRUST = 0.3


@dataclass(frozen=True)
class Announcement:
    """What a page's headlines say about its list, before the body is read."""

    # Every count that a headline may state, with its probability, likeliest first.
    counts: dict[int, float]
    # The probability that the headlines announce a best-of, ranking, chart or "List of".
    ranking: float
    # The 35 of "35+ tips".
    at_least: int | None
    plural: bool
    language: str | None
    # False where the headlines announce nothing, and only the body can show a ranking.
    is_titled: bool = True
    _score: Callable[[], tuple[ScoredTitle, ...]] = field(default=tuple, repr=False, compare=False)
    _headings: tuple[str, ...] = field(default=(), repr=False, compare=False)
    _titles: dict[int | None, Title] = field(default_factory=dict, repr=False, compare=False)

    @property
    def chance(self) -> float:
        """The probability that the headlines announce a list of any kind."""
        return max(self.at_least is not None, self.ranking, *self.counts.values())

    @property
    def is_likely(self) -> bool:
        """Whether the headlines more likely announce a list than not."""
        return self.chance >= LIKELY

    @cached_property
    def _scored(self) -> tuple[ScoredTitle, ...]:
        """The scored headlines. Computed on demand, since few pages are asked for their title."""
        return self._score()

    def as_titled(self) -> "Announcement":
        """A copy that counts as announcing a list, for a page that the user says has one."""
        return replace(self, is_titled=True, _titles={None: self.title_for(None)})

    def title_for(self, k: int | None) -> Title:
        """The fields for the count that the body matched, or for none."""
        if k not in self._titles:
            self._titles[k] = self._read_title(k)
        return self._titles[k]

    def title_of_list(self, size: int | None) -> Title:
        """The fields for a list of this size. A count that it does not match must be sure."""
        sure = (k for k, chance in self.counts.items() if chance >= SURE_COUNT)
        return self.title_for(size if size in self.counts else next(sure, None))

    def title_of_section(self, heading: str, size: int, model: TitleModel) -> Title:
        """The fields for one of the page's several lists: its heading's, where that says more."""
        own = ScoredTitle(tokenise(heading, self.language), model)
        is_counted = any(mention.value == size for p, mention in own.counts if p >= POSSIBLE)
        page = self.title_for(size if size in self.counts else None)
        said = with_fields(replace(page, k=size if is_counted else page.k), [own])
        is_announced = own.score >= LIKELY
        return replace(
            said,
            concept=(is_announced and said.concept) or page.concept,
            criterion=(is_announced and said.criterion) or page.criterion,
            time=said.time or page.time,
            location=said.location or page.location,
        )

    def _read_title(self, k: int | None) -> Title:
        score = max(headline.score for headline in self._scored)
        title = Title(self._text(k), k, language=self.language, score=score)
        title = replace(title, announces_list=self.is_titled)
        title = with_fields(title, self._scored)
        return title if self.is_titled else replace(title, concept=None, criterion=None)

    def _text(self, k: int | None) -> str:
        if not self.is_titled:
            return self._plain_headline()
        options = []
        for headline in self._scored:
            stating = [(p, mention) for p, mention in headline.counts if mention.value == k]
            if mentions := stating or [*headline.rankings, *headline.floors, *headline.counts]:
                probability, mention = mentions[0]
                text = headline.tokens.text
                is_heading = text in self._headings
                if not is_heading or "|" in text:
                    text = without_site_name(text, headline.tokens[mention.position].start)
                options.append(((bool(stating), probability >= 0.5, is_heading), text))
        return max(options, key=lambda option: option[0])[1]

    def _plain_headline(self) -> str:
        texts = [headline.tokens.text for headline in self._scored]
        own = (text for text in texts[1:] if text in self._headings and text in texts[0])
        return next(own, None) or without_site_name(texts[0], 0)


def page_titles(headlines: Headlines) -> dict[str, float]:
    """The texts that may be the page's headline, each with the trust that it deserves."""
    title = f"{headlines.title} {headlines.og_title}"
    titles = dict.fromkeys([headlines.title, headlines.og_title, *headlines.h1[:1]], 1.0)
    others = list(headlines.h1[1:])
    if all(names_site(heading, headlines.title) for heading in headlines.h1):
        others.append(headlines.h2)
    for heading in others:
        is_own = not title.strip() or shares_words(heading, title)
        titles.setdefault(heading, 1.0 if is_own else STRAY_HEADING_TRUST)
    for text in (headlines.title, headlines.og_title):
        if any(cues_only_in_site_name(text, heading) for heading in headlines.h1[:1]):
            titles[text] = SITE_NAME_TRUST
    titles.pop("", None)
    return titles


def recognise(headlines: Headlines, model: TitleModel | None = None) -> Announcement | None:
    """The headlines' announcement, or None if none of them may hold a count or a ranking word."""
    titles = page_titles(headlines)
    cued = [text for text in titles if has_cue(text)]
    if not cued:
        return None
    model = model or TitleModel.load()
    page_language = detect_language(" ".join(titles), headlines.language)

    def read(text: str) -> ScoredTitle:
        return ScoredTitle(
            tokenise(text, detect_language(text, page_language)), model, titles[text]
        )

    by_text = {text: read(text) for text in cued}
    scored = by_text.values()
    counts: dict[int, float] = {}
    for probability, mention in sorted(
        (pair for headline in scored for pair in headline.counts), key=lambda pair: -pair[0]
    ):
        if probability >= MIN_COUNT_PROBABILITY:
            counts.setdefault(mention.value, probability)
    rankings = [pair for headline in scored for pair in headline.rankings]
    floors = [pair for headline in scored for pair in headline.floors if pair[0] >= POSSIBLE]
    ranking = max((probability for probability, _ in rankings), default=0.0)
    if not counts and not floors and ranking < MIN_RANKING_PROBABILITY:
        return None
    mentions = [*rankings, *floors, *(pair for headline in scored for pair in headline.counts)]
    cut = max(probability for probability, _ in mentions) / 2
    return Announcement(
        counts=counts,
        ranking=ranking,
        at_least=floors[0][1].value if floors else None,
        plural=any(mention.phrase.plural for p, mention in mentions if p >= cut),
        language=page_language,
        # The other headlines may still give the time or the place.
        _score=partial(tuple, [by_text.get(text) or read(text) for text in titles]),
        _headings=(*headlines.h1, headlines.h2),
    )


def untitled(headlines: Headlines, model: TitleModel) -> Announcement:
    """An announcement of no list, for a page on which `recognise` finds none."""
    texts = list(page_titles(headlines)) or [""]
    language = detect_language(" ".join(texts), headlines.language)
    read = partial(_score_all, texts, language, model)
    return Announcement({}, 0.0, None, False, language, False, read, headlines.h1)


def _score_all(
    texts: list[str], language: str | None, model: TitleModel
) -> tuple[ScoredTitle, ...]:
    return tuple(ScoredTitle(tokenise(text, language), model) for text in texts)
