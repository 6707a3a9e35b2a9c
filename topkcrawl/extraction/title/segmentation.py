"""Cuts Chinese, Japanese and Korean text into words, without a dictionary.

A title needs only its cues told from the rest, so text is cut at the lexicon's words and after a
leading place name. What lies between stays whole.
"""

import re
from collections.abc import Iterator
from functools import cache

from topkcrawl.extraction.knowledge import place_kind
from topkcrawl.extraction.title.lexicon import Lexicon

UNSPACED = "\u3005\u3040-\u30fa\u30fc-\u30ff\u4e00-\u9fff\uac00-\ud7af"
HIRAGANA = "\u3040-\u309f"
HAN_NUMERALS = "一二三四五六七八九十百"
MAX_PLACE_CHARS = 8
PLACE_SUFFIXES = "市省県府都县縣"
Span = tuple[int, int]


def cut_words(text: str, start: int, stop: int, lexicon: Lexicon) -> Iterator[Span]:
    """The words of a run of unspaced letters."""
    position = start
    for word in _known_words(lexicon).finditer(text, start, stop):
        yield from _cut_place(text, position, word.start(), lexicon)
        yield word.span()
        position = word.end()
    yield from _cut_place(text, position, stop, lexicon)


def _cut_place(text: str, start: int, stop: int, lexicon: Lexicon) -> Iterator[Span]:
    if lexicon.code in ("zh", "ja"):
        for end in range(min(stop, start + MAX_PLACE_CHARS), start + 1, -1):
            # Katakana spells foreign words too: "タイヤ" does not start with Thailand.
            splits_katakana = end < stop and all("ァ" <= c <= "ー" for c in text[end - 1 : end + 1])
            if not splits_katakana and place_kind(text[start:end]):
                end += end < stop and text[end] in PLACE_SUFFIXES and text[end + 1 : stop] != "场"
                yield start, end
                start = end
                break
    if start < stop:
        yield start, stop


def _any_of(words: list[str]) -> str:
    return f"(?:{'|'.join(sorted(words, key=len, reverse=True)) or '(?!)'})"


@cache
def _known_words(lexicon: Lexicon) -> re.Pattern[str]:
    known = [w for w in lexicon.classes if re.fullmatch(f"[{UNSPACED}]+", w)]

    def having(*classes: str) -> list[str]:
        return [word for word in known if not set(classes).isdisjoint(lexicon.classes[word])]

    counters = _any_of(having("counter", "trailing_counter"))
    measures = having("counter", "trailing_counter", "unit", "dated")
    after_digit = rf"(?<=\d){_any_of(measures)}"
    particles = _any_of(having("particles"))
    if lexicon.code == "ko":
        cues = _any_of([w for w in having("top", "best", "chart", "period") if len(w) > 1])
        return re.compile(
            rf"(?<![{UNSPACED}]){_any_of(known)}$ | {after_digit} | {cues}"
            rf"| (?<=[{UNSPACED}]{{2}}){particles}$",
            re.VERBOSE,
        )
    # A numeral is a word only before a counter or after "top": "十大", but not "四川" or "十分".
    numeral = f"[{HAN_NUMERALS}]{{1,3}}"
    bound = {*measures} - {*having("period", "listed")}
    words = _any_of([word for word in known if len(word) > 1 and word not in bound])
    # These stand before a number, in numerals or in the digits that end the run.
    openers = _any_of(having("top", "label", "approx", "determiner"))
    pattern = rf"""(?<=前){numeral} | (?!一(?![百十])){numeral}(?={counters}) | {after_digit}
        | (?<=[{HAN_NUMERALS}])(?<!一)(?:{counters}|名) | {words} | {particles}
        | (?<![目之以提空]){openers}(?={numeral}|$)"""
    if lexicon.code == "zh":  # any other superlative: "最幸福的"
        pattern = f"最(?![新近后後终終])[^的]{{1,4}}(?=的) | {pattern}"
    if lexicon.code == "ja":
        # A particle that leads on to a word in hiragana, then any other run of hiragana.
        pattern += f"| (?<![{HIRAGANA}])[のを] | (?:(?!{words})[^\\Wの](?<=[{HIRAGANA}]))+ | の"
    return re.compile(pattern, re.VERBOSE)
