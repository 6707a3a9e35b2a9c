"""The record that topkcrawl writes for each list."""

import re
from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, field
from datetime import UTC, datetime
from types import MappingProxyType
from typing import Any, ClassVar, Literal, Self

from topkcrawl.text import word_key
from topkcrawl.urls import list_id, list_ids

FORMAT = 1
OWN_ID = re.compile("[0-9a-f]{16}")

Json = dict[str, Any]  # a JSON object, such as a record in an export
Order = Literal["asc", "desc", "none"]


class Part:
    """A record, or an object inside one. It keeps the JSON fields that its class does not name."""

    # What a user's stage or a later release added. It is no dataclass field, so that
    # `dataclasses.asdict` gives just the documented ones.
    extra: Mapping[str, Any] = MappingProxyType({})
    __dataclass_fields__: ClassVar[dict[str, Any]]

    def replace(self, **changes: Any) -> Self:
        """A copy with these fields changed. Unlike `dataclasses.replace`, it keeps `extra`."""
        changed = copy(self)
        vars(changed).update(changes)
        return changed

    def to_dict(self) -> Json:
        """Its fields as plain JSON values."""
        # Not dataclasses.asdict, which takes twenty times as long.
        own = vars(self)
        return {name: own[name] for name in self.__dataclass_fields__} | dict(self.extra)

    @classmethod
    def _from_json(cls, given: Json, **parsed: Any) -> Self:
        """A field that is missing or null takes its default. `parsed` overrides `given`."""
        names = cls.__dataclass_fields__
        known = {name: given[name] for name in names if given.get(name) is not None}
        part = cls(**known | parsed)
        if given.keys() - names:
            part.extra = {name: value for name, value in given.items() if name not in names}
        return part


@dataclass
class Cell(Part):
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

    @classmethod
    def from_dict(cls, name: str, cell: Json) -> Self:
        """Reads the attribute `name`. A cell made by hand may have only a text, or a value."""
        label, value = cell.get("label"), cell.get("value")
        text = cell.get("text") or ("" if value is None else str(value))
        return cls._from_json(cell, label=name if label is None else label, text=text)


@dataclass
class Column(Part):
    name: str
    type: str = "text"
    role: str | None = None


@dataclass
class Item(Part):
    rank: int
    name: str
    url: str | None = None
    image: str | None = None
    description: str | None = None
    attributes: dict[str, Cell] = field(default_factory=dict)
    stated_rank: int | None = None  # the page's own number, with its ties and gaps
    destination: str | None = None  # where `url` leads, without redirect or tracking
    group: str | None = None  # the category heading that it stands under

    @property
    def shown_rank(self) -> int:
        """The rank to show to people: the page's own number, if it gives one."""
        return self.rank if self.stated_rank is None else self.stated_rank

    def text_of(self, column: str) -> str | None:
        """The text of its cell in that column, if it has one."""
        return cell.text if (cell := self.attributes.get(column)) else None

    def to_dict(self) -> Json:
        cells = {name: cell.to_dict() for name, cell in self.attributes.items()}
        return super().to_dict() | {"attributes": cells}

    @classmethod
    def from_dict(cls, item: Json) -> Self:
        cells = (item.get("attributes") or {}).items()
        return cls._from_json(item, attributes={n: Cell.from_dict(n, cell) for n, cell in cells})


@dataclass(kw_only=True)
class RankedList(Part):
    """The record of one list.

    To add a field to it or to its parts, give it a default: older records are read with that.
    """

    format: int = FORMAT
    id: str
    url: str
    fetched_at: str
    title: str
    section: str | None = None  # its own heading, on a page with several lists
    main: bool = True  # each page has one main list, whose `id` is the page's
    language: str | None = None
    k: int | None = None
    concept: str | None = None
    criterion: str | None = None
    time: str | None = None
    location: str | None = None
    order: Order = "asc"
    confidence: float = 1.0
    scores: dict[str, float] = field(default_factory=lambda: {"p": 0.0, "v": 0.0})
    rendered: bool = False
    complete: bool = True
    published: str | None = None  # the day, by the page's own metadata
    modified: str | None = None
    schema: list[Column] = field(default_factory=list)
    items: list[Item]

    @property
    def heading(self) -> str:
        """The title, with the section where that tells it from the page's other lists."""
        return heading_of(vars(self))

    @property
    def fetch_time(self) -> datetime:
        return datetime.fromisoformat(self.fetched_at)

    def cell_of(self, item: Item, role: str) -> Cell | None:
        """The item's cell with that role, such as its price."""
        # A record from a program, or from the first release, has no roles.
        names = (c.name for c in self.schema if (c.role or c.name.casefold()) == role)
        return next((item.attributes[name] for name in names if name in item.attributes), None)

    def to_dict(self) -> Json:
        schema = [column.to_dict() for column in self.schema]
        items = [item.to_dict() for item in self.items]
        return super().to_dict() | {"scores": dict(self.scores), "schema": schema, "items": items}

    @classmethod
    def from_dict(cls, record: Json) -> Self:
        """Reads a line of any release's export. `to_dict` gives unknown fields back."""
        schema = list(map(Column._from_json, record.get("schema") or ()))
        items = list(map(Item.from_dict, record["items"]))
        return cls._from_json(record, schema=schema, items=items)


def shown_rank(item: Json) -> int:
    """`Item.shown_rank`, for an item as JSON."""
    rank: int = item["rank"] if item.get("stated_rank") is None else item["stated_rank"]
    return rank


def id_of(record: Json) -> str:
    """The id that a record goes by, though a program may have made it or changed its address."""
    if record.get("main") is not False:
        return list_id(record["url"])
    if OWN_ID.fullmatch(given := record.get("id") or "") and given != list_id(record["url"]):
        return given
    return list_ids(record["url"], [None, record.get("section") or record["title"]])[1]


def heading_of(record: Json) -> str:
    """The title of a record or a change, with its section where that tells it from the others."""
    title, section = record["title"], record.get("section")
    return f"{title}: {section}" if section and word_key(section) != word_key(title) else title


def rating_scale(unit: str | None) -> int | None:
    """The top of a rating's scale: 5 for the unit "/5"."""
    if unit == "%":
        return 100
    return int(unit[1:]) if unit and unit.startswith("/") and unit[1:].isdecimal() else None


def timestamp(moment: datetime) -> str:
    """The time as records write it: ISO 8601 in UTC, to the second."""
    return moment.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")
