"""Made-up titles from the languages' templates, for the kinds of title that a corpus lacks."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from topkcrawl.extraction import languages
from topkcrawl.extraction.title.lexicon import ANY, LANGUAGES, lexicon_for, lexicon_lines

SLOT = re.compile(r"\{(@?\w+)\}")
TITLES_PER_TEMPLATE = 16
COUNTS = (2, 3, 3, 4, 5, 5, 5, 6, 7, 7, 8, 9, 10, 10, 10, 11, 12, 15, 18, 20, 25, 40, 50, 100, 250)
SITES = ("", "", "", " | Larkfield", " - Novamedia", " – Blog", "", "", " | 47 Lanterns")
SPELLED_SHARE = 0.25


@dataclass(frozen=True)
class MadeUpTitle:
    text: str
    language: str
    kind: str  # list, ranking or none
    k: int | None


def made_up_titles(seed: int) -> Iterator[MadeUpTitle]:
    chance = random.Random(seed)
    for language in (*LANGUAGES, ANY):
        slots = _read_slots(language)
        for kind in ("list", "ranking", "none"):
            for template in slots[kind] * TITLES_PER_TEMPLATE:
                k = chance.choice(COUNTS) if chance.random() < 0.8 else chance.randint(3, 101)
                text = _fill(template, slots, language, k, chance).replace(" ,", ",")
                text = " ".join((text[0].upper() + text[1:] + chance.choice(SITES)).split())
                yield MadeUpTitle(text, language, kind, k if kind == "list" else None)


def _read_slots(language: str) -> dict[str, list[str]]:
    slots: dict[str, list[str]] = defaultdict(list)
    for line in languages.read_file(language, "title_templates.txt").splitlines():
        if not line.startswith("#"):
            name, _, choices = line.partition(":")
            slots[name] += map(str.strip, choices.split("|"))
    return slots


def _fill(
    template: str, slots: dict[str, list[str]], language: str, k: int, chance: random.Random
) -> str:
    def choose(slot: re.Match[str]) -> str:
        name = slot[1]
        if name == "year":
            return str(chance.randint(2005, 2030))
        if name in ("k", "n"):
            other = chance.choice([n for n in (*COUNTS, chance.randint(2, 400)) if n != k])
            if name == "n" and language == ANY:
                return str(other)
            return _written(k if name == "k" else other, language, chance)
        if name.startswith("@"):
            kind = name[1:].lower()
            word = chance.choice(
                lexicon_lines(language)[kind] + lexicon_lines(ANY)["label"] * (kind == "label")
            )
            return word.capitalize() if name[1].isupper() else word
        return _fill(chance.choice(slots[name]), slots, language, k, chance)

    return SLOT.sub(choose, template)


def _written(number: int, language: str, chance: random.Random) -> str:
    spellings = [word for word, n in lexicon_for(language).numbers.items() if n == number]
    is_spelled = spellings and chance.random() < SPELLED_SHARE
    return chance.choice(spellings) if is_spelled else str(number)
