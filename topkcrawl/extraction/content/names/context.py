"""What is known about a whole list before its names are cut: its concept, markup and prose."""

import re
from dataclasses import dataclass
from functools import cached_property

from topkcrawl.extraction import languages
from topkcrawl.extraction.candidates import wording
from topkcrawl.extraction.candidates.leads import PLAIN, Lead
from topkcrawl.extraction.content.names.parts import most
from topkcrawl.extraction.page import vocabulary
from topkcrawl.extraction.page.model import Line, Page
from topkcrawl.items import Title

MAX_WEIGHED = 20  # items that vote on a question about the whole list
SEARCHED_LINES = 11
RECORDINGS = re.compile(
    rf"\b{languages.regex('content.recordings')}\b|{languages.regex('content.recordings_in_word')}"
)
VAGUE = re.compile(rf"(?:^|\b{languages.regex('content.vague')})$")


def are_recordings(title: Title) -> bool:
    return bool(RECORDINGS.search((title.concept or "").lower()))


def are_works(title: Title) -> bool:
    concept = (title.concept or "").lower()
    return bool(vocabulary.pattern("work").search(concept)) or are_recordings(title)


@dataclass
class Context:
    leads: list[Lead]
    page: Page
    title: Title

    def __post_init__(self) -> None:
        self.is_advice = wording.is_advice(self.title)
        self.is_work = not self.is_advice and (self.is_music or are_works(self.title))
        # Neither a heading nor emphasis shows where the names end.
        are_plain = [lead.emphasis == PLAIN and not lead.line.block.heading for lead in self.leads]
        self.is_unmarked = most(are_plain)

    @cached_property
    def is_music(self) -> bool:
        """Whether the items are songs or albums. Under a vague title, their prose decides."""
        if not VAGUE.search((self.title.concept or "").lower()):
            return are_recordings(self.title)
        items = map(self.lines_below, range(min(len(self.leads), MAX_WEIGHED)))
        return most([any(RECORDINGS.search(line.text) for line in lines) for lines in items])

    def lines_below(self, at: int) -> list[Line]:
        """The first lines between this item's lead and the next."""
        start = self.leads[at].line.index + 1
        following = [lead.line.index for lead in self.leads[at + 1 : at + 2]]
        return self.page.lines[start : min([start + SEARCHED_LINES, *following])]
