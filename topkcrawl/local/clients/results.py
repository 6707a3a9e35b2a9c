"""The result of reading one page, and the summary of one poll."""

from dataclasses import dataclass, field
from datetime import datetime

from topkcrawl.local.clients.problems import NOTHING_READ
from topkcrawl.local.entries import FoundEntry
from topkcrawl.local.entries.entry import MAX_ENTRIES
from topkcrawl.messages import counted

TOO_MANY = f"there are more than {MAX_ENTRIES:,} entries, and only that many are kept"


@dataclass
class PageResult:
    url: str  # as it was asked for, before any redirect
    problem: str = ""  # why it could not be read
    entries: list[FoundEntry] = field(default_factory=list)
    feed_entries: list[FoundEntry] = field(default_factory=list)  # those that only its feed has
    feed_failed: bool = False
    sections: list[str] = field(default_factory=list)
    reached: str = ""  # after any redirect
    # Of a listing's later pages: where each title stood, if one gave nothing, and why one failed.
    origins: dict[str, str] = field(default_factory=dict)
    has_blank_page: bool = False
    later_problem: str = ""
    cut_short: str = ""  # which of our limits has kept entries out


@dataclass
class PollResult:
    client: str
    new: int = 0
    edited: int = 0
    retired: int = 0
    revived: int = 0
    entries: int = 0  # live, after the poll
    lists: int = 0
    is_down: bool = False
    is_empty: bool = False  # its pages answer, and give nothing
    problem: str = ""
    waiting_until: str | None = None  # as its site asked

    @property
    def has_changes(self) -> bool:
        return bool(self.new or self.edited or self.retired or self.revived)

    def __str__(self) -> str:
        text = f"{self.client}: {self.new} new, {self.edited} edited, {self.retired} retired"
        text += f", {self.revived} revived" if self.revived else ""
        text += f"; {self.entries} {'entry' if self.entries == 1 else 'entries'}"
        text += f", {counted(self.lists, 'top-k list')}" if self.lists else ""
        trouble = "down" if self.is_down else "partly read"
        text += f"; {trouble}: {self.problem}" if self.problem else ""
        text += f"; {NOTHING_READ}" if self.is_empty else ""
        if self.waiting_until:
            text += f"; the site has asked us to wait until {local_time(self.waiting_until)}"
        return text


def local_time(stamp: str) -> str:
    return f"{datetime.fromisoformat(stamp).astimezone():%a %Y-%m-%d %H:%M:%S %Z}"
