"""Cuts each lead down to the item's name, by what the whole list has in common."""

import re
from collections import Counter

from topkcrawl.extraction.candidates.leads import Candidate, Lead
from topkcrawl.extraction.candidates.sequences import regularity
from topkcrawl.extraction.content.names import elements, parts, separators, work_titles
from topkcrawl.extraction.content.names.context import Context
from topkcrawl.extraction.content.names.parts import QUOTED, Name, is_award, most, tidy
from topkcrawl.extraction.content.visible_text import rest_after_ruby, visible_part, visible_text
from topkcrawl.extraction.page.model import Page
from topkcrawl.items import Title

MAX_SENTENCE_WORDS = 15
MAX_RUBY_REST_CHARS = 40  # more is the paragraph that the name opens
MIN_COUNTING_REGULARITY = 0.3
PLAIN_RANK = re.compile(r"#?\d+[.)]\s")


def name_items(candidate: Candidate, page: Page, title: Title) -> list[Name]:
    """The name of each item, with the other parts of its line split off."""
    context = Context(candidate.leads, page, title)
    names = _whole_names(context)
    if not context.is_advice:
        elements.take_full_names(names, context)
        elements.split_at_elements(names, context.leads)
        parts.split_off_opening_tag(names)
        if context.is_music:
            work_titles.take_title_after_artist(names, context.leads)
        work_titles.split_off_other_titles(names, context)
    if not candidate.grid:
        _complete_short_lead_ins(names, context)
        parts.split_off_fields(names)
        if not context.is_work:
            separators.drop_shared_label(names)
        if context.is_unmarked or not context.is_advice:
            separators.split_at_separator(names, context)
    parts.split_off_brackets(names)
    if not candidate.grid and not context.is_advice:
        parts.split_off_author(names, title.language, context.is_work)
        work_titles.take_quoted_title(names, context.is_work)
        parts.split_off_figure(names)
        parts.split_off_brackets(names)
        separators.split_at_weak_separator(names, context)
        if context.is_unmarked:
            parts.split_off_clause(names)
    if not context.is_advice:
        parts.split_off_trailing_parts(names, title.language)
    for name, lead in zip(names, context.leads, strict=True):
        words = name.text.split()
        if len(words) > MAX_SENTENCE_WORDS * (1 if context.is_unmarked else 2):
            name.rest = f"{lead.text} {lead.rest}".strip()
            name.text = " ".join(words[:MAX_SENTENCE_WORDS])
        quoted = QUOTED.fullmatch(text := tidy(name.text))
        name.text = (quoted[1] if quoted else text) or lead.whole
    return names


def _whole_names(context: Context) -> list[Name]:
    """The visible text of each lead, without its rank or bullet."""
    leads = context.leads
    texts = [_visible_name(*pair, context) for pair in zip(leads, _unnumbered(leads), strict=True)]
    if most([text[:1] in ("*", "+") for text in texts]):
        texts = [text.lstrip("*+") for text in texts]
    names = []
    for lead, text in zip(leads, texts, strict=True):
        rest = visible_part(lead.line, lead.rest)
        if parts.has_open_bracket(text):  # the link or the sentence ended inside it
            inside, bracket, rest = rest.partition(")") if ")" in rest else ("", "", rest)
            text = f"{text} {inside}{bracket}"
        names.append(Name(tidy(text), {"Award": tidy(lead.award)} if lead.award else {}, rest))
    return names


def _visible_name(lead: Lead, text: str, context: Context) -> str:
    if context.is_work and _has_superscript_in_title(lead, context.page):
        return text
    shown = visible_part(lead.line, text) or visible_text(lead.line)
    rest = "" if lead.rest else rest_after_ruby(lead.line, context.page)
    return shown + rest if len(rest) <= MAX_RUBY_REST_CHARS else shown


def _has_superscript_in_title(lead: Lead, page: Page) -> bool:
    """Whether a raised digit is part of the title, as in "Alien³", and not a footnote mark."""
    marks = {t for t, node in lead.line.pieces if node.tag == "sup" and t in ("2", "3")}
    return bool(marks) and not any(
        line.pieces[0][1].tag == "sup" for line in page.lines[lead.line.index + 1 :]
    )


def _unnumbered(leads: list[Lead]) -> list[str]:
    """Each lead's text without its rank. "12 Angry Men" and "39/Smooth" keep their own numbers."""
    counted = regularity([lead.number for lead in leads]) >= MIN_COUNTING_REGULARITY
    forms = Counter(lead.form for lead in leads if lead.form)
    usual = max(forms, key=lambda form: forms[form], default="")
    are_marked = counted or 2 * forms["."] > len(leads)

    def without_rank(lead: Lead, place: int) -> str:
        if counted and not lead.form:  # "2.300" reads as one number
            return re.sub(rf"^(?:{place}|{len(leads) + 1 - place})\.(?=\d)", "", lead.whole)
        is_rank = counted and (lead.form == usual or lead.number == place)
        is_rank |= lead.form == "." and (are_marked or bool(PLAIN_RANK.match(lead.whole)))
        return lead.text if lead.text and is_rank else lead.whole

    return [without_rank(lead, place) for place, lead in enumerate(leads, 1)]


def _complete_short_lead_ins(names: list[Name], context: Context) -> None:
    """Extends names that are only a bold lead-in: "**Best value:** Brewa", "**Low** - Hey What"."""
    labels = Counter(name.text for name in names)
    are_labels = most([n.rest and (is_award(n.text) or labels[n.text] > 1) for n in names])
    has_dash = [n.rest[:1] in "-–—" and parts.is_tail(tidy(n.rest)) and not n.parts for n in names]
    mark = " – " if context.is_music and most(has_dash) else ": " if are_labels else ""
    for name, lead in zip(names, context.leads, strict=True):
        if mark and lead.rest:
            name.text, name.rest = f"{name.text}{mark}{tidy(lead.rest)}", ""
