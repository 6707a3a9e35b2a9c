"""Finds a record's phone number, and keeps it as the page writes it."""

import re
from collections.abc import Sequence
from urllib.parse import unquote

from topkcrawl.extraction import languages
from topkcrawl.extraction.page.model import Line

NUMBER = re.compile(r"(?<![\w.])[+(]{0,2}\d(?:[\d()./‑–-]| (?=[\d(/–-])){3,24}\d(?![\w:])")
FAX_WORD = languages.regex("entries.details.fax")
FAX = re.compile(rf"\b(?:{FAX_WORD}|f)\b\W*$", re.IGNORECASE)
FAX_AFTER = re.compile(rf"\s?\({FAX_WORD}\)", re.IGNORECASE)
CALL = re.compile(rf"(?:\b{languages.regex('entries.labels.phone')}\b|[☎📞✆])\W*$", re.IGNORECASE)
OPENS = re.compile(r"(?:^|[|·•,;–—-])\s*$")
NO_PHONE = re.compile(r"\d\d?[./-]\d\d?[./-]\d{2,4}|\d{4}-\d\d-\d\d|\d\d?\.\d\d ?[-–] ?\d\d?\.\d\d")
YEARS = re.compile(r"(?:19|20)\d\d ?[-–/] ?(?:19|20)\d\d")
DIGITS = range(6, 16)


def phone_in(text: str) -> str | None:
    """The first phone number in a text that is known to hold one."""
    numbers = (found for found in NUMBER.finditer(text) if not _is_other(found))
    return next((found[0] for found in numbers), None)


def phone_of(lines: Sequence[Line], country: str | None) -> str | None:
    """A record's phone number. One with no label or link must stand apart and be valid there."""
    for above, line in zip([None, *lines], lines, strict=False):
        if above and FAX.fullmatch(above.text):
            continue
        for found in NUMBER.finditer(line.text):
            before = line.text[: found.start()]
            if not _is_other(found) and (
                CALL.search(before) or (OPENS.search(before) and _is_valid(found[0], country))
            ):
                return found[0]
        for text, node in line.pieces:
            is_call = (node.link or "").lower().startswith("tel:")
            if is_call and not re.search(FAX_WORD, line.text, re.IGNORECASE):
                return phone_in(text) or phone_in(unquote(node.link or "")[4:].lstrip("/"))
    return None


def _is_other(found: re.Match[str]) -> bool:
    """Whether the digits are something else: a date, a time, a range of years or a fax number."""
    return bool(
        sum(map(str.isdecimal, found[0])) not in DIGITS
        or NO_PHONE.fullmatch(found[0].partition(" - ")[0])
        or NO_PHONE.fullmatch(found[0])
        or YEARS.fullmatch(found[0])
        or FAX.search(found.string[: found.start()])
        or FAX_AFTER.match(found.string, found.end())
    )


def _is_valid(number: str, country: str | None) -> bool:
    # Imported here, since most pages never need it.
    from phonenumbers import Leniency, PhoneNumberMatcher

    matches = PhoneNumberMatcher(number, country, leniency=Leniency.VALID)
    return matches.has_next() and matches.next().raw_string == number
