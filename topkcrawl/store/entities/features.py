"""Describes two names by what they share and what differs, for the model that judges them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz import fuzz

from topkcrawl.extraction.knowledge.english import parts_of_speech
from topkcrawl.store.entities.alignment import OPENING_BRACKETS, WAYS, Word, align, read_words
from topkcrawl.store.entities.words import SMALL_WORDS, WORKS, YEAR, stems
from topkcrawl.store.index.places import place_spans
from topkcrawl.store.index.vocabulary import is_common, is_english, stem

# The sorts of words. The mild ones seldom tell two things apart, and those of a model always do.
MILD = ("year", "small", "generic", "listed", "concept")
OF_A_MODEL = ("variant", "number", "suffix")
SORTS = (*MILD, *OF_A_MODEL, "offer", "place", "letters", "coined", "proper", "noun", "word")
LATEST_YEAR = 2040  # "Blade Runner 2049" has a number
TITLED = ("film", "book", "album", "song")  # each word of a title counts, as in "Scary Movie"
POSITIONS = ("leading", "inner", "trailing", "bracketed", "credited", "after_comma", "subtitle")
OPENED_BY = dict.fromkeys(OPENING_BRACKETS, "bracketed") | {",": "after_comma"}


class Named(NamedTuple):
    """A name, and what its list is of."""

    text: str
    concept: str
    subject: str
    kind: str


def pair_features(one: Named, other: Named) -> dict[str, float]:
    """The same whichever name comes first."""
    short, long = sorted((one, other), key=lambda name: (len(read_words(name.text)), name))
    names = read_words(short.text), read_words(long.text)
    concepts = [set(map(stem, name.concept.split())) for name in (short, long)]
    nouns = {stem(word) for name in (short, long) for word in name.concept.split()[-1:]}
    nouns |= {short.subject, long.subject}
    kinds = {short.kind, long.kind}
    is_title = kinds <= set(TITLED)
    left, ways = align(*names)
    sorts = [list(_sorts(name, concepts[0] | concepts[1], nouns, is_title)) for name in names]
    features: dict[str, float] = {way: ways[way] for way in WAYS}
    differing, positions, shared = [], [], []
    for side, name, own, indexes in zip(("short", "long"), names, sorts, left, strict=True):
        telling = [at for at in indexes if own[at] not in MILD]
        differing += [own[at] for at in indexes]
        positions += [_position(name, at, indexes) for at in telling]
        shared.append([sort for at, sort in enumerate(own) if at not in indexes])
        features |= {
            f"{side}_words": len(name),
            f"{side}_left": len(indexes),
            f"{side}_telling": len(telling),
            f"{side}_telling_in_main": sum(not name[at].part for at in telling),
            f"{side}_telling_but_offers": sum(own[at] != "offer" for at in telling),
            f"{side}_offers": sum(own[at] in ("offer", "listed", "concept") for at in indexes),
            f"{side}_years": sum(own[at] == "year" for at in indexes),
            f"{side}_opens_alike": 0 not in indexes,
        }
    orders = [[word.stem for word in name if word.stem not in SMALL_WORDS] for name in names]
    return features | {
        **{f"left_{sort}": differing.count(sort) for sort in SORTS},
        **{f"shared_{sort}": shared[0].count(sort) for sort in SORTS[len(MILD) :]},
        **{position: positions.count(position) for position in POSITIONS},
        "shared_telling": sum(sort not in (*MILD, "offer") for sort in shared[0]),
        "other_model": any(
            own[at] in OF_A_MODEL and name[at].after not in OPENING_BRACKETS
            for name, own, indexes in zip(names, sorts, left, strict=True)
            for at in indexes
        ),
        "both_offer": min(features["short_offers"], features["long_offers"]),
        "both_have_left": min(map(len, left)),
        "in_order": [s for s in orders[0] if s in orders[1]]
        == [s for s in orders[1] if s in orders[0]],
        "spelled_alike": fuzz.ratio(*map("".join, orders)),
        "same_subject": short.subject == long.subject,
        "concepts_meet": bool(concepts[0] & concepts[1]),
        "kinds_differ": len(kinds) > 1,
        "works": not kinds.isdisjoint(WORKS),
        "books": "book" in kinds,
        "short_letters": sum(len(word.text) for word in names[0]),
        "concepts_known": all(concepts),
        "inflected": len({word.text for word in names[0]} - {word.text for word in names[1]})
        - len(left[0]),
        "shared_rare": sum(sort in ("coined", "number", "suffix", "letters") for sort in shared[0]),
        "places": "place" in kinds,
        "no_kind": kinds == {""},
    }


def _sorts(
    name: Sequence[Word], concept: set[str], nouns: set[str], is_title: bool
) -> Iterator[str]:
    spans = place_spans([word.text for word in name])
    places = {
        at
        for span in spans
        for at in range(span.start, span.stop)
        if span.stop - span.start > 1 or not is_common(name[at].text)
    }
    for at, (text, root, part, *_) in enumerate(name):
        may_be_mild = part or not is_title
        tests = {
            "year": YEAR.fullmatch(text) and int(text) < LATEST_YEAR,
            "suffix": len(text) <= 2 and at and name[at - 1].text.isdigit(),
            "small": text in SMALL_WORDS,
            "variant": root in stems("variants") or text.endswith(("+", "#")),
            "generic": root in stems("generic") and (at or len(name) > 1),
            "listed": may_be_mild and root in nouns,
            "concept": may_be_mild and root in concept,
            "offer": root in stems("offers"),
            "number": text.isdigit(),
            "place": at in places,
            "letters": len(text) <= 2 and text.isascii(),
            "coined": not is_english(text),
            "proper": not is_common(text),
            "noun": parts_of_speech(text)[:1] in (["noun"], ["plural"]),
        }
        yield next((sort for sort, fits in tests.items() if fits), "word")


def _position(name: Sequence[Word], at: int, left: list[int]) -> str:
    """Where a word without a match stands, beside those that have one."""
    word, matched = name[at], [index for index in range(len(name)) if index not in left]
    if word.after and word.after not in ")]）":
        return OPENED_BY.get(word.after, "credited" if word.after[0].isalpha() else "subtitle")
    if not matched or at < matched[0]:
        return "leading"
    return "trailing" if at > matched[-1] else "inner"
