"""A quick check, before any model, for a number or a ranking word in a text."""

import re
from functools import cache
from itertools import pairwise

from topkcrawl.extraction.dates.years import RECENT
from topkcrawl.extraction.knowledge.english import parts_of_speech
from topkcrawl.extraction.title.lexicon import ANY, LANGUAGES, lexicon_lines, number_words
from topkcrawl.text import lexicon_key

WORD = re.compile(r"[a-zß-ÿ\u0100-\u04ff\u1e00-\u1eff]+")
CUE_CLASSES = ("top", "best", "most", "list", "chart", "trailing_most")
# A short number that is no part of a word, price, time or score; or a script not split into words.
SIGN = re.compile(
    r"(?<![\da-z$€£#.,:/])\d{1,3}(?:[.,]?\d{3})?(?![\da-z%]|[.,:/-]\d)"
    rf"(?<!\b{RECENT})"
    r"|[\u0590-\u1cff\u3040-\ud7af]"
)
# Turkish for "most" and "ten".
COMMON_ELSEWHERE = frozenset({"en", "on"})
TURKISH_LETTERS = frozenset("ğşü'")


@cache
def _cue_words() -> frozenset[str]:
    cues = ["must", "essential"]
    for code in (*LANGUAGES, ANY):
        cues += number_words(lexicon_lines(code))
        cues += (word for name in CUE_CLASSES for word in lexicon_lines(code).get(name, ()))
    phrases = [words for cue in cues if (words := WORD.findall(lexicon_key(cue)))]
    single = {words[0] for words in phrases if len(words) == 1} - COMMON_ELSEWHERE
    pairs = {" ".join(words[:2]) for words in phrases if words[1:] and single.isdisjoint(words)}
    return frozenset(single | pairs)


@cache
def _affixes(name: str) -> tuple[str, ...]:
    return tuple(affix for code in LANGUAGES for affix in lexicon_lines(code).get(name, ()))


def has_cue(text: str) -> bool:
    text = lexicon_key(text)
    words, starts, endings = WORD.findall(text), _affixes("cue_starts"), _affixes("cue_endings")
    return (
        not _cue_words().isdisjoint(words)
        or SIGN.search(text) is not None
        or not _cue_words().isdisjoint(map(" ".join, pairwise(words)))
        or ("en" in words and not TURKISH_LETTERS.isdisjoint(text))
        or any(word.startswith(starts) and not parts_of_speech(word) for word in words)
        or any(word.endswith(endings) and _may_be_superlative(word) for word in words)
    )


def _may_be_superlative(word: str) -> bool:
    return parts_of_speech(word)[:1] in ([], ["superlative"])
