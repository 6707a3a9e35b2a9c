"""Splits names at a dash, colon or comma, where the whole list shows that it bounds the name."""

import re
from collections import Counter

from topkcrawl.extraction.candidates.leads import Lead
from topkcrawl.extraction.content.names import name_position, parts
from topkcrawl.extraction.content.names.context import Context
from topkcrawl.extraction.content.names.name_position import Halves, is_colon, is_linked
from topkcrawl.extraction.content.names.parts import Name, is_award, most, tidy, word_count
from topkcrawl.extraction.content.names.work_titles import IN_QUOTES, are_people
from topkcrawl.extraction.knowledge import place_kind

MIN_LABEL_SHARE = 0.6
MIN_SLOGAN_WORDS = 4
MIN_SHOP_TITLE_WORDS = 14
MAX_WORDS_BEFORE_COLON = 3
SEPARATOR = re.compile(
    r"""(?:\s?:\s|\s(?:[-–—|]+|[•·])\s|\s?(?:[–—]+(?!\d)|[：｜―]+)\s?|(?<=\w)(?:-\s|\s-)(?=[A-Z])
    |(?<=[\u3040-\ud7ff])[:|－])(?![^(（]*[)）])""",
    re.VERBOSE,
)
# Names hold these marks too, so they separate only where nearly every name has the same one.
WEAK_SEPARATOR = re.compile(r"(?: [@/] |,(?!\d) ?)(?![^(]*\))|(?<=[a-z])-(?=[A-Z]\S* \w)")
SELF_TITLED = re.compile(r"s/t|self.titled", re.IGNORECASE)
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


def split_at_separator(names: list[Name], context: Context) -> None:
    """Splits at a dash or colon, and keeps the side that is the name."""
    if not any(SEPARATOR.search(name.text) for name in names):
        return
    _split_off_opening_award(names)
    marks = [SEPARATOR.findall(name.text) for name in names]
    if not most(marks, parts.PATTERN_SHARE):  # a credit that most have is the likelier bound
        parts.split_off_author(names, context.title.language, context.is_work)
    # Titles of works hold colons of their own, so dashes are tried first.
    dashed = most([not all(map(is_colon, own)) for own in marks], parts.PATTERN_SHARE)
    halves = [_halves(name.text, dashed, context.is_work) for name in names]
    awards = [is_award(left) - is_award(right) if right else 0 for left, _, right in halves]
    are_awards = 2 * sum(map(bool, awards)) >= sum(bool(half.right) for half in halves)
    shared = _is_shared(halves, context, dashed) or (not context.is_advice and most(awards))
    name_follows = shared and not context.is_advice and name_position.follows(halves, context)
    tails = Counter(half.right for half in halves)
    for name, lead, half, award in zip(names, context.leads, halves, awards, strict=True):
        left, _, right = half
        # "Top Gun" and "Great Barrier Reef" only look like awards.
        if not (shared and are_awards):
            award *= bool(SURE_AWARD.search(left if award > 0 else right)) and not context.is_work
        is_tag = tails[right] > 1 and right.isupper() and not is_colon(half.mark)
        has_slogan = not (context.is_work or context.is_unmarked) and _has_slogan(half, lead)
        if right and (shared or ((award or is_tag or has_slogan) and not context.is_advice)):
            if not context.is_advice and (award > 0 or (name_follows and not award)):
                left, right = right, left
            name.text = tidy(right if SELF_TITLED.fullmatch(left) else left)
            pieces = parts.DIVIDER.split(right)
            if context.is_unmarked and max(map(word_count, pieces)) > parts.MAX_DETAIL_WORDS:
                name.rest = f"{right}{'' if right[-1] == '。' else '.'} {name.rest}".strip()
            else:
                name.add("Award" if (are_awards if shared else award) else "Detail", tidy(right))


