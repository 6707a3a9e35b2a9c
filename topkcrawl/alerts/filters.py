"""Which changes an alert tells."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from topkcrawl.errors import BadInput
from topkcrawl.extraction.content.values.numbers import decimal_mark
from topkcrawl.extraction.content.values.parse import TEXT, Value, read_value
from topkcrawl.extraction.content.values.prices import price_in
from topkcrawl.extraction.content.values.ranges import read_range
from topkcrawl.messages import printable
from topkcrawl.records import Json, RankedList
from topkcrawl.store.wording import is_price, with_stated_ranks
from topkcrawl.text import wording_key

KINDS = ("added", "removed", "moved", "price", "changed")


@dataclass(frozen=True)
class Filters:
    """With a price's threshold, only such falls and the named `kinds` pass."""

    kinds: tuple[str, ...] = ()
    top: int | None = None
    ignore: tuple[str, ...] = ()  # columns
    price_below: float | None = None
    price_drop: float | None = None  # in percent

    @classmethod
    def checked(
        cls,
        kinds: Iterable[str] = (),
        top: int | None = None,
        ignore: Iterable[str] = (),
        price_below: float | None = None,
        price_drop: float | None = None,
    ) -> "Filters":
        """Raises BadInput."""
        kinds = tuple(dict.fromkeys(kind.strip().lower() for kind in kinds))
        ignore = tuple(map(printable, ignore))
        if unknown := [kind for kind in kinds if kind not in KINDS]:
            raise BadInput(f"a kind of change is one of {', '.join(KINDS)}, not {unknown[0]!r}")
        if top is not None and top < 1:
            raise BadInput("the top to watch needs at least 1 place")
        if not all(ignore):
            raise BadInput("a column to ignore needs a name")
        if price_below is not None and not 0 < price_below < math.inf:
            raise BadInput("the price to fall below must be a number above 0")
        if price_drop is not None and not 0 < price_drop <= 100:
            raise BadInput("a price's drop is a percentage above 0 and up to 100")
        return cls(kinds, top, ignore, price_below, price_drop)

    @property
    def watches_prices(self) -> bool:
        return bool(self.price_below or self.price_drop)

    def passing(self, rows: list[Json], record: RankedList) -> list[Json]:
        """Those that pass, of the changes that led to the record."""
        ranks = {item.name: item.shown_rank for item in reversed(record.items)}
        ignored = set(map(wording_key, self.ignore))
        return [
            row
            for row in rows
            if wording_key(row["attribute"] or "") not in ignored
            and (not self.top or _best_rank(row, ranks) <= self.top)
            and self._is_of_a_kind(with_stated_ranks(row), record)
        ]

    def in_words(self) -> str:
        falls = [f"below {self.price_below:,.10g}"] if self.price_below else []
        falls += [f"by {self.price_drop:g}% or more"] if self.price_drop else []
        kinds = [kind for kind in self.kinds if kind != "price" or not falls]
        kinds += [f"a price that falls {' or '.join(falls)}"] if falls else []
        parts = [f"only {', '.join(kinds)}"] if kinds else []
        parts += [f"within the top {self.top}"] if self.top else []
        parts += [f"ignoring {', '.join(self.ignore)}"] if self.ignore else []
        return "; ".join(parts)

    def _is_of_a_kind(self, row: Json, record: RankedList) -> bool:
        if is_price(row, record):
            if self.watches_prices:
                return self._has_fallen(row, record.language)
            if "price" in self.kinds:
                return True
        return row["kind"] in self.kinds or not (self.kinds or self.watches_prices)

    def _has_fallen(self, row: Json, language: str | None) -> bool:
        old, new = (_price(row[end], row["attribute"], language) for end in ("old", "new"))
        if not isinstance(new.value, int | float):
            return False
        is_low = bool(self.price_below and new.value < self.price_below)
        if not isinstance(old.value, int | float):  # as when it was sold out
            return is_low
        if new.value >= old.value or (old.unit and new.unit and old.unit != new.unit):
            return False
        drop = round(100 * (old.value - new.value) / abs(old.value or 1), 6)
        return is_low or drop >= (self.price_drop or math.inf)


def _best_rank(row: Json, ranks: dict[str, int]) -> float:
    """The item's better rank, of those before and after the change."""
    shown = with_stated_ranks(row)
    if shown["kind"] == "changed":
        return ranks.get(row["name"], math.inf)
    return float(min(rank for rank in (shown["old"], shown["new"]) if rank is not None))


def _price(text: str | None, label: str, language: str | None) -> Value:
    """The price to pay, which is the lower end of a range. "Free" is nothing to pay."""
    if not text:
        return TEXT
    if wording_key(text) == "free":
        return Value("money", 0)
    paid = price.text if (price := price_in(text, language, label)) else text
    ends = read_range(paid, label, language, decimal_mark((), language))
    return ends.low if ends else read_value(paid, label, language)
