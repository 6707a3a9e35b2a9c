"""topkcrawl.open_store(): the store, as an object."""

import os
from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any, Self, TypeVar, cast
from urllib.parse import quote

from topkcrawl.api import store_calls
from topkcrawl.api.lists import Consensus, SavedList
from topkcrawl.config import Config
from topkcrawl.errors import BadInput, StoreError
from topkcrawl.extras import require
from topkcrawl.messages import masked
from topkcrawl.processes import CallServer, ChildEnded, inherited_environment
from topkcrawl.records import Json, RankedList, timestamp
from topkcrawl.store.importing import checked_record

T = TypeVar("T")
Addable = RankedList | Mapping[str, Any]


class Store:
    """An open store, made by `open_store`. Each method may raise StoreError."""

    def __init__(self, url: str) -> None:
        self._url = url
        # Django takes one configuration for each process, and refuses calls in an event loop.
        self._child = CallServer(environment=inherited_environment(), folder=Path.cwd())
        try:
            self._call(store_calls.open_once, url)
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

    def search(
        self,
        query: str,
        *,
        limit: int = 20,
        near: Iterable[str] = (),
        sites: Iterable[str] = (),
        exclude_sites: Iterable[str] = (),
        since: date | str | None = None,
    ) -> list[SavedList]:
        """The lists that answer a query, best first. Those set in the places `near` lead.

        `since` leaves out the lists that were last written before a day, a year or an age.
        """
        choices = _texts(sites), _texts(exclude_sites), since and str(since)
        found = self._call(store_calls.search, query, limit, _texts(near), *choices)
        return list(map(SavedList.from_dict, found))

    def consensus(
        self,
        query: str,
        *,
        limit: int = 20,
        near: Iterable[str] = (),
        sites: Iterable[str] = (),
        exclude_sites: Iterable[str] = (),
        since: date | str | None = None,
    ) -> Consensus | None:
        """Those lists merged into one ranking, or None if no list answers."""
        choices = _texts(sites), _texts(exclude_sites), since and str(since)
        found = self._call(store_calls.consensus, query, limit, _texts(near), *choices)
        return Consensus(found) if found else None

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
        """The changes, oldest first. `since` is a time (by default UTC), or an age such as "7d"."""
        return self._call(store_calls.changes, url, since and str(since), item)

    def _call(self, function: Callable[..., T], *arguments: Any) -> T:
        if self._child.is_closed:
            raise StoreError("the store is closed")
        try:
            return cast(T, self._child.call(store_calls.run, self._url, function, arguments))
        except ChildEnded as error:
            raise StoreError(f"the store failed: {error}") from None
        except (StoreError, TypeError, ValueError) as error:
            raise error from None  # without the child's traceback


def open_store(url: str | os.PathLike[str] | None = None) -> Store:
    """The store at a database URL or in a SQLite file, or else the one that the commands read.

    It is created if it is missing. Raises StoreError, or ValueError for a bad address.
    """
    require("server", error=ImportError)
    if url is not None and not str(url).strip():
        raise ValueError("the store's address is empty")
    if url is not None and not (isinstance(url, str) and _has_scheme(url)):
        url = f"sqlite:///{quote(str(Path(url).expanduser().absolute()))}"
    try:
        return Store(Config.from_settings({"TOPK_DATABASE_URL": url} if url else {}).store_url())
    except BadInput as error:
        raise ValueError(str(error)) from None


def _has_scheme(url: str) -> bool:
    return "://" in url or url.lower().startswith(("sqlite:", "postgres:", "postgresql:"))


def _texts(given: Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)


def _record(given: object) -> RankedList:
    if isinstance(given, RankedList):
        return checked_record(given.to_dict())
    if not isinstance(given, Mapping):
        raise TypeError(f"add() takes a RankedList or its dict, not {type(given).__name__}")
    return checked_record({"fetched_at": timestamp(datetime.now(UTC))} | dict(given))
