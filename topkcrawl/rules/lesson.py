"""Describes a list by its markup, as a rule that still holds when the names have changed."""

import re
from collections.abc import Iterator
from dataclasses import replace

from topkcrawl.candidates.leads import Candidate, Lead
from topkcrawl.candidates.picker import Survey
from topkcrawl.page.model import Node
from topkcrawl.rules.openings import inline_texts
from topkcrawl.rules.rule import Rule
from topkcrawl.rules.selection import EACH_LINE, IN_TEXT, Selection, lines_saying

# Names with digits are often made for one post or one build, and these for one state.
STABLE_NAME = re.compile(r"(?!.*(?:odd|even|first|last|active|current))[a-z_][a-z_-]*", re.I)
NAME = re.compile(r"[a-z_][\w-]*", re.IGNORECASE | re.ASCII)
MIN_STEPS = 3


def rule_from(url: str, candidate: Candidate, survey: Survey) -> Rule:
    leads, everything = candidate.leads, survey.traits.leads
    nodes = [_node(lead, everything[lead.line.index]) for lead in leads]
    read = ""
    if None in nodes or len({lead.line for lead in leads}) < len(leads):
        read = next((origin for origin in IN_TEXT if origin in candidate.origins), EACH_LINE)
    blocks = [lead.line.block for lead in leads]
    holders = [b if read in IN_TEXT else n or b for n, b in zip(nodes, blocks, strict=True)]
    selection = Selection(survey)
    pairs = zip(holders, leads, strict=True)
    if not read and any(n not in selection.inline and n.start != x.line.index for n, x in pairs):
        read = EACH_LINE
    by_path: dict[int, list[Node]] = {}
    for node in holders:
        by_path.setdefault(node.path, []).append(node)
    own = {(lead.line, lead.text) for lead in leads}

    def strangers(selector: str) -> list[Lead]:
        selected = selection.select(selector, each_line=bool(read))
        return [lead for lead in selected if (lead.line, lead.text) not in own]

    selectors = []
    for alike in by_path.values():
        steps = _Steps(alike)
        fewest = len(strangers(str(steps)))
        for narrower in steps.refinements():
            if fewest and (count := len(strangers(narrower))) < fewest:
                fewest = count
                steps.keep()
        selectors.append(str(steps))
    rule = Rule(url, items=", ".join(dict.fromkeys(selectors)), read=read)
    return rule if read in IN_TEXT else _bounded(rule, leads, strangers(rule.items), everything)


def _node(lead: Lead, own: Lead) -> Node | None:
    """The element that holds the name, or None for one that was read out of a sentence."""
    line = lead.line
    texts = inline_texts(line)
    if lead.text == own.text:
        is_marked = not line.block.heading and texts.get(line.lead) in (own.text, own.whole.strip())
        needs_mark = line.block.tag == "p" or line.index != line.block.start
        return line.lead if is_marked and needs_mark else line.block
    return next((node for node, text in texts.items() if text == lead.text), None)


class _Steps:
    """A selector for nodes of one tag path: a step for each level, from the nodes upwards."""

    def __init__(self, nodes: list[Node]) -> None:
        lineages = (list(node.lineage())[:-1] for node in nodes)
        levels = [list(dict.fromkeys(level)) for level in zip(*lineages, strict=True)]
        # A browser adds <tbody> where the HTML has none.
        self.levels = [level for level in levels if level[0].tag != "tbody"]
        self.steps = [
            (level[0].tag if NAME.fullmatch(level[0].tag) else "*")
            + "".join(_classes(level, STABLE_NAME)[: level[0].tag != "body"])
            for level in self.levels
        ]
        shared = next((at for at, level in enumerate(self.levels) if len(level) == 1), 0)
        self.length = max(shared + 1, MIN_STEPS)
        self.tried = self.steps, self.length

    def __str__(self) -> str:
        return self._joined(self.steps, self.length)

    def refinements(self) -> Iterator[str]:
        """Narrower selectors, those likeliest to last first. `keep` adopts the latest."""
        for marks in (_stable_marks, _position, _other_classes):
            for at, level in enumerate(self.levels):
                for mark in ("", *marks(level)) if level[0].tag != "body" else ("",):
                    steps = [*self.steps[:at], self.steps[at] + mark, *self.steps[at + 1 :]]
                    self.tried = steps, max(self.length, at + 1)
                    yield self._joined(*self.tried)

    def keep(self) -> None:
        self.steps, self.length = self.tried

    def _joined(self, steps: list[str], length: int) -> str:
        links = (" " if level[0].tag == "tr" else " > " for level in self.levels)
        parts = [link + step for link, step in zip(links, steps[:length], strict=False)]
        return "".join(reversed(parts)).lstrip(" >") or "html"


def _classes(level: list[Node], pattern: re.Pattern[str]) -> list[str]:
    shared = set.intersection(*(set(node.classes.split()) for node in level))
    names = dict.fromkeys(level[0].classes.split())
    return [f".{name}" for name in names if name in shared and pattern.fullmatch(name)]


def _stable_marks(level: list[Node]) -> list[str]:
    name = level[0].element.get("id", "") if len(level) == 1 else ""
    return [*_classes(level, STABLE_NAME), *([f"#{name}"] if STABLE_NAME.fullmatch(name) else [])]


def _position(level: list[Node]) -> list[str]:
    places = {sum(1 for _ in n.element.itersiblings(n.tag, preceding=True)) for n in level[:50]}
    is_shared = len(places) == 1 and NAME.fullmatch(level[0].tag)
    return [f":nth-of-type({places.pop() + 1})"] if is_shared else []


def _other_classes(level: list[Node]) -> list[str]:
    return _classes(level, NAME)


def _bounded(rule: Rule, leads: list[Lead], strangers: list[Lead], everything: list[Lead]) -> Rule:
    """Leaves out the lines that share the items' markup."""
    if all(x.number is not None for x in leads) and any(x.number is None for x in strangers):
        rule = replace(rule, numbered=True)
        strangers = [lead for lead in strangers if lead.number is not None]
    first, last = leads[0].line.index, leads[-1].line.index
    if above := [lead.line.index for lead in strangers if lead.line.index < first]:
        bound = _bound(everything[above[-1] : first], everything)
        rule = replace(rule, after=bound)
    if below := [lead.line.index for lead in strangers if lead.line.index > last]:
        rule = replace(rule, until=_bound(everything[below[0] : last : -1], everything))
    skipped = [
        lead.whole.strip()
        for lead in strangers
        if not (rule.after and lead.line.index < first)
        and not (rule.until and lead.line.index > last)
    ]
    return replace(rule, skip=tuple(dict.fromkeys(skipped)))


def _bound(between: list[Lead], everything: list[Lead]) -> str:
    """The highest heading from the nearest stranger to the list, else that stranger."""
    options = [between[0], *(lead for lead in between[1:] if lead.line.block.heading)]
    unique = [x for x in options if lines_saying(x.whole, everything) == [x.line.index]]
    best = min(unique, key=lambda lead: lead.line.block.heading or 7, default=None)
    return best.whole.strip() if best else ""
