"""The words of titles by class, from each language's title_words.txt."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from itertools import chain

from topkcrawl.extraction import languages
from topkcrawl.text import lexicon_key

FILE_NAME = "title_words.txt"
ANY = languages.ANY
LANGUAGES = tuple(code for code in languages.having(FILE_NAME) if code != ANY)
NUMBER_LINES = ("units", "teens", "tens", "compounds", "number")
SETTING_LINES = ("head", "letters", "numberless")
AFFIX_LINES = ("_endings", "_starts")


@dataclass(frozen=True, eq=False)
class Lexicon:
    code: str
    classes: dict[str, tuple[str, ...]]
    numbers: dict[str, int]
    phrase_starts: frozenset[str]
    # Where a noun phrase has its head: last, first, capital, inflected, run or final.
    head: str
    letters: frozenset[str]
    endings: dict[str, tuple[str, ...]]
    starts: dict[str, tuple[str, ...]]
    # Whether a noun may mean several things without showing it.
    numberless: bool
    # The words that are this language's own, not those of any language.
    own_words: frozenset[str]

    def has_ending(self, word: str, kind: str) -> bool:
        return word.endswith(self.endings.get(kind, ()))


@cache
def lexicon_lines(code: str) -> dict[str, list[str]]:
    lines: dict[str, list[str]] = defaultdict(list)
    for line in languages.read_file(code, FILE_NAME).splitlines():
        if line and not line.startswith("#"):
            name, _, words = line.partition(":")
            lines[name] += [word.replace("_", " ") for word in words.split()]
    return dict(lines)


@cache
def lexicon_for(language: str | None) -> Lexicon:
    """The language's lexicon, with the words of `any`. A language without one gets only those."""
    code = language if language in LANGUAGES else ANY
    own = lexicon_lines(code)
    classes: dict[str, tuple[str, ...]] = {}
    for name, words in [*own.items(), *(lexicon_lines(ANY).items() if code != ANY else ())]:
        if name not in (*SETTING_LINES, *NUMBER_LINES) and not name.endswith(AFFIX_LINES):
            for word in map(lexicon_key, words):
                classes[word] = (*classes.get(word, ()), name)
    numbers = number_words(own)
    return Lexicon(
        code=code,
        classes=classes,
        numbers=numbers,
        phrase_starts=frozenset(key.split()[0] for key in [*classes, *numbers] if " " in key),
        head=own.get("head", ["first"])[0],
        letters=frozenset(own.get("letters", ())),
        endings=_affixes(own, "_endings"),
        starts=_affixes(own, "_starts"),
        numberless="numberless" in own,
        own_words=frozenset(map(lexicon_key, chain(numbers, *own.values()))) & {*classes, *numbers},
    )


def _affixes(lines: dict[str, list[str]], suffix: str) -> dict[str, tuple[str, ...]]:
    return {
        name.removesuffix(suffix): tuple(map(lexicon_key, words))
        for name, words in lines.items()
        if name.endswith(suffix)
    }


def number_words(lines: dict[str, list[str]]) -> dict[str, int]:
    units = list(enumerate(lines.get("units", []), 1))
    numbers = {word: value for value, word in [*units, *enumerate(lines.get("teens", []), 10)]}
    for tens, tens_word in enumerate(lines.get("tens", []), 2):
        numbers[tens_word] = tens * 10
        for pattern in lines.get("compounds", []):
            for unit, unit_word in units:
                numbers[pattern.format(tens=tens_word, unit=unit_word)] = tens * 10 + unit
    for entry in lines.get("number", []):
        word, _, value = entry.partition("=")
        numbers[word] = int(value)
    return {lexicon_key(word): value for word, value in numbers.items() if value > 1}
