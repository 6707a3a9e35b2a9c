"""Learns a rule from a list's markup, so that the rule still holds when the names change."""

from dataclasses import replace

from topkcrawl.extraction.candidates.leads import Candidate, Lead
from topkcrawl.extraction.candidates.survey import Survey
from topkcrawl.extraction.page.model import Node
from topkcrawl.extraction.rules.applying import Selection, lines_with_text
from topkcrawl.extraction.rules.leads import inline_texts
from topkcrawl.extraction.rules.rule import EACH_LINE, IN_TEXT, Rule
from topkcrawl.extraction.rules.selectors import by_tag_path, learn_selector


def rule_from(url: str, candidate: Candidate, survey: Survey) -> Rule:
    """A rule that selects this candidate's items, and nothing else on its page."""
    leads, everything = candidate.leads, survey.traits.leads
    nodes = [_holder(lead, everything[lead.line.index]) for lead in leads]
    read = ""
    if None in nodes or len({lead.line for lead in leads}) < len(leads):
        read = next((origin for origin in IN_TEXT if origin in candidate.origins), EACH_LINE)
    blocks = [lead.line.block for lead in leads]
    holders = [b if read in IN_TEXT else n or b for n, b in zip(nodes, blocks, strict=True)]
    selection = Selection(survey)
    pairs = zip(holders, leads, strict=True)
    if not read and any(n not in selection.inline and n.start != x.line.index for n, x in pairs):
        read = EACH_LINE
    own = {(lead.line, lead.text) for lead in leads}

    def others(selector: str) -> list[Lead]:
        selected = selection.select(selector, each_line=bool(read))
        return [lead for lead in selected if (lead.line, lead.text) not in own]

    selectors = (
        learn_selector(nodes, lambda selector: len(others(selector)), are_all=True)
        for nodes in by_tag_path(holders)
    )
    rule = Rule(url, items=", ".join(dict.fromkeys(selectors)), read=read)
    return rule if read in IN_TEXT else _bounded(rule, leads, others(rule.items), everything)


def _holder(lead: Lead, own: Lead) -> Node | None:
    """The element that holds the name, or None for one that was read out of a sentence."""
    line = lead.line
    texts = inline_texts(line)
    if lead.text == own.text:
        is_marked = not line.block.heading and texts.get(line.lead) in (own.text, own.whole.strip())
        needs_mark = line.block.tag == "p" or line.index != line.block.start
        return line.lead if is_marked and needs_mark else line.block
    return next((node for node, text in texts.items() if text == lead.text), None)


def _bounded(rule: Rule, leads: list[Lead], others: list[Lead], everything: list[Lead]) -> Rule:
    """Add `numbered`, `after`, `until` and `skip`, to leave out the other selected lines."""
    if all(x.number is not None for x in leads) and any(x.number is None for x in others):
        rule = replace(rule, numbered=True)
        others = [lead for lead in others if lead.number is not None]
    first, last = leads[0].line.index, leads[-1].line.index
    if above := [lead.line.index for lead in others if lead.line.index < first]:
        bound = _bound(everything[above[-1] : first], everything)
        rule = replace(rule, after=bound)
    if below := [lead.line.index for lead in others if lead.line.index > last]:
        rule = replace(rule, until=_bound(everything[below[0] : last : -1], everything))
    skipped = [
        lead.whole.strip()
        for lead in others
        if not (rule.after and lead.line.index < first)
        and not (rule.until and lead.line.index > last)
    ]
    return replace(rule, skip=tuple(dict.fromkeys(skipped)))


def _bound(between: list[Lead], everything: list[Lead]) -> str:
    """The text that bounds the list: the highest heading in `between`, else its first line."""
    options = [between[0], *(lead for lead in between[1:] if lead.line.block.heading)]
    unique = [x for x in options if lines_with_text(x.whole, everything) == [x.line.index]]
    best = min(unique, key=lambda lead: lead.line.block.heading or 7, default=None)
    return best.whole.strip() if best else ""
