"""The known instances of one concept, and how much of a text they explain."""

from collections.abc import Iterable

from topkcrawl.knowledge.phrases import phrase_words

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
        """(words in the longest known instance in `text`, words in `text`)."""
        words, best = phrase_words(text), 0
        if self._longest_from.keys().isdisjoint(words):
            return 0, len(words)
        for start, word in enumerate(words):
            if (longest := self._longest_from.get(word, 0)) > best:
                for length in range(min(longest, len(words) - start), best, -1):
                    if " ".join(words[start : start + length]) in self._keys:
                        best = length
                        break
        return best, len(words)
