"""Looks up the instances of a concept, in the shipped table and in a user's own pairs."""

from functools import lru_cache
from pathlib import Path

from topkcrawl.extraction.knowledge.instances import Instances
from topkcrawl.extraction.knowledge.pairs import read_pairs
from topkcrawl.extraction.knowledge.table import shipped_table
from topkcrawl.extraction.patterns import lazy_pattern
from topkcrawl.text import KATAKANA, SYLLABLES, THAI, phrase_key, phrase_words

CACHED_CONCEPTS = 128
UNSPACED = lazy_pattern(f"[{SYLLABLES}{KATAKANA}{THAI}\u1100-\u11ff]")
# "Dog breeds" and "pasta types" are kinds of dog and pasta.
KIND_WORDS = frozenset(phrase_words("breed kind species type variety"))
# WordNet files the instances of these everyday words under another.
FILED_UNDER = {"mountain": "mountain peak", "skyscraper": "building", "nation": "country"}


class Knowledge:
    def __init__(self, pairs: dict[str, set[str]] | None = None) -> None:
        self._pairs = pairs or {}
        self._cached = lru_cache(CACHED_CONCEPTS)(self._gather)

    @staticmethod
    @lru_cache(maxsize=8)
    def load(extra: Path | None = None) -> "Knowledge":
        """The shipped table, with the pairs of the CSV file `extra`; ValueError if that is bad."""
        return Knowledge(read_pairs(Path(extra)) if extra else None)

    def instances(self, concept: str) -> Instances:
        """Instances of the whole phrase and of each shorter ending, down to the head noun."""
        parts = [phrase_words(part) for part in concept.replace("&", " and ").split(" and ")]
        parts += [words[:-1] for words in parts if words and words[-1] in KIND_WORDS]
        parts.append(phrase_words(concept))
        names = {" ".join(words[start:]) for words in parts for start in range(len(words))}
        for word, other in FILED_UNDER.items():
            if names.issuperset(phrase_words(word)):
                names.add(" ".join(phrase_words(other)))
        table = shipped_table("is_a")
        # Keyed by the known names alone, so "small cities" and "cheap cities" share one set.
        return self._cached(frozenset(n for n in names if n in self._pairs or table.row(n)))

    def own_instances(self, title: str) -> Instances:
        """The user's instances of each concept that a title names, however that title is read."""
        text = f" {phrase_key(title)} "
        concepts = [c for c in self._pairs if (c if UNSPACED.search(c) else f" {c} ") in text]
        return Instances(name for concept in concepts for name in self._pairs[concept])

    def _gather(self, names: frozenset[str]) -> Instances:
        table = shipped_table("is_a")
        found = {instance for name in names for instance in self._pairs.get(name, ())}
        waiting, opened = list(names), set()
        while waiting:
            for entry in table.row(waiting.pop()):
                if not entry.startswith("@"):
                    found.add(entry)
                elif entry not in opened:
                    opened.add(entry)
                    waiting.append(entry)
        return Instances(found - names)
