"""The one spelling under which a phrase is stored and looked up."""

import re
import unicodedata
from functools import lru_cache

WORD = re.compile(r"[\w\u0900-\u0963]+")  # Hindi's vowel signs are no \w
ACCENTS = re.compile("[\u0300-\u036f]")
# Not a lemma: it only has to bring "city" and "cities", or "movie" and "movies", together.
ENDING = re.compile(r"(?<=\w\w)(?:ies|ie|y)$|(?<=\w\w[sxzho])es?$|(?<=\w[^\Ws])s$")


@lru_cache(maxsize=1 << 16)
def _numberless(word: str) -> str:
    if word[-1] not in "esy":
        return word
    return ENDING.sub(lambda ending: "y" if ending[0][0] in "iy" else "", word)


def phrase_words(text: str, singular: bool = True) -> list[str]:
    """The words of a text, without case, accents or (if `singular`) plural endings."""
    if not text.isascii():
        text = ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    words: list[str] = WORD.findall(text.casefold())
    return list(map(_numberless, words)) if singular else words


def phrase_key(text: str, singular: bool = True) -> str:
    return " ".join(phrase_words(text, singular))
