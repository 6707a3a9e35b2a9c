"""Loads dateparser's words. Its parser is not used: it takes as long to warm up as ten pages."""

from typing import Any


def locale_words(language: str | None) -> dict[str, Any]:
    """dateparser's words for the language, or none if it does not know it."""
    # Imported here, since most pages and commands never need it.
    from dateparser.data import language_order
    from dateparser.languages.loader import default_loader

    return dict(default_loader.get_locale(language).info) if language in language_order else {}
