"""Makes an entry of a record: reads its kind, summary and dates from its lines and headings."""

from bisect import bisect_left
from datetime import date
from operator import attrgetter

from topkcrawl.extraction.content.description import shortened
from topkcrawl.extraction.dates.day_order import is_month_first, with_iso_days
from topkcrawl.extraction.dates.days import UNTIL, days_in, is_only_a_date, is_year_label
from topkcrawl.extraction.dates.ranges import date_range_in
from topkcrawl.extraction.dates.years import YEAR_IN_TEXT
from topkcrawl.extraction.page.model import Line
from topkcrawl.local.entries.content_area import ContentArea
from topkcrawl.local.entries.entry import MAX_TITLE_CHARS, FoundEntry
from topkcrawl.local.entries.entry_details import marked_up_span
from topkcrawl.local.entries.lines import is_all_bold
from topkcrawl.local.entries.locality import Locality
from topkcrawl.local.entries.records import Record
from topkcrawl.local.entries.words import AGO, SITE_LINK, kind_named, kind_of_address

MAX_LABEL_CHARS = 60
MIN_SUMMARY_CHARS = 50
MAX_DATE_LINE_CHARS = 90
MAX_DETAIL_LINES = 3
MAX_DOCTOR_WORDS = 6
MAX_KIND_HEADING_WORDS = 4
MAX_CALENDAR_LINE_CHARS = 10
NEAREST_HEADINGS = 2
# Below <h1>-<h6>: a bold line governs plain text, and no heading.
LABEL_LEVEL, TEXT_LEVEL = 8, 9
INDEX = attrgetter("index")
DOCTOR_TITLES = ("dr ", "dr. ", "prof ", "prof. ")


class FieldReader:
    def __init__(
        self,
        area: ContentArea,
        records: list[Record],
        client_kind: str,
        language: str | None,
        today: date,
        locality: Locality,
    ) -> None:
        self.locality = locality
        self.area, self.language, self.today = area, language, today
        self.client_kind = client_kind
        self.month_first = is_month_first(line.text for line in area.page.lines)
        inside = {line for record in records for line in record.section.lines(area.page)}
        self.labels = [
            line
            for line in area.page.lines
            if area.holds(line) and line not in inside and _is_label(line)
        ]

    def entry(self, record: Record, page_kind: str | None, default_kind: str) -> FoundEntry:
        lead, title = record.section.lead, record.title
        above = self._above(lead.line)
        kind = self._kind(record, above, page_kind) or default_kind
        lines = record.section.lines(self.area.page)
        lines = list(filter(self.area.holds, lines)) if self.area.holds(lead.line) else lines
        if above and is_only_a_date(title):
            title = f"{above[0].text.rstrip(':')}: {title}"
        first, last = self._days(record, lines, above, kind)
        summary = self._summary(record, [line for line in lines if line.index > lead.line.index])
        return FoundEntry(
            kind, title[:MAX_TITLE_CHARS], record.url, summary, first, last, record.image
        )

    def _above(self, line: Line) -> list[Line]:
        """The headings that govern a line, nearest first."""
        level, found = line.block.heading or TEXT_LEVEL, []
        for label in reversed(self.labels[: bisect_left(self.labels, line.index, key=INDEX)]):
            if (label.block.heading or LABEL_LEVEL) < level:
                level = label.block.heading or LABEL_LEVEL
                found.append(label)
        return found

    def _kind(self, record: Record, above: list[Line], page_kind: str | None) -> str | None:
        if page_kind != "headline" and record.title.lower().startswith(DOCTOR_TITLES):
            return "doctor" if record.title.count(" ") < MAX_DOCTOR_WORDS else page_kind
        near = [
            line.text
            for line in above[:NEAREST_HEADINGS]
            if line.text.count(" ") < MAX_KIND_HEADING_WORDS
        ]
        # A newspaper's "Events" section holds articles about them.
        named = filter(None, (kind_named(text, self.client_kind) for text in near))
        by_heading = None if page_kind == "headline" else next(named, None)
        return (
            by_heading
            or page_kind
            or kind_of_address((record.url or "").rpartition("/")[0], self.client_kind)
        )

    def _days(
        self, record: Record, lines: list[Line], above: list[Line], kind: str
    ) -> tuple[date | None, date | None]:
        if kind in ("shop", "department", "doctor"):
            return None, None
        stated = (
            found for line in above[:NEAREST_HEADINGS] if (found := YEAR_IN_TEXT.search(line.text))
        )
        year = next((int(found[0]) for found in stated), None)
        marked = marked_up_span(lines, self.locality)
        spans = kind in ("event", "offer")
        # In a headline or its summary, a day is the story's subject and not its date.
        texts = [
            line.text[: None if spans else MAX_DATE_LINE_CHARS]
            for line in lines
            if spans
            or (
                kind != "headline"
                if line is record.section.lead.line
                else len(line.text) < MIN_SUMMARY_CHARS
            )
        ]
        texts += filter(is_only_a_date, [_beside_title(record)])
        if spans:  # a date badge puts day and month on lines of their own
            texts.append(
                " ".join(line.text for line in lines if len(line.text) < MAX_CALENDAR_LINE_CHARS)
            )
        texts += [line.text for line in above[:1] if is_only_a_date(line.text)]
        texts = [with_iso_days(text, month_first=self.month_first) for text in texts]
        if not spans:
            days = (day for text in texts for day in days_in(text, self.language, self.today, year))
            return marked.first or next(days, None), None
        if marked.last:
            return marked.first, marked.last if marked.last != marked.first else None
        first, last = date_range_in(texts, self.language, self.today, year, marked.first)
        if kind == "offer" and not last and any(map(UNTIL.search, texts)):
            return None, first
        return first, last

    def _summary(self, record: Record, below: list[Line]) -> str | None:
        lead = record.section.lead
        rest = "" if is_only_a_date(beside := _beside_title(record)) else beside
        texts = [
            text
            for line in below
            if (line.lead.link is None or line.block.link or line.lead.link == lead.line.lead.link)
            # "3 hours ago" would make an edit of every poll.
            and (text := AGO.sub("", line.text).strip(" |·•-–"))
            and not SITE_LINK.fullmatch(text.strip(" .…>›»→"))
            and not is_only_a_date(UNTIL.sub("", text))
        ]
        prose = next((text for text in (rest, *texts) if len(text) >= MIN_SUMMARY_CHARS), None)
        return shortened(prose or " · ".join(filter(None, (rest, *texts[:MAX_DETAIL_LINES]))))


def _beside_title(record: Record) -> str:
    return record.section.lead.line.text.removeprefix(record.title).strip(" :-–—>›»→")


def _is_label(line: Line) -> bool:
    is_bold = is_all_bold(line) or is_year_label(line.text)
    is_cell = line.block.tag == "th"
    return bool(line.block.heading) or (
        is_bold and not is_cell and len(line.text) < MAX_LABEL_CHARS
    )
