"""How counts, addresses and foreign text are put into a message."""

import re

ERASE_LINE = "\r\x1b[K"
PROGRESS_INTERVAL = 0.25  # seconds between redraws of a progress line
MASK = "***"
CREDENTIALS = re.compile(r"(?<=://)[^/\n]*@")
# A URL that was refused may lack its slashes, or have one in its password.
MALFORMED_CREDENTIALS = re.compile(r"(?<=:)(?!//).*@")
PASSWORD_PARAMETER = re.compile(r"(?<=password=)[^&']*")
SECRET_SETTING = re.compile("PASS|SECRET|TOKEN|_KEY|HEADERS")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def reasons(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {reason}" for reason, count in counts.items())


def withheld(count: int) -> str:
    lists = counted(count, "incomplete list")
    return f"Withheld: {lists}; set TOPK_PARTIAL=1 to get such parts, marked complete: false"


def masked(text: str, *, is_malformed: bool = False) -> str:
    """With a mask for the credentials of any URL in it."""
    credentials = MALFORMED_CREDENTIALS if is_malformed else CREDENTIALS
    return PASSWORD_PARAMETER.sub(MASK, credentials.sub(f"{MASK}@", text))


def masked_settings(settings: dict[str, str]) -> dict[str, str]:
    return {
        name: MASK if SECRET_SETTING.search(name) else masked(value)
        for name, value in settings.items()
    }


def without_password(uri: str) -> str:
    """Still a valid address, and so fit to be a name: a JOBDIR knows its outputs by it."""
    return CREDENTIALS.sub("", uri)


def printable(text: str) -> str:
    """One line without control characters, so that foreign text cannot steer a terminal."""
    return "".join(char for char in " ".join(text.split()) if char.isprintable())
