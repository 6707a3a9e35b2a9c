"""Reads an item for the terms under which other names of the same thing may be found."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from topkcrawl.extraction import languages
from topkcrawl.records import RankedList
from topkcrawl.store.entities.alignment import OPENING_BRACKETS, initials, read_words
from topkcrawl.store.entities.topics import Concept, read_concept, short_hash
from topkcrawl.store.entities.words import SMALL_WORDS, WORKS, YEAR, stems
from topkcrawl.store.index.names import MAX_NAME_CHARS, Name, key_of, read_name
from topkcrawl.store.index.vocabulary import stem, title_words
from topkcrawl.store.links import Link, read_links

BRACKETS = re.compile(r"\(([^()]*)\)")
ORDINAL = re.compile(r"\b(\d+) (?:(?:st|nd|rd|th) )?gen(?:eration)?\b|\bgen(?:eration)? (\d+)\b")
MIN_ABBREVIATION = 3
MIN_USUAL_COUNT, MIN_USUAL_SHARE = 3, 0.2
MAX_GUESSED_WORDS = 8  # a longer name is a sentence, whose parts name nothing


class Term(NamedTuple):
    text: str  # a hash
    is_guess: bool = False  # a part of a name: two guesses that meet are not compared
    is_link: bool = False


class Clues(NamedTuple):
    """All that shows which thing an item is."""

    text: str
    name: Name
    core: tuple[str, ...]  # the words, less those that say what sort of thing it is
    offer: str  # those words
    qualifier: str  # a venue's city or a work's creator, and what tells it from a namesake
    concept: Concept
    usual: tuple[str, ...]  # its words that the title has, or many of the list's names
    link: Link
    terms: frozenset[Term]


def read_items(record: RankedList, traits: Sequence[str] = ()) -> list[Clues]:
    """The clues of each item. `traits` are those that tell namesakes apart."""
    concept, found = read_concept(record), []
    usual = _usual_words(record)
    creators = [column.name for column in record.schema if column.role == "creator"]
    for at, (item, link) in enumerate(zip(record.items, read_links(record), strict=True)):
        qualifier = concept.city if concept.kind == "venue" else ""
        if concept.kind in WORKS and creators and (cell := item.attributes.get(creators[0])):
            qualifier = " ".join(read_name(cell.text).words)
        if traits and traits[at] not in ("", qualifier):
            qualifier = f"{qualifier} {traits[at]}".strip()
        found.append(_clues(item.name, concept, usual, link, qualifier))
    return found


def name_term(key: str) -> str:
    return short_hash("name", key)


def link_term(address: str) -> str:
    return short_hash("link", address)


def _usual_words(record: RankedList) -> set[str]:
    """The stems that say what sort of thing the items are, as "Group" does among insurers."""
    endings = (read_name(item.name).words[1:] for item in record.items)
    counts = Counter(root for words in endings for root in set(map(stem, words)))
    least = max(MIN_USUAL_COUNT, MIN_USUAL_SHARE * len(record.items))
    titled = map(stem, title_words(record.title[:MAX_NAME_CHARS]))
    return {*titled, *(root for root, count in counts.items() if count >= least)}


def _clues(text: str, concept: Concept, usual: set[str], link: Link, qualifier: str) -> Clues:
    text = text[:MAX_NAME_CHARS]
    name, former, short = read_names(text)
    core, offer = _core(name.words, concept)
    terms = {Term(name_term(each.key)) for each in (name, *former)}
    terms |= {Term(name_term(each.key), is_guess=True) for each in short}
    terms |= {Term(link_term(link.target), is_link=True)} if link.identifies(name.words) else set()
    whole = set(_whole_keys(text, core))
    terms |= {Term(short_hash("words", key)) for key in whole}
    terms |= {
        Term(short_hash("words", key), True) for key in set(_part_keys(text, core)) - whole - {""}
    }
    own = tuple(w for w in _telling(name.words)[1:] if stem(w) in usual and w.isalpha())
    return Clues(text, name, core, offer, qualifier, concept, own, link, frozenset(terms))


def _whole_keys(text: str, core: Sequence[str]) -> Iterator[str]:
    """The name's words, with and without those for its sort, and its outline."""
    if words := _telling([word.text for word in read_words(text)]):
        yield from (_bag(words), _bag(_telling(core) or words), _bag(["".join(words)]))
        # "UC San Diego" and "University of California, San Diego" have one outline.
        yield f"{words[0][0]}-{words[-1][:4]}-{_bag([w for w in words if w.isdigit()])}"


