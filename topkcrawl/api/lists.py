"""The lists that the Python interface returns: records that can also show themselves."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from topkcrawl import records
from topkcrawl.extras import require

if TYPE_CHECKING:
    from pandas import DataFrame


class RankedList(records.RankedList):
    """One page's list. Its attributes are the fields of the record."""

    def to_pandas(self) -> "DataFrame":
        """A row for each item, with typed columns. It needs the `pandas` extra."""
        require("pandas", "pandas", error=ImportError)
        from topkcrawl.api.frames import data_frame

        return data_frame(self.to_dict())

    def _repr_html_(self) -> str:
        from topkcrawl.api.notebook import html_table

        return html_table(self.to_dict())


@dataclass
class SavedItem(records.Item):
    entity: str | None = None


@dataclass(kw_only=True)
class SavedList(RankedList):
    """A list from the store, with the fields that `topkcrawl search --json` adds."""

    stale: bool = False
    stale_since: str | None = None
    match: dict[str, Any] | None = None

    @classmethod
    def from_dict(cls, record: dict[str, Any]) -> Self:
        saved = super().from_dict(record)
        saved.items = list(map(SavedItem.from_dict, record["items"]))
        return saved


class Consensus(dict[str, Any]):
    """What `topkcrawl search --consensus --json` prints."""

    def to_pandas(self) -> "DataFrame":
        """A row for each item, with the columns of the CSV file. It needs the `pandas` extra."""
        require("pandas", "pandas", error=ImportError)
        from topkcrawl.api.frames import consensus_frame

        return consensus_frame(self)
