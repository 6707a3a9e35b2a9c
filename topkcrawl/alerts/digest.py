"""Writes one message's text, cut to what its service takes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from topkcrawl.alerts.markup import inert_text, inert_url
from topkcrawl.messages import counted, masked, printable

MAX_LINE_CHARS = 300
MAX_SECTION_LINES = 50


@dataclass(frozen=True)
class Digest:
    title: str  # holds no text from a page, since it becomes a mail's subject
    sections: list[list[str]]  # each a heading, an address or "", and lines

    def body(self, fits: Callable[[str], bool], *, is_for_chat: bool) -> str:
        """The text: whole lines up to the first that does not fit, then a count of the rest."""
        shown = ""
        for index, section in enumerate(self.sections):
            heading, url, *lines = section
            start = "\n".join(_start(heading, url, is_for_chat))
            later = len(self.sections) - index - 1
            text = ""
            for count in range(min(len(lines), MAX_SECTION_LINES), 0, -1):
                kept = [f"  {_as_text(line, is_for_chat)}" for line in lines[:count]]
                if count < len(lines):
                    kept.append(f"  … and {counted(len(lines) - count, 'more line')}")
                if fits(shown + (longest := "\n".join([start, *kept, "\n"])) + _rest(later)):
                    text = longest
                    break
            if not text:
                return shown + _rest(later + 1) if shown else self._brief(fits, is_for_chat)
            shown += text
        return shown.rstrip()

    def _brief(self, fits: Callable[[str], bool], is_for_chat: bool) -> str:
        """The first change on one line, for a text message or a pop-up with no more room."""
        heading, _, first, *others = self.sections[0]
        more = f", and {counted(len(others), 'more line')}" if others else ""
        whole = _as_text(f"{first} ({heading}){more}", is_for_chat)
        cuts = (whole[:end] + "…" for end in range(len(whole) - 1, 0, -1))
        rest = _rest(len(self.sections) - 1)
        bodies = (f"{line}\n{rest}".rstrip() for line in (whole, *cuts))
        return next(filter(fits, bodies), _rest(len(self.sections)))


def _start(heading: str, url: str, is_for_chat: bool) -> Iterator[str]:
    yield _as_text(heading, is_for_chat)
    if url:  # a space of any width would break the link
        url = printable(masked(url))
        yield inert_url(url) if is_for_chat else url


def _as_text(line: str, is_for_chat: bool) -> str:
    line = printable(masked(line))
    if len(line) > MAX_LINE_CHARS:
        line = line[: MAX_LINE_CHARS - 1] + "…"
    return inert_text(line) if is_for_chat else line


def _rest(count: int) -> str:
    return f"… and {count:,} more: see topkcrawl changes" if count else ""
