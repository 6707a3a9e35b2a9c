"""What a page's headlines announce, taken together."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from topkcrawl.page.headlines import Headlines
from topkcrawl.title.cues import has_cue
from topkcrawl.title.language import detect_language
from topkcrawl.title.model import TitleModel
from topkcrawl.title.reading import POSSIBLE, Reading, Title, tokenise, with_fields
from topkcrawl.title.site_name import names_site, shares_words, without_site_name

MIN_COUNT_PROBABILITY = 0.04
MIN_RANKING_PROBABILITY = 0.04
# A count that the body does not match is reported only if the title surely states it.
SURE_COUNT = 0.5
# A later <h1>, or an <h2>, that is unlike the <title> often belongs to a sidebar.
STRAY_HEADING_TRUST = 0.5


@dataclass(frozen=True)
class Announcement:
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
    _read: Callable[[], tuple[Reading, ...]] = field(default=tuple, repr=False, compare=False)
    _headings: tuple[str, ...] = field(default=(), repr=False, compare=False)
    _titles: dict[int | None, Title] = field(default_factory=dict, repr=False, compare=False)

    @property
    def chance(self) -> float:
        """That the headlines announce a list of any kind."""
        return max(self.at_least is not None, self.ranking, *self.counts.values())

    @cached_property
    def _readings(self) -> tuple[Reading, ...]:
        """Read late, since a crawl's own process asks few pages for their title."""
        return self._read()

    def as_titled(self) -> "Announcement":
        """For a page that the user says has a list."""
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

    def _read_title(self, k: int | None) -> Title:
        score = max(reading.score for reading in self._readings)
        title = Title(self._text(k), k, language=self.language, score=score)
        title = replace(title, announces_list=self.is_titled)
        title = with_fields(title, self._readings)
        return title if self.is_titled else replace(title, concept=None, criterion=None)

    def _text(self, k: int | None) -> str:
        if not self.is_titled:
            return self._plain_headline()
        options = []
        for reading in self._readings:
            stating = [(p, mention) for p, mention in reading.counts if mention.value == k]
            if mentions := stating or [*reading.rankings, *reading.floors, *reading.counts]:
                probability, mention = mentions[0]
                text = reading.tokens.text
                is_heading = text in self._headings
                if not is_heading or "|" in text:
                    text = without_site_name(text, reading.tokens[mention.position].start)
                options.append(((bool(stating), probability >= 0.5, is_heading), text))
        return max(options, key=lambda option: option[0])[1]

    def _plain_headline(self) -> str:
        texts = [reading.tokens.text for reading in self._readings]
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
    titles.pop("", None)
    return titles


def recognise(headlines: Headlines, model: TitleModel | None = None) -> Announcement | None:
    """Generous: None only where no headline plausibly holds a count or a ranking word."""
    titles = page_titles(headlines)
    cued = [text for text in titles if has_cue(text)]
    if not cued:
        return None
    model = model or TitleModel.load()
    page_language = detect_language(" ".join(titles), headlines.language)

    def read(text: str) -> Reading:
        return Reading(tokenise(text, detect_language(text, page_language)), model, titles[text])

    by_text = {text: read(text) for text in cued}
    readings = by_text.values()
    counts: dict[int, float] = {}
    for probability, mention in sorted(
        (pair for reading in readings for pair in reading.counts), key=lambda pair: -pair[0]
    ):
        if probability >= MIN_COUNT_PROBABILITY:
            counts.setdefault(mention.value, probability)
    rankings = [pair for reading in readings for pair in reading.rankings]
    floors = [pair for reading in readings for pair in reading.floors if pair[0] >= POSSIBLE]
    ranking = max((probability for probability, _ in rankings), default=0.0)
    if not counts and not floors and ranking < MIN_RANKING_PROBABILITY:
        return None
    mentions = [*rankings, *floors, *(pair for reading in readings for pair in reading.counts)]
    cut = max(probability for probability, _ in mentions) / 2
    return Announcement(
        counts=counts,
        ranking=ranking,
        at_least=floors[0][1].value if floors else None,
        plural=any(mention.phrase.plural for p, mention in mentions if p >= cut),
        language=page_language,
        # The other headlines may still give the time or the place.
        _read=partial(tuple, [by_text.get(text) or read(text) for text in titles]),
        _headings=(*headlines.h1, headlines.h2),
    )


def untitled(headlines: Headlines, model: TitleModel) -> Announcement:
    """For a page that `recognise` passes over."""
    texts = list(page_titles(headlines)) or [""]
    language = detect_language(" ".join(texts), headlines.language)
    read = partial(_read_all, texts, language, model)
    return Announcement({}, 0.0, None, False, language, False, read, headlines.h1)


def _read_all(texts: list[str], language: str | None, model: TitleModel) -> tuple[Reading, ...]:
    return tuple(Reading(tokenise(text, language), model) for text in texts)


def may_announce_list(headlines: Headlines, model: TitleModel | None = None) -> bool:
    return recognise(headlines, model) is not None
