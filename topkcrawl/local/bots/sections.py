"""Chooses which of a page's section links a bot follows."""

import re
from urllib.parse import unquote, urlsplit

from topkcrawl.local.entries.words import kind_named
from topkcrawl.urls import list_id, site_of, web_url

MAX_SECTIONS = 12
ENDING = re.compile(r"\.\w{2,5}$")
INDEX = re.compile(r"/(?:index|home(?:page)?|default|start(?:seite)?|welcome|main)$", re.IGNORECASE)
LANGUAGE = re.compile(r"/[a-z]{2}(?:[-_][a-z]{2})?", re.IGNORECASE)


def sections_to_follow(asked: str, url: str, linked: list[str], client_kind: str) -> list[str]:
    """The sections to read: any from a site's front page, and from a sub-site's those below it.

    A page that is itself a section gives none. `url` is where the request for `asked` ended.
    """
    folder = _folder(url)
    name = f"{folder.rpartition('/')[2]} {urlsplit(url).query}"
    was_sent_home = asked != url and site_of(asked) == site_of(url) and not _folder(asked)
    if was_sent_home:
        folder = ""
    elif kind_named(re.sub(r"[-_=&+]", " ", unquote(name)), client_kind):
        return []
    is_site = not folder or LANGUAGE.fullmatch(folder)
    sections = {
        list_id(link): link
        for link in filter(None, map(web_url, linked))
        if site_of(link) == site_of(url) and (is_site or _folder(link).startswith(f"{folder}/"))
    }
    sections.pop(list_id(url), None)
    return list(sections.values())[:MAX_SECTIONS]


def _folder(url: str) -> str:
    return INDEX.sub("", ENDING.sub("", urlsplit(url).path.rstrip("/")))
