"""Keeps a page's text from being read as markup.

Chats read even plain text as markup, each in its own dialect and with its own escapes or none. So
a sign is parted from what follows it, or replaced by one that looks like it.
"""

import re

ZERO_WIDTH_SPACE = "\u200b"
# Mentions, Markdown links, bracketed codes, formulas and entities.
PARTED = re.compile(
    r"(?<![^\W_])@(?=\w)|@(?=everyone|here)|\](?=\()|\[(?=\w+[:=])|\((?=(?:met|rol|chn)\))"
    r"|\$(?=\$)|&(?=#?\w+;)"
)
# Tags, <address|label> links, emphasis and code, which work with a zero-width space in them too.
REPLACED = re.compile(r"<(?=[^\s\d]|.*>)|[`\\]|(?<=\S)[*~|]|[*~|](?=\S)|(?<![^\W_])_|_(?![^\W_])")
LOOKALIKES = {"<": "‹", "`": "ˋ", "\\": "∖", "*": "∗", "~": "∼", "|": "∣", "_": "ˍ"}


def inert_text(line: str) -> str:
    line = PARTED.sub(rf"\g<0>{ZERO_WIDTH_SPACE}", line)
    return REPLACED.sub(lambda sign: LOOKALIKES[sign[0]], line)


def inert_url(url: str) -> str:
    """Percent-encodes the same signs, so that the link still works."""
    for signs in (PARTED, REPLACED):
        url = signs.sub(lambda sign: f"%{ord(sign[0]):X}", url)
    return url
