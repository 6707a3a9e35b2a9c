"""Finds arrays of named records in a page's embedded data, and writes each as an HTML table."""

import re
from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass
from html import escape, unescape
from itertools import pairwise
from math import isfinite
from sys import maxsize
from typing import Any

from topkcrawl.extraction.page.headlines import TAG
from topkcrawl.extraction.page.limits import MAX_ITEMS
from topkcrawl.text import one_line

MIN_RECORDS = 3
MAX_NESTING = 3
MAX_FIELDS = 200
MAX_COLUMNS = 20
MAX_NAME_CHARS = 150
MAX_CELL_CHARS = 200
MAX_RANK_DIGITS = 6
MIN_PROSE_WORDS = 8
WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_]+")
# Keys that only wrap a value, and say nothing of it.
WRAPPERS = {"node", "item", "attributes", "fields", "data", "text", "value", "rendered", "plain"}
NAME_WORDS = ("title", "name", "headline", "heading", "label")
RANK = re.compile(r"(?:current |chart |overall )?(?:rank|ranking|position|pos|place|rk|no)")
LINK = re.compile(r"(?:canonical |page |web )?(?:url|href|link|permalink|path)")
IMAGE = re.compile(r"\b(?:image|img|thumbnail|thumb|poster|cover|photo|picture|logo|artwork)\b")
DESCRIPTION = re.compile(r"\b(?:description|summary|blurb|excerpt|overview|synopsis|plot)\b")
INTERNAL = re.compile(r"\b(?:id|ids|uid|uuid|guid|slug|key|typename|cursor|hash|token|index)$")
TOTAL = re.compile(r"total(?: count| items| results)?|count|nb hits")
MORE = re.compile(r"has (?:next|more)(?: page)?|next(?: page| cursor| url)?")
ADDRESS = re.compile(r"https?://|/\S*$")

Column = list[str]  # with "" where a record lacks the field


@dataclass
class DataList:
    path: str  # the words of the keys that lead to it
    columns: dict[str, Column]
    has_more: bool  # the data beside it says that it is one page of several
    total: int  # of its records; those past MAX_ITEMS are not read

    @property
    def size(self) -> int:
        return len(next(iter(self.columns.values())))

    def rank_key(self) -> str | None:
        """The field that counts the records from 1, in any order and with ties."""
        for key in filter(RANK.fullmatch, self.columns):
            if all(text.isdecimal() and len(text) <= MAX_RANK_DIGITS for text in self.columns[key]):
                ranks = sorted(map(int, self.columns[key]))
                gaps = sum(b - a > 1 for a, b in pairwise(ranks))
                if ranks[0] and len(set(ranks)) > self.size / 2 > gaps:
                    return key
        return None

    def name_keys(self) -> list[str]:
        """The fields that could name the records, the likeliest first."""

        def unlikeliness(key: str) -> tuple[int, int]:
            words = key.split() or ["title"]
            is_name = words[-1] in NAME_WORDS
            return (len(words), NAME_WORDS.index(words[-1])) if is_name else (MAX_FIELDS, 0)

        keys = (key for key, texts in self.columns.items() if _are_names(texts))
        return sorted((key for key in keys if not INTERNAL.search(key)), key=unlikeliness)

    def sort(self) -> None:
        if key := self.rank_key():
            order = sorted(range(self.size), key=lambda at: int(self.columns[key][at]))
            self.columns = {k: [texts[at] for at in order] for k, texts in self.columns.items()}

    def as_table(self, name_key: str, ranks: Column | None, links: Column) -> str:
        """An HTML table in which only the names are bold. `links` are the shown records' links."""
        columns = dict(self.columns)
        names, none = columns.pop(name_key), [""] * self.size
        columns.pop(self.rank_key() or name_key, None)
        addresses = {key: texts for key, texts in columns.items() if any(map(ADDRESS.match, texts))}
        urls = next((texts for key, texts in addresses.items() if LINK.fullmatch(key)), none)
        images = next((texts for key, texts in addresses.items() if IMAGE.search(key)), none)
        prose = [
            key for key, texts in columns.items() if DESCRIPTION.search(key) and _is_prose(texts)
        ]
        shown = [
            key
            for key, texts in columns.items()
            if not (key in addresses or key in prose or INTERNAL.search(key) or IMAGE.search(key))
            and max(map(len, texts)) <= MAX_CELL_CHARS
        ][:MAX_COLUMNS]
        labels = ["Rank"] * bool(ranks) + ["Name", *(key.capitalize() for key in shown)]
        # Prose under no label is read as the description.
        shown, labels = shown + prose[:1], labels + [""] * bool(prose)
        rows = ["".join(f"<th>{escape(label)}</th>" for label in labels)]
        for at, name in enumerate(names):
            url = links[at] if at < len(links) and links[at] else urls[at]
            cell = f'<a href="{escape(url)}">{escape(name)}</a>' if url else escape(name)
            image = f'<img src="{escape(images[at])}">' if images[at] else ""
            cells = [ranks[at]] if ranks else []
            cells += [f"<b>{cell}</b>{image}", *(escape(columns[key][at]) for key in shown)]
            rows.append("".join(f"<td>{cell}</td>" for cell in cells))
        return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"