def split_at_weak_separator(names: list[Name], context: Context) -> None:
    """Splits "Tokyo, Japan", "Ana Ruiz-Dunwick Town", "Low, Hey What" and a shop's long title."""
    halves = [_split(name.text, WEAK_SEPARATOR.search(name.text)) for name in names]
    marks = Counter(half.mark.strip() for half in halves if half.right)
    usual = max(marks, key=marks.__getitem__, default="")
    if marks[usual] < max(2, parts.PATTERN_SHARE * len(names)):
        return
    if context.is_work and not context.is_music:
        lefts, _, rights = zip(*halves, strict=True)
        are_fields = are_people(lefts) or are_people(rights)
    else:
        are_fields = context.is_music or most(list(map(_is_field, halves)), parts.PATTERN_SHARE)
    name_follows = context.is_work and usual != "@" and name_position.follows(halves, context)
    for name, (left, mark, right) in zip(names, halves, strict=True):
        if are_fields and right and mark.strip() == usual:
            name.text, other = (right, left) if name_follows else (left, right)
            name.add("Detail", other)


def _is_field(half: Halves) -> bool:
    """Whether the right half is a place, a proper name such as a team's, or a shop's features."""
    left, mark, right = half
    is_short, words = word_count(right) <= parts.MAX_DETAIL_WORDS, f"{left} {right}".split()
    if mark == " @ " or (is_short and place_kind(right.rpartition(", ")[2])):
        return True
    has_capitals = 2 * sum(word[0].isupper() for word in words) > len(words)
    is_field = (is_short and right[:1].isupper()) or len(words) >= MIN_SHOP_TITLE_WORDS
    # One word before the mark is a surname, or half of "Rolls-Royce".
    return is_field and has_capitals and " " in left and mark != " / "


def _split_off_opening_award(names: list[Name]) -> None:
    """Splits off an award that has more than the name after it: "Best value: Brewa One - $49"."""
    halves = [_split(name.text, SEPARATOR.search(name.text)) for name in names]
    found = [h if SURE_AWARD.search(h.left) and SEPARATOR.search(h.right) else None for h in halves]
    for name, half in parts.if_shared(names, found):
        name.text, name.parts["Award"] = half.right, half.left


def _has_slogan(half: Halves, lead: Lead) -> bool:
    """Whether a slogan follows this one name: in lower case, or outside the name's link."""
    left, mark, right = half
    if word_count(right) < 2 or is_award(left):
        return False
    if is_linked(left, lead) and not is_linked(right, lead):
        return True
    longest = MAX_WORDS_BEFORE_COLON if is_colon(mark) else parts.MAX_DETAIL_WORDS
    return right.split()[0].islower() and right[0].isalpha() and word_count(left) <= longest


def _is_shared(halves: list[Halves], context: Context, dashed: bool) -> bool:
    """Whether the list as a whole uses the separator to add something to its names."""
    split = [bool(right) and word_count(left) <= parts.MAX_NAME_WORDS for left, _, right in halves]
    if context.is_advice or not most(split):
        return most(split, parts.PATTERN_SHARE)
    # A subtitle reads like a title, but a figure or a phrase in lower case is an addition.
    evidence = [
        any(form.fullmatch(side) for form in (parts.FIGURE, parts.QUOTED) for side in (left, right))
        or sum(
            word.islower() and len(word) > parts.MAX_FUNCTION_WORD_CHARS for word in right.split()
        )
        > 1
        or (bool(parts.UNSPACED.search(right)) and word_count(right) > parts.MAX_DETAIL_WORDS)
        for left, _, right in halves
        if right
    ]
    if context.is_work and not (dashed or context.is_music):
        return most(evidence) or are_people([half.left for half in halves])
    slogans = [word_count(half.right) >= MIN_SLOGAN_WORDS for half in halves if half.right]
    return (
        most(evidence)
        or most(split, parts.PATTERN_SHARE)
        or (not context.is_work and most(slogans))
    )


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
    return _split(text, found[0] if found else None)


def _split(text: str, at: re.Match[str] | None) -> Halves:
    return Halves(text[: at.start()], at[0], text[at.end() :]) if at else Halves(text, "", "")
