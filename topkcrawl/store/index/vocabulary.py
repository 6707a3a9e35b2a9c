"""Which words of a title or query mean the same, and which mean nothing."""

import re
from functools import cache, lru_cache

from topkcrawl.extraction import languages
from topkcrawl.extraction.dates.years import CENTURY, RECENT
from topkcrawl.extraction.knowledge.english import parts_of_speech
from topkcrawl.extraction.title.lexicon import ANY, LANGUAGES, lexicon_lines
from topkcrawl.text import phrase_key, plain_words

FOREIGN_ENDING = re.compile(
    r"(?<=[a-z]{4})(?:(?<!i)e[ns]?|is?)$"
    r"|(?<=[а-я]{3})(?:[ая]ми|[ое]в|[ыи][хме]|[ая][хмя]|[оеыи]и|ого|[аеиоуыьюя])$"
    r"|(?<=[α-ω]{4})(?:[αεοη]σ|ων|οι|[αοη])$"
)
POSSESSIVE = re.compile(r"(?<=\w)['’]s\b", re.IGNORECASE)
YEAR = re.compile(RECENT)
DECADE = re.compile(rf"{CENTURY}?(\d0s)")
SYNONYMS = {
    other: first
    for first, *others in map(
        str.split,
        (
            *("movie film", "largest biggest", "tallest highest", "richest wealthiest"),
            *("cheapest cheap affordable", "person people", "man men", "woman women"),
            *("child children kid", "mouse mice", "knife knives"),
            *("phone smartphone", "tv television", "bestselling bestseller"),
        ),
    )
    for other in others
}


def _words(text: str) -> frozenset[str]:
    return frozenset(plain_words(text))


def _of_class(codes: tuple[str, ...], *classes: str) -> frozenset[str]:
    entries = (e for code in codes for c in classes for e in lexicon_lines(code).get(c, ()))
    return frozenset(words[0] for words in map(plain_words, entries) if len(words) == 1)


def _listed(key: str) -> frozenset[str]:
    return _words(" ".join(languages.words(f"search.{key}")))


TOP = _of_class((ANY,), "top", "list") | _listed("list")
BEST, MOST, WORST, FILLER, INSTEAD = map(_listed, ("best", "most", "worst", "filler", "instead"))
# A model finds opposites close in meaning. Each word of one side rules out those of the other.
OPPOSITES = [
    tuple(map(str.split, line.split("/")))
    for line in (
        "largest tallest longest heaviest / smallest shortest lowest lightest",
        "cheapest / expensive priciest",
        "richest / poorest",
        "fastest / slowest",
        "oldest / youngest newest",
        "hottest warmest / coldest",
        "safest / dangerous",
        "easiest / hardest",
    )
]
REQUEST = _listed("request")
WORLD = _of_class(LANGUAGES, "world")
IN = _of_class(LANGUAGES, "in", "of")
# Words of scripts without spaces, which have to be cut out before the rest is split.
UNSPACED_RANKING = re.compile(languages.regex("search.top_in_word"))


def title_words(text: str) -> list[str]:
    text = UNSPACED_RANKING.sub(" top ", POSSESSIVE.sub("", text))
    return plain_words(re.sub(r"(?i)\b(top|best)[- ](?:rated|ranked)\b", r"\1", text))


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """One form for singular and plural. A query is too short to tell its language by."""
    if decade := DECADE.fullmatch(word):
        return decade[1]
    word = _singular(word)
    return _synonyms().get(word, word)


def _singular(word: str) -> str:
    if not is_english(word) and not is_english(word.removesuffix("s")):
        word = FOREIGN_ENDING.sub("", word)
    return phrase_key(word) if word.isascii() and word.isalpha() else word


@cache
def _synonyms() -> dict[str, str]:
    return {_singular(other): _singular(first) for other, first in SYNONYMS.items()}


@lru_cache(maxsize=1 << 16)
def is_english(word: str) -> bool:
    return bool(parts_of_speech(word))


@cache
def function_words(language: str | None) -> frozenset[str]:
    codes = ("en", ANY, *([language] if language in LANGUAGES else []))
    classes = ("article", "of", "in", "preposition", "and", "determiner")
    asking = _words("a an what which who are is show me find ever")
    return (_of_class(codes, *classes) | asking) - _words("ai without")


@cache
def words_for_in(language: str | None) -> frozenset[str]:
    return _of_class(("en", *([language] if language in LANGUAGES else [])), "in")


@cache
def any_function_words() -> frozenset[str]:
    return frozenset[str]().union(*map(function_words, LANGUAGES))


@cache
def listed_nouns() -> frozenset[str]:
    """The nouns that lists are commonly of, such as hotels and books."""
    return frozenset(map(stem, _of_class(LANGUAGES, "listed", "sited")))


@cache
def sited_nouns() -> frozenset[str]:
    """The listed nouns for things that stand in a place, such as hotels."""
    return frozenset(map(stem, _of_class(LANGUAGES, "sited"))) - vague_nouns()


@cache
def vague_nouns() -> frozenset[str]:
    """Concepts that leave it to the rest of the title to say what is listed."""
    return frozenset(map(stem, _of_class(LANGUAGES, "vague", "reason") | {"spots"}))


@cache
def worst_stems() -> frozenset[str]:
    return frozenset(map(stem, WORST))


def opposites_of(stems: tuple[str, ...]) -> set[str]:
    pairs = (*OPPOSITES, *(pair[::-1] for pair in OPPOSITES))
    found = {word for own, other in pairs for word in other if {*map(stem, own)} & {*stems}}
    return set(map(stem, found)) - {*stems}


def is_common(word: str) -> bool:
    """Whether English has it as more than a name, like "nice" and "reading"."""
    return not {"adj", "noun", "plural", "verb", "gerund"}.isdisjoint(parts_of_speech(word)[:1])
