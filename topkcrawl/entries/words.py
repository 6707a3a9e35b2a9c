"""The words of words.toml, compiled."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from urllib.parse import unquote, urlsplit

WORDS = tomllib.loads((files(__package__) / "words.toml").read_text(encoding="utf-8"))


def _whole(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W_])(?:{words})(?![^\W_])", re.IGNORECASE)


ADVERT, AGO, SITE_LINK = (_whole(WORDS[name]) for name in ("advert", "ago", "site_link"))
BUTTON = _whole(WORDS["button"])
KIND_WORDS = {kind: _whole(words) for kind, words in WORDS["kinds"].items()}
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
    return _whole(WORDS["cues"][name])


def kind_named(text: str, client_kind: str | None = None) -> str | None:
    """The kind of entry that a heading or a menu link names."""
    kinds = FOLLOWED[client_kind] if client_kind else KIND_WORDS
    options = [(kind, KIND_WORDS[kind]) for kind in kinds]
    options += IN_A_HOSPITAL.items() if client_kind == "hospital" else ()
    return next((kind for kind, words in options if words.search(text)), None)


def kind_of_address(url: str, client_kind: str) -> str | None:
    parts = unquote(urlsplit(url).path).replace("-", " ").split("/")
    return next(filter(None, (kind_named(part, client_kind) for part in reversed(parts))), None)