def _part_keys(text: str, core: Sequence[str]) -> Iterator[str]:
    """What a shorter name for the same thing may be: a part, an end, all but a word, initials."""
    named = read_words(text)
    parts = [[w.text for w in named if w.part == part] for part in {w.part for w in named}]
    for words in (*parts, [word.text for word in named if word.after not in OPENING_BRACKETS]):
        yield from (_bag(_telling(words)), stem(initials(words)) if words[1:] else "")
    for words in (_telling([word.text for word in named if not word.part]), _telling(core)):
        for at in range(len(words) if len(words) <= MAX_GUESSED_WORDS else 0):
            yield from map(_bag, (words[: at + 1], words[at:], words[:at] + words[at + 1 :]))


def _telling(words: Sequence[str]) -> list[str]:
    plain = (word for word in words if word not in SMALL_WORDS and not YEAR.fullmatch(word))
    return [word for word in plain if stem(word) not in stems("generic")] or list(words)


def _bag(words: Sequence[str]) -> str:
    return " ".join(sorted(map(stem, words)))


def without_former_name(text: str) -> str:
    return _also_called().sub("", text, count=1)


@lru_cache(maxsize=1 << 14)
def read_names(text: str) -> tuple[Name, list[Name], list[Name]]:
    """The name, those that it is said to have had, and its abbreviations."""
    former, short = [], []
    if said := _also_called().search(text):
        former.append(read_name(said["bracketed"] or said["trailing"]))
        text = without_former_name(text)
    for brackets in BRACKETS.finditer(text):
        inner = read_name(brackets[1])
        if _abbreviates(inner.key, read_name(text[: brackets.start()]).words):
            short.append(read_name(brackets[1] + text[brackets.end() :]))
            text = text.replace(brackets[0], "")
            break
    name = read_name(text)
    if not name.words:
        return name, former, short
    if ORDINAL.search(name.remark) or name.remark in stems("variants"):
        name = Name((*name.words, *name.remark.split()), "", "")
    words = tuple(ORDINAL.sub(r"\1\2", " ".join(name.words)).split())
    return Name(words, key_of(words), name.remark), former, short


def _abbreviates(letters: str, words: Sequence[str]) -> bool:
    """Whether the letters are the initials of the words, or of the last of them."""
    return len(letters) >= MIN_ABBREVIATION and initials(words).endswith(letters)


def _core(words: Sequence[str], concept: Concept) -> tuple[tuple[str, ...], str]:
    """Splits a name's words into the `core` and the `offer` of its Clues."""
    sort = {stem(word) for word in concept.words} - stems("variants")
    core, offer = list(words[:1]), set()
    for word in words[1:]:
        if stem(word) in stems("generic"):
            continue
        if meant := _concept_word(word, sort):
            offer.add(meant)
        else:
            core.append(word)
    while len(core) > 1 and not concept.kind:
        if stem(core[-1]) in stems("offers"):
            offer.add(stem(core[-1]))
        elif not (offer and core[-1] in SMALL_WORDS and stem(words[-1]) != core[-1]):
            break
        core.pop()
    return tuple(core), " ".join(sorted(offer - stems("containers")))


def _concept_word(word: str, sort: set[str]) -> str | None:
    """The concept's word that this is, or shortens: "Ins" for insurance, "Rent" for rental."""
    if stem(word) in sort:
        return stem(word)
    longer = (each for each in sorted(sort) if each.startswith(word))
    is_short = len(word) >= MIN_ABBREVIATION and word not in stems("variants")
    return next(longer, None) if is_short else None


@cache
def _also_called() -> re.Pattern[str]:
    phrases = [re.escape(phrase) for phrase in languages.words("entities.also_called")]
    long = "|".join(phrase for phrase in phrases if len(phrase) > len("now"))
    return re.compile(
        rf"(?<=\S)\s*[(\[（](?:{'|'.join(phrases)})(?:[\s:：-]+|(?<=旧))"
        r"(?P<bracketed>[^()\[\]（）]+)[)\]）]"
        rf"|(?:,| [-–—]) (?:{long}) (?P<trailing>.+)",
        re.IGNORECASE,
    )
