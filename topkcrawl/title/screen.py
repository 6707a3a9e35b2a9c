"""A first look, in microseconds: does a text hold any number or ranking word at all?"""

import re
from functools import cache

from topkcrawl.dates.years import RECENT
from topkcrawl.knowledge.english import parts_of_speech
from topkcrawl.title.lexicon import ANY, LANGUAGES, lexicon_for, lexicon_lines

WORD = re.compile(r"[a-zß-ÿ\u0100-\u04ff]+")
CUE_CLASSES = ("top", "best", "most", "list")
# A short number that is no part of a word, price, time or score; or a script not split into words.
SIGN = re.compile(
    r"(?<![\da-z$€£#.,:/])\d{1,3}(?:[.,]?\d{3})?(?![\da-z%]|[.,:/-]\d)"
    rf"(?<!\b{RECENT})"
    r"|[\u0590-\u1cff\u3040-\ud7af]"
)
SUPERLATIVE_ENDINGS = ("est", "sten", "ste", "йших", "йшие")


@cache
def _cue_words() -> frozenset[str]:
    cues = ["must", "essential"]
    for code in (*LANGUAGES, ANY):
        cues += lexicon_for(code).numbers
        cues += (word for name in CUE_CLASSES for word in lexicon_lines(code).get(name, ()))
    phrases = [words for cue in cues if (words := WORD.findall(cue))]
    single = {words[0] for words in phrases if len(words) == 1}
    return frozenset(single | {max(w, key=len) for w in phrases if single.isdisjoint(w)})


def has_cue(text: str) -> bool:
    text = text.lower().replace("ё", "е")
    words = WORD.findall(text)
    return (
        not _cue_words().isdisjoint(words)
        or SIGN.search(text) is not None
        or any(word.endswith(SUPERLATIVE_ENDINGS) and _may_be_superlative(word) for word in words)
    )


def _may_be_superlative(word: str) -> bool:
    return parts_of_speech(word)[:1] in ([], ["superlative"])
