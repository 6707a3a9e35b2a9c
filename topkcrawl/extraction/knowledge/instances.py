"""The known instances of one concept, and how much of a text they explain."""

from collections.abc import Iterable

from topkcrawl.text import phrase_words

# WordNet has "In" as a state and "He" as an element.
FUNCTION_WORDS = frozenset(
    phrase_words("a an and are as at be by do for he i in is it me my no of on or so the to you")
)


class Instances:
    def __init__(self, keys: Iterable[str] = ()) -> None:
        self._keys = frozenset(keys) - FUNCTION_WORDS
        self._longest_from: dict[str, int] = {}
        for key in self._keys:
            first, *rest = key.split(" ")
            if len(rest) >= self._longest_from.get(first, 0):
                self._longest_from[first] = len(rest) + 1

    def __len__(self) -> int:
        return len(self._keys)

    def longest_match(self, text: str) -> tuple[int, int]:
        """The number of words in the longest known instance in `text`, and in all of `text`."""
        words = phrase_words(text)
        return len(self._longest(words)), len(words)

    def longest(self, text: str) -> str:
        """The key of the longest known instance in `text`, or ""."""
        return " ".join(self._longest(phrase_words(text)))

    def opening(self, text: str) -> str:
        """The key of the longest known instance with which `text` begins, or ""."""
        return " ".join(self._longest(phrase_words(text), 1))

    def _longest(self, words: list[str], starts: int | None = None) -> list[str]:
        best: list[str] = []
        if self._longest_from.keys().isdisjoint(words):
            return best
        for start, word in enumerate(words[:starts]):
            if (longest := self._longest_from.get(word, 0)) > len(best):
                for length in range(min(longest, len(words) - start), len(best), -1):
                    if " ".join(words[start : start + length]) in self._keys:
                        best = words[start : start + length]
                        break
        return best
