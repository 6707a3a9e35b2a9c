"""Puts counts, URLs and text from pages into messages, safely and without secrets."""

import re
import shutil
import sys
from collections.abc import Iterator

ERASE_LINE = "\r\x1b[K"
PROGRESS_INTERVAL = 0.25  # seconds between redraws of a progress line
MASK = "***"
CREDENTIALS = re.compile(r"(?<=://)[^/\n]*@")
# A URL that was refused may lack its slashes, or have one in its password.
MALFORMED_CREDENTIALS = re.compile(r"(?<=:)(?!//).*@")
PASSWORD_PARAMETER = re.compile(r"(?<=password=)[^&']*")
SECRET_SETTING = re.compile("PASS|SECRET|TOKEN|_KEY|HEADERS")


class ProgressLine:
    """A line on standard error that is drawn again in place. For a terminal only."""

    is_drawn = False

    def draw(self, text: str) -> None:
        width = shutil.get_terminal_size().columns - 1
        print(ERASE_LINE + text[:width], end="", file=sys.stderr, flush=True)
        self.is_drawn = True

    def erase(self) -> None:
        if self.is_drawn:
            print(ERASE_LINE, end="", file=sys.stderr, flush=True)
        self.is_drawn = False


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def reasons(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {reason}" for reason, count in counts.items())


def skipped_lines(counts: dict[str, int]) -> Iterator[str]:
    """The lines of a run's summary about the pages that gave no list."""
    if counts:
        yield f"Skipped: {reasons(counts)}"
    if parts := counts.get("incomplete"):
        lists = counted(parts, "incomplete list")
        yield f"Withheld: {lists}; set TOPK_PARTIAL=1 to get such parts, marked complete: false"


def masked(text: str, *, is_malformed: bool = False) -> str:
    """The text with a mask in place of the credentials of any URL in it."""
    credentials = MALFORMED_CREDENTIALS if is_malformed else CREDENTIALS
    return PASSWORD_PARAMETER.sub(MASK, credentials.sub(f"{MASK}@", text))


def masked_settings(settings: dict[str, str]) -> dict[str, str]:
    return {
        name: MASK if SECRET_SETTING.search(name) else masked(value)
        for name, value in settings.items()
    }


def without_password(uri: str) -> str:
    """The URI without its credentials, but still valid: a JOBDIR names its outputs by it."""
    return CREDENTIALS.sub("", uri)


def printable(text: str) -> str:
    """The text as one line without control characters, so that it cannot steer a terminal."""
    return "".join(char for char in " ".join(text.split()) if char.isprintable())
