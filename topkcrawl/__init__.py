"""Recognise top-k pages, and turn each into a ranked list and a table of attributes."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from topkcrawl.api.lists import Consensus as Consensus
    from topkcrawl.api.lists import RankedList as RankedList
    from topkcrawl.api.lists import SavedList as SavedList
    from topkcrawl.api.pages import extract as extract
    from topkcrawl.api.pages import extract_all as extract_all
    from topkcrawl.api.pages import extract_guesses as extract_guesses
    from topkcrawl.api.pages import fetch as fetch
    from topkcrawl.api.pages import fetch_all as fetch_all
    from topkcrawl.api.pages import fetch_guesses as fetch_guesses
    from topkcrawl.api.store import Store as Store
    from topkcrawl.api.store import open_store as open_store
    from topkcrawl.errors import FetchError as FetchError
    from topkcrawl.errors import StoreError as StoreError
    from topkcrawl.records import Cell as Cell
    from topkcrawl.records import Column as Column
    from topkcrawl.records import Item as Item

# Each is imported on first use, so that `import topkcrawl.config` does not load them all.
_MODULE_OF = {
    **dict.fromkeys(("FetchError", "StoreError"), "errors"),
    **dict.fromkeys(("Consensus", "RankedList", "SavedList"), "api.lists"),
    **dict.fromkeys(("extract", "extract_all", "extract_guesses"), "api.pages"),
    **dict.fromkeys(("fetch", "fetch_all", "fetch_guesses"), "api.pages"),
    **dict.fromkeys(("Store", "open_store"), "api.store"),
    **dict.fromkeys(("Cell", "Column", "Item"), "records"),
}
__all__ = sorted(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
