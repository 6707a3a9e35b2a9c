"""What addresses say about the pages of one list."""

import re
from urllib.parse import urlencode, urlsplit

from topkcrawl.urls import query_pairs

PAGE_NAMES = r"page[-_]?(?:no|num|number)?|paged|pg|pagina|seite|slide|pagen_\d"
PAGE_PARAMETER = re.compile(PAGE_NAMES, re.IGNORECASE)
POSITION_PARAMETER = re.compile(rf"{PAGE_NAMES}|p|start|offset|from|skip|limit", re.IGNORECASE)
ENDING = r"(?P<ending>/|\.\w{3,5})?$"
NAMED_IN_PATH = re.compile(rf"[/_,-](?:{PAGE_NAMES})[/_-]?(?P<number>\d{{1,4}}){ENDING}", re.I)
NUMBER_IN_PATH = re.compile(rf"[/_,-](?:(?:{PAGE_NAMES}|p)[/_-]?)?(?P<number>\d{{1,3}}){ENDING}")
PLAIN_ENDING = re.compile(r"(?:/index)?\.\w{3,5}$|/$")
COMMENTS = re.compile(r"comment[-_]?page|[?&]cpage=|replytocom|[#/?&]comments?(?![\w-])", re.I)


def page_step(here: str, there: str) -> int:
    """1 where `there` is plainly a later page of `here`, -1 where an earlier one, else 0.

    /story/7 and /story/8 may be two articles, so those say nothing.
    """
    (stem, number, is_named), (other_stem, other, is_other_named) = _place(here), _place(there)
    if _whole(here) == other_stem and other is not None:
        return int(other == 2 or is_other_named)
    if _whole(there) == stem and number is not None:
        return -int(is_named or number > 1)
    if stem != other_stem or number is None or other is None:
        return 0
    is_plain = is_named or is_other_named or min(number, other) <= 1
    return (other > number) - (other < number) if is_plain else 0


def is_same_path(here: str, there: str) -> bool:
    """As between the pages of a chart that are told apart by a cursor."""
    ours, theirs = urlsplit(here), urlsplit(there)
    names = {name for name, _ in _query(here)} ^ {name for name, _ in _query(there)}
    return bool(names) and ours.path == theirs.path


def named_page(url: str) -> int | None:
    """The 2 of ?page=2 or /page/2."""
    parts = urlsplit(url)
    for name, value in _query(url):
        if PAGE_PARAMETER.fullmatch(name) and value.isdecimal() and len(value) < 5:
            return int(value)
    found = NAMED_IN_PATH.search(parts.path)
    return int(found["number"]) if found else None


def position(url: str) -> int | None:
    """The number by which an address may tell its page: 2 in /best/2, and 50 in ?start=50."""
    return _place(url)[1]


def without_page(url: str) -> str:
    """Where the first page usually is."""
    parts, query = urlsplit(url), _query(url)
    kept = [pair for pair in query if not POSITION_PARAMETER.fullmatch(pair[0])]
    if kept != query:
        return parts._replace(query=urlencode(kept)).geturl()
    return parts._replace(path=NUMBER_IN_PATH.sub(r"\g<ending>", parts.path)).geturl()


def _query(url: str) -> list[tuple[str, str]]:
    return query_pairs(urlsplit(url).query)


def _whole(url: str) -> str:
    return f"{PLAIN_ENDING.sub('', urlsplit(url).path)}?{sorted(_query(url))}"


def _place(url: str) -> tuple[str, int | None, bool]:
    """The address without its page number, that number, and whether it is named as one."""
    for name, value in _query(url):
        is_size = name == "limit" and len(_query(url)) > 1
        is_number = value.isdecimal() and len(value) < 7
        if POSITION_PARAMETER.fullmatch(name) and is_number and not is_size:
            return _whole(without_page(url)), int(value), name != "p"  # ?p= numbers posts too
    if found := NUMBER_IN_PATH.search(urlsplit(url).path):
        return _whole(without_page(url)), int(found["number"]), named_page(url) is not None
    return _whole(url), None, False
