"""Patterns for what local sites call their parts, from each language's entries.toml."""

import re
from functools import cache
from urllib.parse import unquote, urlsplit

from topkcrawl.extraction import languages


def _whole(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W_])(?:{words})(?![^\W_])", re.IGNORECASE)


def _pattern(key: str) -> re.Pattern[str]:
    """Matches the key's words, whole and in any case."""
    return _whole(languages.regex(f"entries.{key}"))


ADVERT, AGO, SITE_LINK, BUTTON = map(_pattern, ("advert", "ago", "site_link", "button"))
KIND_WORDS = {kind: _pattern(f"kinds.{kind}") for kind in languages.keys_of("entries.kinds")}
# A town hall's "departments" and a newspaper's "shop" are not what their readers follow.
FOLLOWED = {
    "mall": ("notice", "offer", "event", "shop", "headline"),
    "hospital": ("notice", "event", "doctor", "department", "headline"),
    "news": ("event", "headline"),
    "other": ("notice", "offer", "event", "shop", "headline"),
}
IN_A_HOSPITAL = {"doctor": _whole("directory|team"), "department": _whole("services")}


@cache
def cue(name: str) -> re.Pattern[str]:
    return _pattern(f"cues.{name}")


def kind_named(text: str, client_kind: str | None = None) -> str | None:
    """The kind of entry that a heading or a menu link names."""
    kinds = FOLLOWED[client_kind] if client_kind else KIND_WORDS
    options = [(kind, KIND_WORDS[kind]) for kind in kinds]
    options += IN_A_HOSPITAL.items() if client_kind == "hospital" else ()
    return next((kind for kind, words in options if words.search(text)), None)


def kind_of_address(url: str, client_kind: str) -> str | None:
    parts = unquote(urlsplit(url).path).replace("-", " ").split("/")
    return next(filter(None, (kind_named(part, client_kind) for part in reversed(parts))), None)
