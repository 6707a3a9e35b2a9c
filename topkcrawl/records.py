"""The record that topkcrawl writes for each list."""

from dataclasses import dataclass, field, fields
from datetime import UTC, datetime
from typing import Any, Literal, Self

FORMAT = 1

Order = Literal["asc", "desc", "none"]


@dataclass
class Cell:
    """One attribute of one item: the page's own label and text, and the value read from it."""

    label: str
    text: str
    value: int | float | str | None = None
    unit: str | None = None
    value_max: int | float | None = None  # a range's upper end; `value` is the lower
    base_value: int | float | None = None
    base_value_max: int | float | None = None
    base_unit: str | None = None
    currency: str | None = None  # ISO 4217
    period: str | None = None


@dataclass
class Column:
    name: str
    type: str
    role: str | None = None


@dataclass
class Item:
    rank: int
    name: str
    url: str | None = None
    image: str | None = None
    description: str | None = None
    attributes: dict[str, Cell] = field(default_factory=dict)
    stated_rank: int | None = None  # the page's own number, with its ties and gaps
    destination: str | None = None  # where `url` leads, without redirect or tracking


@dataclass(kw_only=True)
class RankedList:
    format: int = FORMAT
    id: str
    url: str
    fetched_at: str
    title: str
    language: str | None
    k: int | None
    concept: str | None
    criterion: str | None
    time: str | None
    location: str | None
    order: Order
    confidence: float
    scores: dict[str, float]
    rendered: bool
    complete: bool
    schema: list[Column]
    items: list[Item]

    def to_dict(self) -> dict[str, Any]:
        """The record as plain JSON values."""
        # Not dataclasses.asdict, which takes twenty times as long.
        items = [
            vars(item) | {"attributes": {n: dict(vars(c)) for n, c in item.attributes.items()}}
            for item in self.items
        ]
        schema = [dict(vars(column)) for column in self.schema]
        own = {entry.name: getattr(self, entry.name) for entry in fields(self)}
        return own | {"scores": dict(self.scores), "schema": schema, "items": items}

    @classmethod
    def from_dict(cls, record: dict[str, Any]) -> Self:
        """Takes a line of an export. Fields that this release does not know are left out."""
        items = []
        for item in record["items"]:
            cells = {name: Cell(**_known(Cell, cell)) for name, cell in item["attributes"].items()}
            items.append(Item(**_known(Item, item | {"attributes": cells})))
        schema = [Column(**_known(Column, column)) for column in record["schema"]]
        return cls(**_known(cls, record | {"schema": schema, "items": items}))


def _known(kind: type, values: dict[str, Any]) -> dict[str, Any]:
    return {entry.name: values[entry.name] for entry in fields(kind) if entry.name in values}


def shown_rank(item: dict[str, Any]) -> int:
    """For people: the page's own number, where it gives one and the record has kept it."""
    rank: int = item["rank"] if item.get("stated_rank") is None else item["stated_rank"]
    return rank


def timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")
