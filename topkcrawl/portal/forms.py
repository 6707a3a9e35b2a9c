"""What the owners' and operators' forms share: reading typed text, and wording its mistakes."""

import re

# A comma may also be a part of an address.
BETWEEN_ADDRESSES = re.compile(r"[,;]?(?:\s+|$)|[,;](?=https?://)")


def addresses(text: str) -> list[str]:
    return list(filter(None, BETWEEN_ADDRESSES.split(text)))


def sentence(error: object) -> str:
    text = str(error).removesuffix(".")
    return f"{text[:1].upper()}{text[1:]}."
