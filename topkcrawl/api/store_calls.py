"""The functions behind a Store's methods, which run in its child process, or in the portal."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from topkcrawl.api.moments import read_moment
from topkcrawl.errors import BadInput, StoreError
from topkcrawl.records import Json, RankedList
from topkcrawl.store.importing import load_record
from topkcrawl.urls import typed_url

if TYPE_CHECKING:
    from topkcrawl.search.selection import Selection

T = TypeVar("T")
MAX_LIMIT = 1000  # lists in one search


def run(url: str, function: Callable[..., T], arguments: tuple[Any, ...]) -> T:
    """Calls the function with the store open, and raises only errors that the docs name."""
    from django.db import Error, close_old_connections

    from topkcrawl.store import database

    try:
        open_once(url)
        close_old_connections()  # the server may have dropped it since the last call
        return function(*arguments)
    except database.StoreError as error:
        raise StoreError(str(error)) from None
    except Error as error:
        raise StoreError(f"the store failed: {database.one_line(error)}") from None
    except (BadInput, ValueError) as error:
        raise ValueError(str(error)) from None


@cache
def open_once(url: str) -> None:
    from topkcrawl.store.database import open_store

    open_store(url)


def add(records: list[RankedList]) -> int:
    return sum(load_record(record) in ("new", "changed") for record in records)


def lists(url: str | None) -> list[Json]:
    return list(each_list(url))


def each_list(url: str | None, offset: int = 0) -> Iterator[Json]:
    from topkcrawl.store.lists import current_records

    return current_records(_address(url), offset)


def search(query: str, limit: int, near: list[str], *choices: Any) -> list[Json]:
    """`choices` are the arguments of `read_selection`, here and in `consensus`."""
    found = read_selection(*choices).search(_text(query, "the query"), _limit(limit), near)
    return [hit.to_dict() for hit in found.hits]


def consensus(query: str, limit: int, near: list[str], *choices: Any) -> Json | None:
    from topkcrawl.search.consensus import find_consensus

    return find_consensus(_text(query, "the query"), _limit(limit), near, read_selection(*choices))


def read_selection(
    sites: Sequence[str] = (), exclude_sites: Sequence[str] = (), since: str | None = None
) -> "Selection":
    """The sites and the date as a user typed them. Raises BadInput or BadQuery."""
    from topkcrawl.search.selection import Selection

    return Selection.of(sites, exclude_sites, read_moment(since, "since").date() if since else None)


def item(name: str) -> Json | None:
    from topkcrawl.store.entities.aliases import current_aliases
    from topkcrawl.store.entities.standing import standing

    current_aliases()  # a fault in the file is raised, as by the commands
    return standing(_text(name, "the name"))


def changes(url: str | None, since: str | None, item: str | None) -> list[Json]:
    return list(each_change(url, since, item))


def each_change(url: str | None, since: str | None, item: str | None) -> Iterator[Json]:
    from topkcrawl.store import history
    from topkcrawl.store.entities.aliases import current_aliases

    current_aliases()
    moment = read_moment(since, "since") if since else None
    name = None if item is None else _text(item, "the name")
    batches = history.changes(_address(url), moment, name)
    return (history.change_as_json(change) for _, batch in batches for change in batch)


def _limit(limit: int) -> int:
    if not isinstance(limit, int) or not 1 <= limit <= MAX_LIMIT:
        raise ValueError(f"limit takes a number from 1 to {MAX_LIMIT}")
    return limit


def _address(url: str | None) -> str | None:
    return None if url is None else typed_url(_text(url, "the address")) or url


def _text(text: str, what: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"{what} must be str, not {type(text).__name__}")
    if not text.strip():
        raise ValueError(f"{what} is empty")
    return text.strip()
