"""Applies a saved rule: finds the list that its selector and its bounds describe."""

from topkcrawl.extraction.candidates.leads import Candidate, Lead
from topkcrawl.extraction.candidates.survey import Survey
from topkcrawl.extraction.page.model import Node
from topkcrawl.extraction.rules.leads import as_candidate, inline_lead, inline_texts
from topkcrawl.extraction.rules.like import Scorer
from topkcrawl.extraction.rules.names import Unmatched, text_key
from topkcrawl.extraction.rules.rule import IN_TEXT, Rule
from topkcrawl.extraction.rules.selectors import roots_of, select

ORIGIN = "rule"
MIN_WITHOUT_BOUNDS = 0.5  # the confidence that the ranker needs where a rule's bound is gone


class Selection:
    """Finds a page's leads by CSS selector."""

    def __init__(self, survey: Survey) -> None:
        self.leads = survey.traits.leads
        self.nodes: dict[object, Node] = {}
        self.inline: dict[Node, Lead] = {}
        for own in self.leads:
            texts = inline_texts(own.line)
            for node, text in texts.items():
                self.inline.setdefault(node, inline_lead(own, node, text))
            self.nodes |= {node.element: node for node in texts}
            for node in own.line.block.lineage():
                if node.element in self.nodes:
                    break
                self.nodes[node.element] = node
        self.roots = roots_of(survey.page.lines)

    def select(self, selector: str, *, each_line: bool = False) -> list[Lead]:
        """The selected leads in page order: one for each element and line, unless `each_line`."""
        found: dict[object, Lead] = {}
        for element in select(selector, self.roots):
            if node := self.nodes.get(element):
                end = node.end if each_line else node.start + 1
                inline = self.inline.get(node)
                for lead in [inline] if inline else self.leads[node.start : end]:
                    found.setdefault(lead if each_line else lead.line, lead)
        return sorted(found.values(), key=lambda lead: lead.line.index)


def list_by_rule(rule: Rule, survey: Survey, picked: list[Candidate], score: Scorer) -> Candidate:
    """The list that a rule's `items` selects. Raises Unmatched."""
    leads = Selection(survey).select(rule.items, each_line=bool(rule.read))
    leads, is_bounded = _filtered(leads, rule, survey.traits.leads)
    lines = {lead.line for lead in leads}
    if rule.read in IN_TEXT or not is_bounded:
        # The ranker chooses, among the runs of these lines.
        inside = [c for c in picked if all(lead.line in lines for lead in c.leads)]
        if rule.read in IN_TEXT:
            inside, leads = [c for c in inside if rule.read in c.origins], []
        else:
            inside = [c for c in inside if len(c.leads) > len(leads) / 2]
        ranked = [s for s in score(picked) if s.candidate in inside] if inside else []
        if not is_bounded and not (ranked and ranked[0].confidence >= MIN_WITHOUT_BOUNDS):
            raise Unmatched(
                f"the rule for {rule.url} no longer finds where the list begins or ends"
            )
        if ranked:
            chosen = ranked[0].candidate
            if rule.read in IN_TEXT:
                return chosen
            lines = {lead.line for lead in chosen.leads}
            leads = [lead for lead in leads if lead.line in lines]
    if len(leads) < 2:
        raise Unmatched(f"the rule for {rule.url} finds no items at “{rule.items}”")
    return as_candidate(leads, ORIGIN, survey)


def _filtered(leads: list[Lead], rule: Rule, everything: list[Lead]) -> tuple[list[Lead], bool]:
    """Apply the rule's filters. Also returns whether `after` and `until` are still on the page."""
    start, end, is_bounded = -1, len(everything), True
    if rule.after:
        found = lines_with_text(rule.after, everything)
        start, is_bounded = next(iter(found), start), bool(found)
    if rule.until:
        first = next((lead.line.index for lead in leads if lead.line.index > start), start)
        found = [index for index in lines_with_text(rule.until, everything) if index > first]
        end, is_bounded = next(iter(found), end), is_bounded and bool(found)
    skipped = set(map(text_key, rule.skip))
    kept = [
        lead
        for lead in leads
        if start < lead.line.index < end
        and text_key(lead.whole) not in skipped
        and (lead.number is not None or not rule.numbered)
    ]
    return kept, is_bounded


def lines_with_text(text: str, leads: list[Lead]) -> list[int]:
    """The indexes of the lines with this text. Headings win, since a contents list repeats them."""
    lines = [lead.line for lead in leads if text_key(lead.whole) == text_key(text)]
    return [line.index for line in [line for line in lines if line.block.heading] or lines]
