"""An entry as it is read from a page: a headline, event, offer, shop or the like."""

import datetime
from dataclasses import dataclass, field, fields, replace

from topkcrawl.urls import list_id

CLIENT_KINDS = ("mall", "news", "hospital", "other")
KINDS = ("headline", "offer", "shop", "event", "department", "doctor", "notice")
# What a page's entries are called when nothing says more, as on a home page.
VAGUE_KINDS = ("headline", "notice")
DETAILS = ("time", "place", "speciality", "floor", "category", "phone")
MAX_TITLE_CHARS = 300
MAX_ENTRIES = 5000  # of one client, and so of one page
CANCELLED = "cancelled"  # the kind of a calendar's note that an event is off; it is never shown


@dataclass(frozen=True)
class FoundEntry:
    kind: str
    title: str
    url: str | None = None  # its own link, where it has one
    summary: str | None = None
    date: datetime.date | None = None  # published, or an event's first day
    ends: datetime.date | None = None  # the last day of an event or offer
    image: str | None = None
    # By the names in DETAILS. `time` is local: "19:30" or "19:30–21:00".
    details: dict[str, str] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        """Drops a link that cannot be compared, such as a firm's name after "http://"."""
        try:
            if self.url:
                list_id(self.url)
        except ValueError:
            object.__setattr__(self, "url", None)

    @property
    def start_time(self) -> str:
        return self.details.get("time", "")[:5]

    def starts_apart_from(self, other: "FoundEntry") -> bool:
        """Whether both give a time of day, and not the same."""
        return len({self.start_time, other.start_time} - {""}) > 1

    def filled_from(self, other: "FoundEntry") -> "FoundEntry":
        """This entry, with its empty fields taken from the other."""
        known = {field.name: getattr(self, field.name) for field in fields(self)}
        known["details"] = other.details | self.details
        return replace(other, **{name: value for name, value in known.items() if value})

    def is_same(self, other: "FoundEntry") -> bool:
        """Whether the two describe the same thing, by link or else by title."""
        if self.url and other.url:
            return list_id(self.url) == list_id(other.url) and self._dates_agree(other)
        return self.title.casefold() == other.title.casefold() and self._dates_agree(other)

    def _dates_agree(self, other: "FoundEntry") -> bool:
        # An event that recurs has one name and page, and many days.
        return self.kind != "event" or not self.date or other.date in (None, self.date)
