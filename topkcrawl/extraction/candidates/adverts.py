"""Leaves out the entries that a page marks as paid for, which share the markup of its items."""

import re
from dataclasses import replace

from topkcrawl.extraction import languages
from topkcrawl.extraction.candidates.leads import Candidate, Lead
from topkcrawl.extraction.page.model import Line

PAID, ADVERT = languages.regex("lists.sponsored"), languages.regex("lists.advert")
LABEL = re.compile(rf"\W*(?:(?P<paid>{PAID})|{ADVERT})\W*", re.IGNORECASE)
IN_LEAD = re.compile(
    rf"^\W*(?:{PAID}|{ADVERT})\s?[:\]】|]|[(\[【](?:{PAID}|{ADVERT})[)\]】]$", re.IGNORECASE
)
SETS_APART = re.compile(r"[:\]】|]")
MAX_LABEL_CHARS = 52
MAX_LINES_APART = 2


class Adverts:
    def __init__(self, lines: list[Line]) -> None:
        self.labels: dict[int, tuple[Line, bool]] = {}  # and whether it surely marks an entry
        self.marked: set[Line] = set()
        for line in lines:
            if len(line.text) <= MAX_LABEL_CHARS and (label := LABEL.fullmatch(line.text)):
                self.labels[line.index] = line, bool(label["paid"])
            elif _marks_itself(line):
                self.marked.add(line)

    def without(self, candidate: Candidate, counts: set[int]) -> Candidate:
        """A list that has its stated count with them keeps them, as does one that is all paid."""
        leads = candidate.leads
        if not (self.labels or self.marked) or len(leads) in counts:
            return candidate
        kept = [at for at in range(len(leads)) if not self._is_paid(leads, at)]
        if not len(leads) / 2 < len(kept) < len(leads):
            return candidate
        numbers: list[int | None] = [candidate.numbers[at] for at in kept if candidate.numbers]
        if numbers and "list" in candidate.origins and (first := candidate.numbers[0]) is not None:
            step = 1 if first <= (candidate.numbers[-1] or 0) else -1
            numbers = [*range(1, len(kept) + 1)[::step]]  # <ol> counted them too
        return replace(candidate, leads=[leads[at] for at in kept], numbers=numbers)

    def _is_paid(self, leads: list[Lead], at: int) -> bool:
        line = leads[at].line
        if line in self.marked:
            return True
        neighbours = [leads[n].line for n in (at - 1, at + 1) if 0 <= n < len(leads)]
        for index in range(line.index - MAX_LINES_APART, line.index + MAX_LINES_APART + 1):
            if index in self.labels and index != line.index:
                label, is_sure = self.labels[index]
                entry = label.block.common_ancestor(line.block)
                is_own = not any(entry.start <= other.index < entry.end for other in neighbours)
                is_own |= bool(line.block.heading) and index == line.index + 1
                if is_own and (is_sure or _links_as_advert(line)):
                    return True
        return False


def _marks_itself(line: Line) -> bool:
    if len(line.pieces) > 1 and line.block.heading:  # a badge beside the name
        return any(LABEL.fullmatch(text) for text, _ in (line.pieces[0], line.pieces[-1]))
    is_set_apart = line.text[-1] in ")]】" or bool(SETS_APART.search(line.text, 0, 30))
    return is_set_apart and bool(IN_LEAD.search(line.text[:30]) or IN_LEAD.search(line.text[-30:]))


def _links_as_advert(line: Line) -> bool:
    link = line.lead.closest("a")
    return link is not None and "sponsored" in link.element.get("rel", "")