def data_lists(value: Any, sizes: Container[int] = range(maxsize)) -> Iterator[DataList]:
    """Yields each array of records in a JSON value. Only those of `sizes` are read, for speed."""
    pending: list[tuple[Any, tuple[str, ...], Any]] = [(value, (), None)]
    seen: set[int] = set()  # one value may stand in many places
    for part, path, holder in pending:  # grows as containers are opened
        if id(part) in seen:
            continue
        seen.add(id(part))
        if isinstance(part, dict):
            pending += [
                (inner, (*path[-3:], key), part)
                for key, inner in part.items()
                if isinstance(inner, dict | list)
            ]
        elif isinstance(part, list):
            pending += [(inner, path, None) for inner in part if isinstance(inner, dict | list)]
            records = part[:MAX_ITEMS] if len(part) >= MIN_RECORDS and len(part) in sizes else []
            are_records = records and all(isinstance(record, dict) for record in records)
            if are_records and (found := _columns(records)):
                has_more = _has_more(holder, len(part))
                yield DataList(words_of(" ".join(path)), found, has_more, len(part))


def words_of(key: str) -> str:
    return " ".join(WORD.findall(key)).lower()


def _columns(records: list[dict[str, Any]]) -> dict[str, Column]:
    labels: dict[tuple[str, str], str] = {}
    rows = [_fields(record, "", 1, labels, {}) for record in records]
    counts = Counter(key for row in rows for key in row)
    common = (key for key, count in counts.items() if count >= len(rows) / 4)
    return {key: [row.get(key, "") for row in rows] for key in common}


def _fields(
    record: dict[str, Any],
    prefix: str,
    depth: int,
    labels: dict[tuple[str, str], str],
    fields: dict[str, str],
) -> dict[str, str]:
    """Flattens a record into `fields`: {"artist": {"fullName": ...}} gives "artist full name"."""
    for key, value in record.items():
        if len(fields) >= MAX_FIELDS:
            break
        if (label := labels.get((prefix, key))) is None:
            words = [*prefix.split(), *words_of(key).split()]
            kept = dict.fromkeys(word for word in words if word not in WRAPPERS)
            label = labels[prefix, key] = " ".join(kept)
        if isinstance(value, dict):
            if depth < MAX_NESTING:
                _fields(value, label, depth + 1, labels, fields)
        elif text := _text(value):
            fields.setdefault(label or words_of(key), text)
    return fields


def _text(value: Any) -> str:
    if isinstance(value, list):
        parts = (part.get("name") if isinstance(part, dict) else part for part in value[:10])
        return ", ".join(filter(None, (_text(part) for part in parts if isinstance(part, str))))
    if isinstance(value, str):
        text = one_line(unescape(TAG.sub(" ", value[:2000])))
        return "" if text == "$undefined" else text
    is_number = type(value) is int or (type(value) is float and isfinite(value))
    return str(value) if is_number else ""


def _is_prose(texts: Column) -> bool:
    return sum(text.count(" ") >= MIN_PROSE_WORDS for text in texts) > len(texts) / 2


def _are_names(texts: Column) -> bool:
    are_short = all(0 < len(text) <= MAX_NAME_CHARS and not ADDRESS.match(text) for text in texts)
    worded = {text for text in texts if any(map(str.isalpha, text))} if are_short else ()
    return len(worded) >= 0.6 * len(texts)


def _has_more(holder: Any, size: int) -> bool:
    if not isinstance(holder, dict):
        return False
    for facts in (holder, *(part for part in holder.values() if isinstance(part, dict))):
        for key, value in facts.items():
            is_total = type(value) is int and value > size and TOTAL.fullmatch(words_of(key))
            is_flag = value and isinstance(value, bool | int | str)
            if is_total or (is_flag and MORE.fullmatch(words_of(key))):
                return True
    return False
