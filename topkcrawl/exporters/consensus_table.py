"""Lays out a consensus: in typed columns for programs, and in words for people."""

from collections.abc import Collection, Iterator

from topkcrawl.records import Json, heading_of, shown_rank

# Each column with its kind, as in rows.py.
COLUMNS = {
    "rank": "integer",
    "name": "text",
    "lists": "integer",
    "sites": "integer",
    "mean_rank": "value",
    "best_rank": "integer",
    "price_min": "value",
    "price_max": "value",
    "price_currency": "text",
    "price_period": "text",
    "prices": "text",
    "mean_rating": "value",
    "ratings": "text",
    "awards": "text",
    "sources": "text",
    "source_urls": "text",
    "source_ids": "text",
    "score": "value",
    "entity": "text",
}
FIGURES = ("Lists", "Mean rank", "Best rank")


def typed_rows(consensus: Json) -> Iterator[Json]:
    """A row for each item. The `price_` columns hold its commonest currency and period."""
    for item in consensus["items"]:
        price, sources = item["prices"][0] if item["prices"] else {}, item["sources"]
        texts = {
            "prices": map(_price_in_words, item["prices"]),
            "ratings": item["ratings"],
            "awards": item["awards"],
            "sources": (f"{_site(each)} {place_of(each)} ({_day(each)})" for each in sources),
            "source_urls": (each["url"] for each in sources),
            "source_ids": (each["id"] for each in sources),
        }
        row = item | {f"price_{part}": value for part, value in price.items()}
        row |= {name: "; ".join(parts) or None for name, parts in texts.items()}
        yield {name: row.get(name) for name in COLUMNS}


def shown_table(consensus: Json, without: Collection[str] = ()) -> Json:
    """The `headings` between name and sources, the `rows` with their `cells`, and the `lists`.

    A column that no row fills is left out, as are those in `without`. Each list and source gains
    the list's `number`.
    """
    lists = [
        each | {"number": number, "heading": heading_of(each), "remarks": _remarks(each)}
        for number, each in enumerate(consensus["lists"], 1)
    ]
    numbers = {each["list_id"]: each["number"] for each in lists}
    texts = [_texts(item, len(lists)) for item in consensus["items"]]
    headings = [name for name in next(iter(texts), ()) if any(row[name] for row in texts)]
    headings = [name for name in headings if name not in without]
    rows = [
        item
        | {"cells": [{"text": own[name], "is_figure": name in FIGURES} for name in headings]}
        | {
            "sources": [
                each | {"number": numbers[each["list_id"]], "place": place_of(each)}
                for each in item["sources"]
            ]
        }
        for item, own in zip(consensus["items"], texts, strict=True)
    ]
    columns = [{"text": name, "is_figure": name in FIGURES} for name in headings]
    return {"headings": columns, "rows": rows, "lists": lists}


def place_of(source: Json) -> str:
    place = "listed" if source["alphabetical"] else f"#{shown_rank(source)}"
    return f"{place} own" if source["own"] else place


def _texts(item: Json, lists: int) -> dict[str, str]:
    return {
        "Lists": f"{item['lists']} of {lists}",
        "Mean rank": f"{item['mean_rank']:.1f}" if item["mean_rank"] else "",
        "Best rank": str(item["best_rank"] or ""),
        "Price": "; ".join(map(_price_in_words, item["prices"])),
        "Ratings": "; ".join(item["ratings"]),
        "Awards": "; ".join(item["awards"]),
    }


def _price_in_words(price: Json) -> str:
    amounts = "–".join(dict.fromkeys(_amount(price[end]) for end in ("min", "max")))
    currency = price["currency"]
    text = f"{amounts} {currency}" if currency[-1].isalpha() else currency + amounts
    return f"{text}/{price['period']}" if price["period"] else text


def _amount(value: float) -> str:
    # Two decimals would turn a price per request, such as 0.004, into nothing.
    return f"{value:,.2f}".removesuffix(".00") if value >= 0.1 else f"{value:g}"


def _remarks(each: Json) -> str:
    return ", ".join([_day(each), *(flag for flag in ("alphabetical", "stale") if each[flag])])


def _site(each: Json) -> str:
    return str(each["site"] or each["url"].rpartition("/")[2])


def _day(each: Json) -> str:
    return str(each["date"] or "undated")
