"""Cuts each lead down to the item's name, by what the whole list has in common."""

from collections import Counter

from topkcrawl.extraction.candidates import traits
from topkcrawl.extraction.candidates.leads import PLAIN, Candidate, Lead
from topkcrawl.extraction.candidates.sequences import regularity
from topkcrawl.extraction.content.names import elements, parts, work_titles
from topkcrawl.extraction.content.names.parts import QUOTED, Name, is_award, most, tidy
from topkcrawl.extraction.content.names.separators import drop_shared_label, split_at_separator
from topkcrawl.extraction.content.visible_text import rest_after_ruby, visible_part, visible_text
from topkcrawl.extraction.page.model import Page
from topkcrawl.items import Title

MAX_SENTENCE_WORDS = 15
MAX_RUBY_REST_CHARS = 40  # more is the paragraph that the name opens
MIN_COUNTING_REGULARITY = 0.3


def name_items(candidate: Candidate, page: Page, title: Title) -> list[Name]:
    """The name of each item, with the other parts of its line split off."""
    leads = candidate.leads
    is_advice = traits.is_advice(title)
    is_work = work_titles.are_works(title) and not is_advice
    texts = [
        _visible_name(lead, text, page, is_work)
        for lead, text in zip(leads, _unnumbered(candidate), strict=True)
    ]
    if most([text[:1] in ("*", "+") for text in texts]):  # bullets
        texts = [text.lstrip("*+") for text in texts]
    names = [
        Name(
            tidy(text),
            {"Award": tidy(lead.award)} if lead.award else {},
            visible_part(lead.line, lead.rest),
        )
        for lead, text in zip(leads, texts, strict=True)
    ]
    unmarked = most([lead.emphasis == PLAIN and not lead.line.block.heading for lead in leads])
    if not is_advice:
        elements.replace_codes(names, leads, page)
        elements.split_at_elements(names, leads)
        parts.split_off_opening_tag(names)
        if work_titles.are_recordings(title):
            work_titles.take_title_after_artist(names, leads)
        work_titles.split_off_other_titles(names, is_work)
    if not candidate.grid:
        _complete_short_lead_ins(names, leads)
        parts.split_off_fields(names)
        if not is_work:
            drop_shared_label(names)
        if unmarked or not is_advice:
            split_at_separator(
                names, leads, page, title, unmarked=unmarked, is_advice=is_advice, is_work=is_work
            )
    parts.split_off_brackets(names)
    if not candidate.grid and not is_advice:
        parts.split_off_author(names, title.language, is_work)
        work_titles.take_quoted_title(names, is_work)
        parts.split_off_figure(names)
        parts.split_off_brackets(names)
        if not is_work:
            parts.split_off_place(names)
            parts.split_off_features(names)
        if unmarked:
            parts.split_off_clause(names)
    if not is_advice:
        parts.split_off_trailing_parts(names, title.language)
    for name, lead in zip(names, leads, strict=True):
        words = name.text.split()
        if len(words) > MAX_SENTENCE_WORDS and (unmarked or len(words) > 2 * MAX_SENTENCE_WORDS):
            name.rest = f"{lead.text} {lead.rest}".strip()
            name.text = " ".join(words[:MAX_SENTENCE_WORDS])
        quoted = QUOTED.fullmatch(text := tidy(name.text))
        name.text = (quoted[1] if quoted else text) or lead.whole
    return names


def _visible_name(lead: Lead, text: str, page: Page, is_work: bool) -> str:
    if is_work and _has_superscript_in_title(lead, page):
        return text
    shown = visible_part(lead.line, text) or visible_text(lead.line)
    rest = "" if lead.rest else rest_after_ruby(lead.line, page)
    return shown + rest if len(rest) <= MAX_RUBY_REST_CHARS else shown


def _has_superscript_in_title(lead: Lead, page: Page) -> bool:
    """Whether a raised digit is part of the title, as in "Alien³", and not a footnote mark."""
    marks = {t for t, node in lead.line.pieces if node.tag == "sup" and t in ("2", "3")}
    return bool(marks) and not any(
        line.pieces[0][1].tag == "sup" for line in page.lines[lead.line.index + 1 :]
    )


def _unnumbered(candidate: Candidate) -> list[str]:
    """Each lead's text without its rank. "12 Angry Men" keeps a number that is not the count."""
    own = [lead.number for lead in candidate.leads]
    counted = regularity(own) >= MIN_COUNTING_REGULARITY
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
    """Extends names that are only a bold lead-in, as in "**Best overall:** Sony A1"."""
    awards = [is_award(name.text) and bool(name.rest) for name in names]
    labels = Counter(name.text for name in names)
    if most(awards) or most([labels[name.text] > 1 and bool(name.rest) for name in names]):
        for name, lead in zip(names, leads, strict=True):
            if lead.rest:
                name.text, name.rest = f"{name.text}: {tidy(lead.rest)}", ""
