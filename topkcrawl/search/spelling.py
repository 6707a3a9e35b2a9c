"""What a mistyped query may have meant, by the words that the index holds."""

from collections.abc import Iterator, Sequence
from itertools import islice, product

from rapidfuzz import process
from rapidfuzz.distance import OSA

from topkcrawl.extraction.knowledge.areas import find_areas
from topkcrawl.store.index import tables as index
from topkcrawl.store.index.names import is_real
from topkcrawl.store.index.vocabulary import BEST, TOP, listed_nouns, stem

MIN_LETTERS = 4
LETTERS_FOR_TWO_EDITS = 8
LETTERS_FOR_THREE_EDITS = 10
MAX_MISTYPED_WORDS = 3
MAX_GUESSES = 6


def respellings(field: index.Field, words: Sequence[str]) -> Iterator[list[str]]:
    """Corrections of the words, likeliest first. A real word stays: "hotels" finds no hostels."""
    unknown = [word for word in dict.fromkeys(words) if _is_unknown(field, word)]
    if not unknown or len(unknown) > MAX_MISTYPED_WORDS:
        return
    choices = [_nearest(field, word) or [word] for word in unknown]
    for guess in islice(product(*choices), MAX_GUESSES):
        if list(guess) != unknown:
            meant = dict(zip(unknown, guess, strict=True))
            yield [meant.get(word, word) for word in words]


def edits_forgiven(word: str) -> int:
    return 1 + (len(word) >= LETTERS_FOR_TWO_EDITS)


def _is_unknown(field: index.Field, word: str) -> bool:
    return (
        len(word) >= MIN_LETTERS
        and word.isalpha()
        and not (is_real(word) or word in BEST or word in TOP or index.has_word(field, word))
        and not (field == "titles" and (index.has_word(field, stem(word)) or find_areas(word)))
    )


def _nearest(field: index.Field, word: str) -> list[str]:
    edits = edits_forgiven(word)
    known = index.words_like(field, word, edits) + (["best"] if field == "titles" else [])
    near = process.extract(word, known, scorer=OSA.distance, score_cutoff=edits, limit=None)
    if not near and field == "titles" and len(word) >= LETTERS_FOR_THREE_EDITS:  # "restraunts"
        nouns = [other for other in known if stem(other) in listed_nouns()]
        near = process.extract(word, nouns, scorer=OSA.distance, score_cutoff=3, limit=None)
    ranked = sorted({(distance, not is_real(found), found) for found, distance, _ in near})
    return [found for _, _, found in ranked]
