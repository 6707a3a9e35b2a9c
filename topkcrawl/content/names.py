"""Cuts each lead down to the item's name, by what the whole list has in common."""

import re
from collections import Counter
from dataclasses import dataclass, field

from topkcrawl.candidates import traits
from topkcrawl.candidates.leads import PLAIN, Candidate, Lead
from topkcrawl.candidates.sequences import steadiness
from topkcrawl.page import vocabulary
from topkcrawl.page.model import Page
from topkcrawl.title import Title

MAX_SENTENCE_WORDS = 15
MAX_NAME_WORDS = 9
SEPARATOR = re.compile(r"(?:\s?:\s|\s[-–—|]+\s|\s?[–—](?!\d)\s?|：|(?<=\w)-\s(?=[A-Z]))(?![^(]*\))")
LEADING_MARKS = re.compile(r"^[^\w\"'“‘«„¿¡$€£(\[.@#]+")
TRAILING_MARKS = re.compile(r"[^\w\"'”’»“)\]?!%+°#$€£]+$")
FOOTNOTE = re.compile(r"\[(?:\d{1,3}|[a-z]|edit)\]")
BRACKETED = re.compile(r"\s[(\[]([^()\[\]]+)[)\]]$")
QUOTED = re.compile(r"[\"“‘«„']\s?([^\"“”«»]+?),?\s?[\"”’»“']")
YEAR = re.compile(r"(?:1[5-9]|20)\d\d(?:\s?[-–]\s?\w{0,7})?")
PRICE = re.compile(r"(?:from |~)?(?:[$€£₹]\s?[\d.,]+\+?|[\d.,]+\s?[€₽])", re.IGNORECASE)
CLAUSE = re.compile(r",? (?:is|are|was|has|have|offers|ist|est|es|é|è)\s|,\s")


@dataclass
class Name:
    text: str
    parts: dict[str, str] = field(default_factory=dict)  # what else the lead said: year, award...
    rest: str = ""  # running text that followed the name


def name_items(candidate: Candidate, page: Page, title: Title) -> list[Name]:
    leads = candidate.leads
    names = [
        Name(_tidy(text), {"Award": _tidy(lead.award)} if lead.award else {}, lead.rest)
        for lead, text in zip(leads, _unnumbered(candidate), strict=True)
    ]
    is_advice = traits.is_advice(title)
    unmarked = _most([lead.emphasis == PLAIN and not lead.line.block.heading for lead in leads])
    if not candidate.grid:
        _complete_short_lead_ins(names, leads)
        _drop_shared_label(names)
        if unmarked or not is_advice:
            _split_at_separator(names, leads, page, unmarked, is_advice)
        if not is_advice:
            _split_off_author(names, title.language)
            if unmarked:
                _split_off_clause(names)
    _split_off_brackets(names)
    for name, lead in zip(names, leads, strict=True):
        words = name.text.split()
        if len(words) > MAX_SENTENCE_WORDS and (unmarked or len(words) > 2 * MAX_SENTENCE_WORDS):
            name.rest = f"{lead.text} {lead.rest}".strip()
            name.text = " ".join(words[:MAX_SENTENCE_WORDS])
        quoted = QUOTED.fullmatch(text := _tidy(name.text))
        name.text = (quoted[1] if quoted else text) or lead.whole
    return names


def _most(flags: list[bool], share: float = 0.5) -> bool:
    return sum(flags) >= max(2, share * len(flags))


def _tidy(text: str) -> str:
    text = LEADING_MARKS.sub("", FOOTNOTE.sub("", text))
    tidied = TRAILING_MARKS.sub("", text)
    ends_in_abbreviation = re.search(r"\b(?:\w\.\w|Inc|Ltd|Co|Corp|Jr|Bros)$", tidied[-6:])
    return tidied + "." * bool(ends_in_abbreviation and text.startswith(tidied + "."))


def _unnumbered(candidate: Candidate) -> list[str]:
    """A leading number is a rank only where the list counts by it: "12 Angry Men" keeps its own."""
    own = [lead.number for lead in candidate.leads]
    counted = max(steadiness(own, 1), steadiness(own, -1)) >= 0.3
    forms = Counter(lead.form for lead in candidate.leads if lead.form)
    usual = max(forms, key=lambda form: forms[form], default="")
    return [
        lead.text
        if lead.text
        and (lead.form == "." or (counted and (lead.form == usual or lead.number == n)))
        else lead.whole
        for n, lead in enumerate(candidate.leads, 1)
    ]


