"""Candidates inside running text: inline numbers, "first... second...", items in one sentence."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache

from topkcrawl.extraction import languages
from topkcrawl.extraction.candidates.leads import PLAIN, SENTENCE_END, Candidate, Lead, emphasis_of
from topkcrawl.extraction.page import vocabulary
from topkcrawl.extraction.page.model import Line

MIN_PROSE_CHARS = 30
MAX_PROSE_CHARS = 5000
MAX_NAME_WORDS = 8
MAX_LINES_BETWEEN = 12
INLINE_NUMBER = re.compile(r"(?<!\S)(?:\((\d{1,2})\)|#?(\d{1,2})[.)])\s(?=\S)")
AND, ARE, IS = (languages.regex(f"lists.{key}") for key in ("and", "are", "is"))
ENUMERATION = re.compile(rf"(?::|\s[–—]|\b{ARE})\s(?=[^:,;]{{1,80}}[,;])")
LAST_ITEM = re.compile(rf"(?:^|\s){AND}\s")
COMMA = re.compile(r",\s(?![^()]*\))")
# "The second is ...", "In third place comes ...": what stands between ordinal and name.
LINKING = re.compile(rf"(?:\s?[\w’'-]+){{0,4}}?(?:\s{IS}\b|\s?[:,–—])\s?")


def prose_candidates(lines: list[Line], counts: Collection[int]) -> Iterator[Candidate]:
    prose = [
        line
        for line in lines
        if MIN_PROSE_CHARS <= len(line.text) <= MAX_PROSE_CHARS
        and not line.region
        and not line.block.heading
    ]
    for leads in _ordinal_sentences(prose):
        yield Candidate(leads, {"ordinals"})
    for line in prose:
        has_third = "3. " in line.text or "3) " in line.text
        if has_third and len(leads := _inline_numbers(line)) >= 3:
            yield Candidate(leads, {"inline"})
        if counts and line.text.count(",") + line.text.count(";") >= min(counts) - 2:
            yield from (Candidate(c, {"sentence"}) for c in _sentences(line) if len(c) in counts)
    for leads in _emphasised(prose) if counts else ():
        if len(leads) in counts:
            yield Candidate(leads, {"emphasised"})


def _lead(line: Line, text: str, number: int | None = None) -> Lead:
    text = text.strip(" ,;")
    sentence = SENTENCE_END.search(text)
    end = sentence.end() if sentence else len(text)
    return Lead(line, text[:end], text[end:].strip(), number=number, form=".", whole=text[:end])


def _inline_numbers(line: Line) -> list[Lead]:
    markers: list[re.Match[str]] = []
    for found in INLINE_NUMBER.finditer(line.text):
        if int(found[1] or found[2]) == len(markers) + 1:
            markers.append(found)
    ends = [*(found.start() for found in markers[1:]), len(line.text)]
    return [
        _lead(line, re.sub(rf"[,;]?\s{AND}\s$", "", line.text[found.end() : end]), number)
        for number, (found, end) in enumerate(zip(markers, ends, strict=False), 1)
    ]


def _ordinal_sentences(prose: list[Line]) -> Iterator[list[Lead]]:
    chain: list[Lead] = []
    ordinals, last = vocabulary.counting("ordinals"), vocabulary.pattern("last")
    for line in prose:
        starts = [0, *(found.end() for found in SENTENCE_END.finditer(line.text))]
        for start in starts:
            opening = line.text[start : start + 32].lower()
            is_counted = any(map(_holds_ordinal, opening.split(maxsplit=3)[:3]))
            found = ordinals.search(opening) if is_counted else None
            if found and len(opening[: found.start()].split()) <= 2:
                number = found.lastindex
            elif len(chain) > 1 and (
                found := last.match(opening, len(opening) - len(opening.lstrip()))
            ):
                number = len(chain) + 1
            else:
                continue
            near = bool(chain) and line.index - chain[-1].line.index <= MAX_LINES_BETWEEN
            if number == 1 and (len(chain) < 2 or not near):
                if len(chain) > 2:
                    yield chain
                chain = []
            elif number != len(chain) + 1 or not near:
                continue
            if chain and chain[-1].line is line:
                chain[-1].rest = chain[-1].rest.removesuffix(line.text[start:].strip()).strip()
            chain.append(_lead(line, _after_ordinal(line.text[start + found.end() :]), number))
    if len(chain) > 2:
        yield chain


@lru_cache(maxsize=16384)
def _holds_ordinal(word: str) -> bool:
    return vocabulary.counting("ordinals").search(word) is not None


def _after_ordinal(text: str) -> str:
    linking = LINKING.match(text) or vocabulary.pattern("place").match(text, 1)
    return text[linking.end() :] if linking else text


def _sentences(line: Line) -> Iterator[list[Lead]]:
    for opening in ENUMERATION.finditer(line.text):
        end = SENTENCE_END.search(line.text, opening.end())
        sentence = line.text[opening.end() : end.start() if end else None].rstrip(".")
        parts = sentence.split("; ") if "; " in sentence else COMMA.split(sentence)
        parts[-1:] = [part for part in LAST_ITEM.split(parts[-1], maxsplit=1) if part]
        if len(parts) > 2 and all(0 < len(part.split()) <= MAX_NAME_WORDS for part in parts):
            yield [Lead(line, part, "", whole=part) for part in parts]


def _emphasised(prose: list[Line]) -> Iterator[list[Lead]]:
    """Names that are bold, italic or linked in the middle of their paragraphs."""
    groups: dict[tuple[int, int, bool], dict[object, Lead]] = {}
    for line in prose:
        for text, node in line.pieces if len(line.pieces) > 1 else ():
            emphasis, name = emphasis_of(node, line.block), " ".join(text.split()).strip(" ,.:;")
            if emphasis != PLAIN and 0 < len(name.split()) <= MAX_NAME_WORDS:
                lead = Lead(line, name, line.text, emphasis, whole=name)
                groups.setdefault((line.block.path, emphasis, True), {}).setdefault(line, lead)
                groups.setdefault((line.block.path, emphasis, False), {}).setdefault(name, lead)
    yield from (list(group.values()) for group in groups.values())
