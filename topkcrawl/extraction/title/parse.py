"""Reads one title: scores its counts and ranking words, and fills its fields."""

from collections.abc import Sequence
from dataclasses import replace

from topkcrawl.extraction.title.language import detect_language
from topkcrawl.extraction.title.lexicon import lexicon_for
from topkcrawl.extraction.title.locations import read_location
from topkcrawl.extraction.title.mentions import (
    Mention,
    count_mentions,
    phrase_before,
    ranking_mentions,
)
from topkcrawl.extraction.title.model import TitleModel
from topkcrawl.extraction.title.phrases import Phrase, read_phrase
from topkcrawl.extraction.title.times import read_time
from topkcrawl.extraction.title.tokens import Tokens
from topkcrawl.items import Title

MAX_TITLE_CHARS = 500
LIKELY = 0.5
POSSIBLE = 0.15
STEM_LETTERS = 3


def tokenise(text: str, language: str | None) -> Tokens:
    return Tokens(text[:MAX_TITLE_CHARS], lexicon_for(language))


class ScoredTitle:
    """A title's mentions with their probabilities, likeliest first.

    `trust` scales them, for a heading that may not be the page's own.
    """

    def __init__(self, tokens: Tokens, model: TitleModel, trust: float = 1.0) -> None:
        self.tokens = tokens
        numbers = _likeliest(
            [(trust * model.count_probability(m.features), m) for m in count_mentions(tokens)]
        )
        self.counts = [(p, mention) for p, mention in numbers if not mention.is_floor]
        self.floors = [(p, mention) for p, mention in numbers if mention.is_floor]
        self.rankings = _likeliest(
            [(trust * model.ranking_probability(m.features), m) for m in ranking_mentions(tokens)]
        )

    @property
    def score(self) -> float:
        return max((p for p, _ in (*self.counts, *self.floors, *self.rankings)), default=0.0)


def _likeliest(scored: list[tuple[float, Mention]]) -> list[tuple[float, Mention]]:
    """Sorts by probability. Of two likely mentions the earlier leads: "9 Tents (and 3 to Skip)"."""
    return sorted(scored, key=lambda pair: -min(pair[0], 0.7))


def read_title(text: str, language: str | None = None, model: TitleModel | None = None) -> Title:
    """Read one title or search query. `language` is a hint, such as a page's `lang`."""
    language = detect_language(text[:MAX_TITLE_CHARS], language)
    headline = ScoredTitle(tokenise(text, language), model or TitleModel.load())
    k = next((mention.value for p, mention in headline.counts if p >= LIKELY), None)
    title = Title(text, k, language=language, score=headline.score)
    if headline.score < LIKELY:
        return title
    return with_fields(replace(title, announces_list=True), [headline])


def with_fields(title: Title, scored: Sequence[ScoredTitle]) -> Title:
    """Fills each field from the first of the headlines that states it well."""
    phrases = _phrases(title.k, scored)

    phrase = min((phrase for _, phrase in phrases), key=_vagueness)
    criteria = [other.criterion for _, other in phrases if _same_list(phrase, other)]
    relevant = list(dict.fromkeys([*(each for each, _ in phrases), *scored[:1]]))

    own_phrases = dict(reversed(phrases))
    places = (read_location(each.tokens, own_phrases.get(each, Phrase())) for each in relevant)
    return replace(
        title,
        concept=phrase.concept,
        criterion=phrase.criterion or next(filter(None, criteria), None),
        time=read_time([each.tokens for each in relevant]),
        location=next(filter(None, places), None),
    )


def _phrases(k: int | None, scored: Sequence[ScoredTitle]) -> list[tuple[ScoredTitle, Phrase]]:
    """The phrases that may name the list, best first."""
    counted = [(r, m) for r in scored for _, m in r.counts if m.value == k]
    ranked = [(r, m) for r in scored for p, m in r.rankings if p >= POSSIBLE]
    others = [(r, m) for r in scored for p, m in (*r.floors, *r.counts) if p >= LIKELY]
    doubtful = [(r, m) for r in scored for _, m in (*r.rankings, *r.floors, *r.counts)]
    mentions = [*counted, *ranked, *([] if counted else others)] or doubtful
    phrases = [(headline, mention.phrase) for headline, mention in mentions]
    if all(_vagueness(phrase) >= 2 for _, phrase in phrases):
        phrases += [(r, phrase_before(r.tokens, mention.position)) for r, mention in mentions]
    return phrases or [(scored[0], read_phrase(scored[0].tokens, 0))]


def _same_list(chosen: Phrase, other: Phrase) -> bool:
    if chosen.head is None or other.head is None or "vague" in other.head.classes:
        return True
    return chosen.head.word[:STEM_LETTERS] == other.head.word[:STEM_LETTERS]


def _vagueness(phrase: Phrase) -> int:
    if phrase.head is None:
        return 3
    if "vague" in phrase.head.classes:
        return 2
    return 0 if phrase.plural or phrase.head.tag == "stepped" else 1
