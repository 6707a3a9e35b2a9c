"""Splits names at a dash or colon, where the whole list shows that it ends or precedes the name."""

import re
from collections import Counter

from topkcrawl.extraction.candidates.leads import Lead
from topkcrawl.extraction.content.names.name_position import (
    FIGURE,
    MAX_DETAIL_WORDS,
    MAX_FUNCTION_WORD_CHARS,
    MAX_NAME_WORDS,
    Halves,
    is_colon,
    is_linked,
    name_follows_separator,
)
from topkcrawl.extraction.content.names.parts import (
    DIVIDER,
    PATTERN_SHARE,
    QUOTED,
    UNSPACED,
    Name,
    is_award,
    most,
    tidy,
    word_count,
)
from topkcrawl.extraction.content.names.work_titles import IN_QUOTES
from topkcrawl.extraction.page.model import Page
from topkcrawl.items import Title

MIN_LABEL_SHARE = 0.6
MIN_SLOGAN_WORDS = 4
MAX_WORDS_BEFORE_COLON = 3
SEPARATOR = re.compile(
    r"""(?:\s?:\s|\s(?:[-–—|]+|[•·])\s|\s?(?:[–—]+(?!\d)|[：｜―]+)\s?|(?<=\w)-\s(?=[A-Z])
    |(?<=[\u3040-\ud7ff])[:|－])(?![^(（]*[)）])""",
    re.VERBOSE,
)
NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
AMOUNT = re.compile(r"0\s?[%％$€£₽円元折]|[%$€£₹¥]\s?0")  # in a label whose numbers are zeroed
SURE_AWARD = re.compile(r"\b(?:best|pick|choice|overall|runner.up|winner)\b", re.IGNORECASE)


def drop_shared_label(names: list[Name]) -> None:
    """Drops a label that opens most names: "Myth:", "Option #2:". "iPhone 13:" is a name."""
    splits = [SEPARATOR.split(name.text, maxsplit=1) for name in names]
    forms = [NUMBER.sub("0", split[0]) for split in splits]
    form, count = Counter(forms).most_common(1)[0]
    if count < max(2, MIN_LABEL_SHARE * len(names)):
        return
    labelled = [(n, s) for n, s, own in zip(names, splits, forms, strict=True) if own == form]
    numbers = {"".join(NUMBER.findall(split[0])) for _, split in labelled}
    counts = {"1", "2"} <= numbers <= set(map(str, range(1, len(names) + 1)))
    is_amount = bool(AMOUNT.search(form)) and len(numbers) > 1
    if len(numbers) == 1 or counts or is_amount:
        for name, split in labelled:
            name.text = split[-1]
            if is_amount and len(split) > 1:
                name.add("Detail", split[0])


def split_at_separator(
    names: list[Name],
    leads: list[Lead],
    page: Page,
    title: Title,
    *,
    unmarked: bool,
    is_advice: bool,
    is_work: bool,
) -> None:
    # Titles of works hold colons of their own, so dashes are tried first.
    marks = [SEPARATOR.findall(name.text) for name in names]
    dashed = most([not all(map(is_colon, own)) for own in marks], PATTERN_SHARE)
    halves = [_halves(name.text, dashed, is_work) for name in names]
    awards = [is_award(left) - is_award(right) if right else 0 for left, _, right in halves]
    shared = _is_shared(halves, is_advice, needs_evidence=is_work and not dashed)
    shared = shared or (not is_advice and most(awards))
    name_follows = (
        shared and not is_advice and name_follows_separator(halves, leads, page, title, unmarked)
    )
    are_awards = 2 * sum(map(bool, awards)) >= sum(bool(half.right) for half in halves)
    for name, lead, half, award in zip(names, leads, halves, awards, strict=True):
        left, _, right = half
        # "Top Gun" and "Great Expectations" only look like awards.
        if (is_work and not are_awards) or not shared:
            award *= bool(SURE_AWARD.search(left if award > 0 else right)) and not is_work
        is_own_slogan = not (is_work or unmarked) and _has_slogan(half, lead)
        if not right or not (shared or ((award or is_own_slogan) and not is_advice)):
            continue
        if not is_advice and (award > 0 or (name_follows and not award)):
            left, right = right, left
        name.text = tidy(left)
        if unmarked and any(word_count(part) > MAX_DETAIL_WORDS for part in DIVIDER.split(right)):
            name.rest = f"{right}{'' if right[-1] == '。' else '.'} {name.rest}".strip()
        else:
            is_prize = are_awards if shared else award
            name.add("Award" if is_prize else "Detail", tidy(right))


def _has_slogan(half: Halves, lead: Lead) -> bool:
    """Whether a slogan follows this one name: in lower case, or outside the name's link."""
    left, mark, right = half
    if word_count(right) < 2 or is_award(left):
        return False
    if is_linked(left, lead) and not is_linked(right, lead):
        return True
    longest = MAX_WORDS_BEFORE_COLON if is_colon(mark) else MAX_DETAIL_WORDS
    return right.split()[0].islower() and right[0].isalpha() and word_count(left) <= longest


def _is_shared(halves: list[Halves], is_advice: bool, *, needs_evidence: bool) -> bool:
    """Whether the list as a whole uses the separator to add something to its names."""
    # A subtitle reads like a title, but a figure or a phrase in lower case is an addition.
    split = [bool(right) and word_count(left) <= MAX_NAME_WORDS for left, _, right in halves]
    evidence = [
        bool(FIGURE.fullmatch(right) or FIGURE.fullmatch(left) or QUOTED.fullmatch(right))
        or bool(QUOTED.fullmatch(left))
        or sum(word.islower() and len(word) > MAX_FUNCTION_WORD_CHARS for word in right.split()) > 1
        or (bool(UNSPACED.search(right)) and word_count(right) > MAX_DETAIL_WORDS)
        for left, _, right in halves
        if right
    ]
    if is_advice or not most(split):
        return most(split, PATTERN_SHARE)
    slogans = most([word_count(half.right) >= MIN_SLOGAN_WORDS for half in halves if half.right])
    return most(evidence) or (not needs_evidence and (slogans or most(split, PATTERN_SHARE)))


def _halves(text: str, dashed: bool, is_work: bool) -> Halves:
    found = [m for m in SEPARATOR.finditer(text) if m.start() > 0]
    for quoted in IN_QUOTES.finditer(text) if found else ():
        found = [m for m in found if not quoted.start() < m.start() < quoted.end()]
    if dashed:
        dashes = [m for m in found if not is_colon(m[0])]
        # The dash of "Mission: Impossible - Fallout (2018) - ..." comes before the bracket.
        after_bracket = [m for m in dashes if text[m.start() - 1] in ")）"]
        found = after_bracket or dashes or ([] if is_work else found)
    elif is_work and len(found) > 1 and not is_award(text):
        found = found[-1:]
    if not found:
        return Halves(text, "", "")
    return Halves(text[: found[0].start()], found[0][0], text[found[0].end() :])
