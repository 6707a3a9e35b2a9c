"""Splits names at a dash or colon, where the list shows that it parts a name from the rest."""

import re
from collections import Counter

from topkcrawl.candidates.leads import Lead
from topkcrawl.content.patterns import DIVIDER, PATTERN_SHARE, QUOTED, Name, is_award, most, tidy
from topkcrawl.page.model import Page

MAX_NAME_WORDS = 9
MAX_DETAIL_WORDS = 5
MIN_LABEL_SHARE = 0.6
MIN_SLOGAN_WORDS = 4
MAX_FUNCTION_WORD_CHARS = 3  # "of" and "the" are in lower case in titles too
SEARCHED_LINES = 11
MIN_PROSE_CHARS = 81
SEPARATOR = re.compile(r"(?:\s?:\s|\s[-–—|]+\s|\s?[–—](?!\d)\s?|：|(?<=\w)-\s(?=[A-Z]))(?![^(]*\))")
FIGURE = re.compile(r"\W{0,2}\d[\d.,/ ]*\W?(?: ?[^\WA-Z\d]+){0,2}")
SURE_AWARD = re.compile(r"\b(?:best|pick|choice|overall|runner.up|winner)\b", re.IGNORECASE)


def drop_shared_label(names: list[Name]) -> None:
    splits = [SEPARATOR.split(name.text, maxsplit=1) for name in names]
    label, count = Counter(split[0] for split in splits).most_common(1)[0]
    if count >= max(2, MIN_LABEL_SHARE * len(names)):
        for name, split in zip(names, splits, strict=True):
            if split[0] == label:
                name.text = split[-1]


def split_at_separator(
    names: list[Name],
    leads: list[Lead],
    page: Page,
    *,
    unmarked: bool,
    is_advice: bool,
    is_work: bool,
) -> None:
    # Titles of works hold colons of their own, so dashes are tried first.
    dashed = most(
        [any(":" not in m for m in SEPARATOR.findall(n.text)) for n in names], PATTERN_SHARE
    )
    halves = [_halves(name.text, dashed, is_work) for name in names]
    awards = [is_award(left) - is_award(right) if right else 0 for left, right in halves]
    shared = _is_shared(halves, is_advice, needs_evidence=is_work and not dashed)
    shared = shared or (not is_advice and most(list(map(bool, awards))))
    name_is_right = shared and not is_advice and _is_name_right(halves, leads, page, unmarked)
    are_awards = 2 * sum(map(bool, awards)) >= sum(bool(right) for _, right in halves)
    for name, (left, right), award in zip(names, halves, awards, strict=True):
        # "Top Gun" and "Great Expectations" only look like awards.
        if (is_work and not are_awards) or not shared:
            award *= bool(SURE_AWARD.search(left if award > 0 else right)) and not is_work
        if not right or not (shared or (award and not is_advice)):
            continue
        if not is_advice and (award > 0 or (name_is_right and not award)):
            left, right = right, left
        name.text = tidy(left)
        if unmarked and any(piece.count(" ") >= MAX_DETAIL_WORDS for piece in DIVIDER.split(right)):
            name.rest = f"{right}. {name.rest}".strip()
        else:
            name.add("Award" if are_awards or not shared else "Detail", tidy(right))


def _is_shared(halves: list[tuple[str, str]], is_advice: bool, *, needs_evidence: bool) -> bool:
    """A subtitle reads like a title. A figure, or a phrase in lower case, is something else."""
    split = [bool(right) and len(left.split()) <= MAX_NAME_WORDS for left, right in halves]
    evidence = [
        bool(FIGURE.fullmatch(right) or FIGURE.fullmatch(left) or QUOTED.fullmatch(right))
        or sum(word.islower() and len(word) > MAX_FUNCTION_WORD_CHARS for word in right.split()) > 1
        for left, right in halves
        if right
    ]
    if is_advice or not most(split):
        return most(split, PATTERN_SHARE)
    slogans = most([right.count(" ") + 1 >= MIN_SLOGAN_WORDS for _, right in halves if right])
    return most(evidence) or (not needs_evidence and (slogans or most(split, PATTERN_SHARE)))


def _is_name_right(
    halves: list[tuple[str, str]], leads: list[Lead], page: Page, unmarked: bool
) -> bool:
    split = [(*half, lead) for half, lead in zip(halves, leads, strict=True) if half[1]]
    # 1994: Pulp Fiction, or Queen - "Innuendo".
    if most([bool(FIGURE.fullmatch(left) or QUOTED.fullmatch(right)) for left, right, _ in split]):
        return not most([right.count(" ") > MAX_DETAIL_WORDS for _, right, _ in split])
    if unmarked:
        return False
    votes = sum(
        2 * (is_award(left) - is_award(right))
        + (_recurs(right, lead, page) and not FIGURE.fullmatch(right))
        - _recurs(left, lead, page)
        for left, right, lead in split
    )
    return votes > len(split) / 2


def _halves(text: str, dashed: bool, is_work: bool) -> tuple[str, str]:
    found = [m for m in SEPARATOR.finditer(text) if m.start() > 0]
    if quoted := QUOTED.match(text) if text[:1] in '"“«„' else None:
        found = [m for m in found if m.start() >= quoted.end()]
    if dashed:
        dashes = [m for m in found if ":" not in m[0]]
        # The dash of "Mission: Impossible - Fallout (2018) - ..." comes before the bracket.
        after_bracket = [m for m in dashes if text[m.start() - 1] == ")"]
        found = after_bracket or dashes or ([] if is_work else found)
    elif is_work and len(found) > 1 and not is_award(text):
        found = found[-1:]
    return (text[: found[0].start()], text[found[0].end() :]) if found else (text, "")


def _recurs(text: str, lead: Lead, page: Page) -> bool:
    """An item's own text repeats its name, in the same case, and seldom its slogan."""
    opening = " ".join(text.split()[:2])
    below = page.lines[lead.line.index + 1 : lead.line.index + 1 + SEARCHED_LINES]
    return any(opening in line.text for line in below if len(line.text) >= MIN_PROSE_CHARS)
