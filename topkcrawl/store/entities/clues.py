"""Reads an item for the terms under which other names of the same thing may be found."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from topkcrawl.extraction import languages
from topkcrawl.extraction.knowledge.english import parts_of_speech
from topkcrawl.records import RankedList
from topkcrawl.store.entities.topics import Concept, read_concept, short_hash
from topkcrawl.store.entities.words import WORKS, stems
from topkcrawl.store.index.names import MAX_NAME_CHARS, Name, key_of, read_name
from topkcrawl.store.index.vocabulary import is_english, stem
from topkcrawl.store.links import Link, read_links

BRACKETS = re.compile(r"\(([^()]*)\)")
MAKER = re.compile(r"(.+?),? by (\S+(?: \S+)?)")
YEAR = re.compile(r"(?:18|19|20)\d\d")
ORDINAL = re.compile(r"\b(\d+) (?:(?:st|nd|rd|th) )?gen(?:eration)?\b|\bgen(?:eration)? (\d+)\b")
SMALL_WORDS = ("a", "an", "and", "of", "the", "for")
MIN_ABBREVIATION = 3
# The ways in which two names may meet, surest first.
SAME, CORE, LINK, SLIP = range(4)


class Term(NamedTuple):
    way: int
    text: str  # a hash
    is_guess: bool = False  # two guesses that meet prove nothing


class Clues(NamedTuple):
    """All that shows which thing an item is."""

    name: Name
    core: tuple[str, ...]  # the words, less those that say what sort of thing it is
    offer: str  # those words
    qualifier: str  # a venue's city or a work's creator, and what tells it from a namesake
    concept: Concept
    link: Link
    terms: frozenset[Term]


def read_items(record: RankedList, traits: Sequence[str] = ()) -> list[Clues]:
    """The clues of each item. `traits` are those that tell namesakes apart."""
    concept, found = read_concept(record), []
    creators = [column.name for column in record.schema if column.role == "creator"]
    for at, (item, link) in enumerate(zip(record.items, read_links(record), strict=True)):
        qualifier = concept.city if concept.kind == "venue" else ""
        if concept.kind in WORKS and creators and (cell := item.attributes.get(creators[0])):
            qualifier = " ".join(read_name(cell.text).words)
        if traits and traits[at] not in ("", qualifier):
            qualifier = f"{qualifier} {traits[at]}".strip()
        found.append(_clues(item.name, concept, link, qualifier))
    return found


def name_term(key: str) -> str:
    return short_hash("name", key)


def link_term(address: str) -> str:
    return short_hash("link", address)


def outline_term(subject: str, words: Sequence[str]) -> str:
    """A term that two names share if they differ by one slip inside a word, as some others do."""
    return short_hash("outline", subject, *(w if w.isdigit() else w[:2] + w[-1] for w in words))


def _clues(text: str, concept: Concept, link: Link, qualifier: str) -> Clues:
    name, former, short = _names(text[:MAX_NAME_CHARS], concept)
    core, offer = _core(name.words, concept)
    terms = {Term(SAME, name_term(each.key)) for each in (name, *former)}
    terms |= {Term(SAME, name_term(each.key), is_guess=True) for each in short}
    terms |= {Term(LINK, link_term(link.target))} if link.identifies(name.words) else set()
    terms.add(Term(SLIP, outline_term(concept.subject, name.words)))
    if core and concept.kind not in WORKS:  # every word of a title counts
        for each in (name, *former, *short):
            if words := _core(each.words, concept)[0]:
                terms.add(Term(CORE, short_hash(concept.subject, key_of(words))))
        if not concept.kind:
            terms |= set(_guesses(name, core, concept))
    return Clues(name, core, offer, qualifier, concept, link, frozenset(terms))


def _guesses(name: Name, core: tuple[str, ...], concept: Concept) -> Iterator[Term]:
    plain = [word for word in name.words[1:] if stem(word) not in stems("generic")]
    yield Term(SAME, name_term(key_of([name.words[0], *plain])), is_guess=True)
    if core == name.words:  # among website builders, "Wix" may be "Wix Website Builder"
        for start in range(len(concept.words)):
            *others, noun = concept.words[start:]
            for tail in ([*others, noun.removesuffix("s")], others):
                if tail and stem(tail[-1]) in stems("offers"):
                    yield Term(SAME, name_term(key_of([*core, *tail])), is_guess=True)
    if model := without_maker(name.words):
        yield Term(CORE, short_hash(concept.subject, key_of(_core(model, concept)[0])), True)


def without_maker(words: Sequence[str]) -> Sequence[str]:
    """The "AirPods" of "Apple AirPods". Empty where the rest is no model's name."""
    model = words[1:]
    is_coined = any(len(word) > 3 and word.isalpha() and not is_english(word) for word in model[:1])
    is_numbered = len(model) > 1 and model[0].isalpha() and any(map(str.isdigit, model))
    is_model = (is_coined or is_numbered) and parts_of_speech(words[0])[:1] != ["adj"]
    return model if is_model else ()


def _names(text: str, concept: Concept) -> tuple[Name, list[Name], list[Name]]:
    """The name, those that it is said to have had, and those that it may go by."""
    former, short = [], []
    if said := _also_called().search(text):
        former.append(read_name(said["bracketed"] or said["trailing"]))
        text = text[: said.start()] + text[said.end() :]
    for brackets in BRACKETS.finditer(text):
        inner = read_name(brackets[1])
        if _abbreviates(inner.key, read_name(text[: brackets.start()]).words):
            short.append(read_name(brackets[1] + text[brackets.end() :]))
            text = text.replace(brackets[0], "")
            break
    if not concept.kind and (made := MAKER.fullmatch(text)):
        short += [read_name(made[1]), read_name(f"{made[2]} {made[1]}")]
    name = read_name(text)
    if not name.words:
        return name, former, short
    if ORDINAL.search(name.remark) or name.remark in stems("variants"):
        name = Name((*name.words, *name.remark.split()), "", "")
    elif name.remark.isalpha() and not is_english(name.remark) and not concept.kind:
        short.append(read_name(name.remark))  # "Adobe Commerce (Magento)"
    words = tuple(ORDINAL.sub(r"\1\2", " ".join(name.words)).split())
    return Name(words, key_of(words), name.remark), former, short


def _abbreviates(letters: str, words: Sequence[str]) -> bool:
    """Whether the letters are the initials of the words, or of the last of them."""
    initials = "".join(word[0] for word in words if word not in SMALL_WORDS)
    return len(letters) >= MIN_ABBREVIATION and initials.endswith(letters)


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
