"""Detects a title's language. A page's `lang` only breaks ties, as templates often leave "en"."""

import re
from functools import lru_cache

from topkcrawl.extraction import languages
from topkcrawl.extraction.knowledge.english import parts_of_speech
from topkcrawl.extraction.title.lexicon import ANY, LANGUAGES, lexicon_for
from topkcrawl.text import lexicon_key

WORD = re.compile(r"[^\W\d]+")
# A script's commonest language, then the others for which a page's `lang` is believed.
SCRIPTS = (
    (re.compile("[\u3040-\u30fa気駅県図売歴楽観絶桜円]|\\d選(?![擇手舉])"), ("ja",)),
    (re.compile("[\u4e00-\u9fff]{2}"), ("zh", "ja")),
    (re.compile("[\uac00-\ud7af]{2}"), ("ko",)),
    (re.compile("[\u0400-\u04ff]{3}"), ("ru", "uk", "bg", "sr", "be", "kk", "mk")),
    (re.compile("[\u0370-\u03ff]{3}"), ("el",)),
    (re.compile("[\u0900-\u097f]{2}"), ("hi", "mr", "ne")),
    (re.compile("[\u0600-\u06ff]{3}"), ("ar", "fa", "ur")),
    (re.compile("[\u0590-\u05ff]{3}"), ("he",)),
    (re.compile("[\u0e00-\u0e7f]{3}"), ("th",)),
)
# The languages that their script does not tell. Each word of a title votes for some of them.
LATIN = tuple(code for code in LANGUAGES if all(code not in codes for _, codes in SCRIPTS))
SHARED_CLASSES = frozenset({"top", "list", "unit", "label"})
DISTINCT_LETTERS = frozenset(languages.by_language("language.distinct_letters"))
STATED_VOTE = 1.1
# By length: a short word belongs to many languages.
WORD_VOTES = (0.5, 0.9, 1.0, 1.4)
DICTIONARY_VOTE = 0.6
LETTER_VOTE = 0.7
ENDING_VOTE = 0.45
UNKNOWN_WORD_VOTE = 0.3
ENOUGH_VOTES = 0.6
FOREIGN_LETTER = re.compile("[åø\u0100-\u0151\u0154-\u024f\u1e00-\u1eff]")
FOREIGN_LETTER_VOTE = 1.2


def detect_language(text: str, stated: str | None = None) -> str | None:
    stated = stated[:2].lower() if stated else None
    words = WORD.findall(text.replace("İ", "i").lower())
    if not text.isascii():
        foreign = sum(len(word) for word in words if word[0] > "\u036f")
        for script, codes in SCRIPTS:
            if script.search(text) and 5 * foreign > sum(map(len, words)):
                return stated if stated in codes else codes[0]
    votes: dict[str | None, float] = dict.fromkeys([*LATIN, None], 0.0)
    for word in words:
        for language, vote in _votes(word):
            votes[language] += vote
    votes[stated if stated in LATIN else None] += STATED_VOTE if stated else 0
    # Names are unknown in every language, so unknown words win only where little else speaks.
    if stated in (None, *LATIN) and max(votes[code] for code in LATIN) >= ENOUGH_VOTES:
        known = lexicon_for(max(LATIN, key=votes.__getitem__)).letters
        letters = FOREIGN_LETTER.findall("".join(words))
        votes[None] = FOREIGN_LETTER_VOTE * sum(letter not in known for letter in letters)
    winner = max(votes, key=votes.__getitem__)
    return winner or (None if stated in LATIN else stated)


@lru_cache(maxsize=1 << 15)
def _votes(word: str) -> tuple[tuple[str | None, float], ...]:
    folded = lexicon_key(word)
    if not SHARED_CLASSES.isdisjoint(lexicon_for(ANY).classes.get(folded, ())):
        return ()
    is_english = len(word) > 3 and parts_of_speech(word)[:1] not in ([], ["name"])
    votes: list[tuple[str | None, float]] = []
    for code in LATIN:
        lexicon = lexicon_for(code)
        if folded in lexicon.own_words and not (is_english and _is_loan(folded, code)):
            votes.append((code, WORD_VOTES[min(len(word), len(WORD_VOTES)) - 1]))
        elif not lexicon.letters.isdisjoint(word):
            votes.append((code, LETTER_VOTE * (2 if code in DISTINCT_LETTERS else 1)))
        elif is_english and code == "en":
            votes.append((code, DICTIONARY_VOTE))
        elif not is_english and len(word) > 4 and lexicon.has_ending(word, "typical"):
            votes.append((code, ENDING_VOTE))
    return tuple(votes) or ((None, UNKNOWN_WORD_VOTE),)


def _is_loan(word: str, code: str) -> bool:
    """Whether the word is a noun that this language shares with English, such as "hotel"."""
    # German keeps its vote: its titles are short, and take such nouns into compounds ("HR-Trends").
    classes = lexicon_for(code).classes.get(word, ())
    return code not in ("en", "de") and not {"listed", "sited"}.isdisjoint(classes)