def _complete_short_lead_ins(names: list[Name], leads: list[Lead]) -> None:
    """In "**Best overall:** Sony A1", the bold words are the award and the name follows."""
    awards = [_is_award(name.text) and bool(name.rest) for name in names]
    labels = Counter(name.text for name in names)
    if _most(awards) or _most([labels[name.text] > 1 and bool(name.rest) for name in names]):
        for name, lead in zip(names, leads, strict=True):
            if lead.rest:
                name.text, name.rest = f"{name.text}: {_tidy(lead.rest)}", ""


def _is_award(text: str) -> bool:
    return bool(vocabulary.pattern("award").match(text.lower()))


def _drop_shared_label(names: list[Name]) -> None:
    splits = [SEPARATOR.split(name.text, maxsplit=1) for name in names]
    label, count = Counter(split[0] for split in splits).most_common(1)[0]
    if count >= max(2, 0.6 * len(names)):
        for name, split in zip(names, splits, strict=True):
            if split[0] == label:
                name.text = split[-1]


def _split_at_separator(
    names: list[Name], leads: list[Lead], page: Page, unmarked: bool, is_advice: bool
) -> None:
    # Titles of works hold colons of their own, so dashes are tried first.
    dashed = _most([any(":" not in m for m in SEPARATOR.findall(n.text)) for n in names], 0.7)
    halves = [_halves(name.text, dashed) for name in names]
    short = [bool(right) and len(left.split()) <= MAX_NAME_WORDS for left, right in halves]
    shared = _most(short, 0.7 if is_advice else 0.5)
    recurring = [
        _recurs(right, lead, page) - _recurs(left, lead, page)
        for (left, right), lead in zip(halves, leads, strict=True)
        if right and not unmarked
    ]
    awards = sum(_is_award(left) - _is_award(right) for left, right in halves if right)
    name_is_right = 2 * awards + sum(recurring) > len(recurring) / 2 and not unmarked
    for name, (left, right) in zip(names, halves, strict=True):
        left_award, right_award = _is_award(left), _is_award(right)
        if not right or not (shared or (left_award != right_award and not is_advice)):
            continue
        if not is_advice and (left_award > right_award or (name_is_right and not right_award)):
            left, right = right, left
        name.text = _tidy(left)
        if unmarked and len(right.split()) > 5:
            name.rest = f"{right}. {name.rest}".strip()
        else:
            name.parts["Award" if left_award or right_award else "Detail"] = _tidy(right)


def _halves(text: str, dashed: bool) -> tuple[str, str]:
    found = [m for m in SEPARATOR.finditer(text) if m.start() > 0]
    chosen = next((m for m in found if dashed and ":" not in m[0]), found[0] if found else None)
    return (text[: chosen.start()], text[chosen.end() :]) if chosen else (text, "")


def _recurs(text: str, lead: Lead, page: Page) -> bool:
    """An item's own text repeats its name, in the same case, and seldom its slogan."""
    opening = " ".join(text.split()[:2])
    below = page.lines[lead.line.index + 1 : lead.line.index + 12]
    return any(opening in line.text for line in below if len(line.text) > 80)


def _split_off_author(names: list[Name], language: str | None) -> None:
    by = re.compile(rf"(.+?),? {vocabulary.alternatives('by', language or 'en')} ([^\Wa-z\d].*)")
    found = [by.fullmatch(name.text) for name in names]
    if _most([bool(match) for match in found], 0.7):
        for name, match in zip(names, found, strict=True):
            if match:
                name.text, name.parts["By"] = match.groups()


def _split_off_clause(names: list[Name]) -> None:
    """Sentences that open with their subject: "Bay laurel is a great shrub"."""
    found = [CLAUSE.search(name.text) for name in names]
    sentences = [len(name.text.split()) > 6 for name in names]
    short = [bool(m and len(m.string[: m.start()].split()) <= 4) for m in found]
    if _most(short, 0.8) and _most(sentences):
        for name, match, is_short in zip(names, found, short, strict=True):
            if match and is_short:
                name.rest = f"{name.text}. {name.rest}".strip()
                name.text = name.text[: match.start()]


def _split_off_brackets(names: list[Name]) -> None:
    found = [BRACKETED.search(name.text) for name in names]
    shared = _most([bool(match) for match in found], 0.7)
    years = _most([bool(match and YEAR.fullmatch(match[1])) for match in found])
    for name, match in zip(names, found, strict=True):
        if not match:
            continue
        if years and YEAR.fullmatch(match[1]):
            name.parts["Year"] = match[1]
        elif PRICE.fullmatch(match[1]):
            name.parts["Price"] = match[1]
        elif _is_award(match[1]):
            name.parts["Award"] = match[1]
        elif shared:
            name.parts["Note"] = match[1]
        else:
            continue
        name.text = name.text[: match.start()]
