"""topkcrawl.open_store(): the store, as an object."""

import os
from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self, TypeVar
from urllib.parse import quote

from topkcrawl.api import store_calls
from topkcrawl.api.errors import StoreError, require_extra
from topkcrawl.api.lists import SavedList
from topkcrawl.messages import masked
from topkcrawl.processes import CallServer, ChildEnded, inherited_environment
from topkcrawl.records import Json, RankedList, timestamp
from topkcrawl.store.importing import checked_record

T = TypeVar("T")
Addable = RankedList | Mapping[str, Any]


class Store:
    """Made by `open_store`. Each method may raise StoreError."""

    def __init__(self, url: str | None) -> None:
        # Django takes one configuration for each process, and refuses calls in an event loop.
        self._child = CallServer(environment=inherited_environment(), folder=Path.cwd())
        try:
            self._url = self._in_child(store_calls.store_url, url)
            self._call(store_calls.check)
        except BaseException:
            self.close()
            raise

    def __repr__(self) -> str:
        return f"<Store {masked(self._url)}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._child.close()

    def add(self, lists: Addable | Iterable[Addable]) -> int:
        """Saves a list or a record, or many. Returns how many were new or had changed.

        If one is not valid, this raises ValueError and saves none.
        """
        is_one = isinstance(lists, Mapping | str) or not isinstance(lists, Iterable)
        given: Any = [lists] if is_one else lists
        records = sorted(map(_record, given), key=lambda record: record.fetched_at)
        return self._call(store_calls.add, records)

    def lists(self, url: str | None = None) -> list[SavedList]:
        """Every list as it was last read well, or only the one at that address."""
        return list(map(SavedList.from_dict, self._call(store_calls.lists, url)))

    def search(self, query: str, *, limit: int = 20, near: Iterable[str] = ()) -> list[SavedList]:
        """The lists that answer a query, best first. Those set in the places `near` lead."""
        found = self._call(store_calls.search, query, limit, _places(near))
        return list(map(SavedList.from_dict, found))

    def consensus(self, query: str, *, limit: int = 20, near: Iterable[str] = ()) -> Json | None:
        """Those lists merged into one ranking, or None if no list answers."""
        return self._call(store_calls.consensus, query, limit, _places(near))

    def item(self, name: str) -> Json | None:
        """Where an item stands, or None if no list has ever held it."""
        return self._call(store_calls.item, name)

    def changes(
        self,
        url: str | None = None,
        *,
        since: datetime | str | None = None,
        item: str | None = None,
    ) -> list[Json]:
        """Oldest first. `since` is a time, which is UTC unless it has a zone, or an age as "7d"."""
        return self._call(store_calls.changes, url, since and str(since), item)

    def _call(self, function: Callable[..., T], *arguments: Any) -> T:
        answer: T = self._in_child(store_calls.run, self._url, function, arguments)
        return answer

    def _in_child(self, function: Callable[..., T], *arguments: Any) -> T:
        if self._child.is_closed:
            raise StoreError("the store is closed")
        try:
            return self._child.call(function, *arguments)
        except ChildEnded as error:
            raise StoreError(f"the store failed: {error}") from None


def open_store(url: str | os.PathLike[str] | None = None) -> Store:
    """The store at a database URL or in a SQLite file, or else the one that the commands read.

    It is created if it is missing. Raises StoreError, or ValueError for a bad address.
    """
    require_extra("server")
    if url is not None and not str(url).strip():
        raise ValueError("the store's address is empty")
    if url is not None and not (isinstance(url, str) and _has_scheme(url)):
        url = f"sqlite:///{quote(str(Path(url).expanduser().absolute()))}"
    return Store(url)


def _has_scheme(url: str) -> bool:
    return "://" in url or url.lower().startswith(("sqlite:", "postgres:", "postgresql:"))


def _places(near: Iterable[str]) -> list[str]:
    return [near] if isinstance(near, str) else list(near)


def _record(given: object) -> RankedList:
    if isinstance(given, RankedList):
        return checked_record(given.to_dict())
    if not isinstance(given, Mapping):
        raise TypeError(f"add() takes a RankedList or its dict, not {type(given).__name__}")
    return checked_record({"fetched_at": timestamp(datetime.now(UTC))} | dict(given))
