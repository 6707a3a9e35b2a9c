"""The full-text index: FTS5 in SQLite, tsvector and GIN in PostgreSQL.

Terms reach either database as hashes. So both split and compare them alike, and nothing that a
user or a page wrote is ever read as a query's syntax.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import Any, Literal

from django.db import connection

from topkcrawl.store.database import batches
from topkcrawl.store.index.terms import entry_of
from topkcrawl.store.models import StoredList

Field = Literal["titles", "items"]
# A tuple needs all of its parts, and a list any of them.
Condition = str | tuple["Condition", ...] | list["Condition"]
ID_BITS = 40
CORRECTABLE_LETTERS = range(3, 25)
ROWS_AT_ONCE = 200


def index_lists(lists: Sequence[StoredList]) -> None:
    """Puts the lists' current versions into the index, in place of what it had of them."""
    forget_lists([stored.pk for stored in lists], ("titles", "items"))
    titles, items, words = [], [], set[tuple[str, str]]()
    for stored in lists:
        list_id, entry = stored.pk, entry_of(stored.record)
        # FTS5 reads matches in the order of their row ids, so the best ones cost no sorting.
        position = entry.order << ID_BITS | list_id
        titles.append((position, list_id, " ".join(map(_token, entry.title_terms))))
        items.append((position, list_id, " ".join(map(_token, entry.item_terms))))
        words.update(("titles", word) for word in entry.title_words)
        words.update(("items", word) for word in entry.item_words)
    insert_rows("store_search_titles", titles)
    insert_rows("store_search_items", items)
    spellings = [
        (field, word, word[:2], word[-2:], len(word))
        for field, word in words
        if len(word) in CORRECTABLE_LETTERS and word.isalpha()
    ]
    insert_rows("store_search_words", spellings)


def forget_lists(ids: list[int], tables: Sequence[str] = ("titles", "items", "vectors")) -> None:
    for table in tables:
        run_sql(f"DELETE FROM store_search_{table} WHERE list_id IN ({placeholders(ids)})", ids)


def queue_vectors(lists: Sequence[StoredList]) -> None:
    """Has the next search by meaning compute the lists' vectors. See search/vectors.py."""
    insert_rows("store_search_pending (list_id)", [(stored.pk,) for stored in lists])


def matching(field: Field, condition: Condition, limit: int) -> list[int]:
    """The ids of the first lists that meet the condition."""
    return list(matching_with_order(field, condition, limit))


def matching_with_order(field: Field, condition: Condition, limit: int) -> dict[int, int]:
    """As `matching`, with each list's `Entry.order`."""
    table = f"store_search_{field}"
    if connection.vendor == "sqlite":
        sql = f"SELECT rowid FROM {table}_fts WHERE {table}_fts MATCH %s ORDER BY rowid LIMIT %s"
        expression = _expression(condition, " AND ", " OR ")
    else:
        sql = f"SELECT position FROM {table} WHERE terms @@ %s::tsquery ORDER BY position LIMIT %s"
        expression = _expression(condition, " & ", " | ")
    rows = run_sql(sql, [expression, limit])
    return {position % (1 << ID_BITS): position >> ID_BITS for (position,) in rows}


def title_tokens(list_ids: Sequence[int]) -> dict[int, set[str]]:
    """Each list's hashed title terms, for `meets`. A deleted list is left out."""
    sql = "SELECT list_id, CAST(terms AS text) FROM store_search_titles WHERE list_id IN ({})"
    rows = run_sql(sql.format(placeholders(list_ids)), list_ids) if list_ids else []
    return {list_id: set(re.findall(r"\w+", terms)) for list_id, terms in rows}


def meets(tokens: set[str], condition: Condition) -> bool:
    if isinstance(condition, str):
        return _token(condition) in tokens
    return (all if isinstance(condition, tuple) else any)(meets(tokens, c) for c in condition)


def has_word(field: Field, word: str) -> bool:
    sql = "SELECT 1 FROM store_search_words WHERE field = %s AND word = %s"
    return bool(run_sql(sql, [field, word]))


def words_like(field: Field, word: str, edits: int) -> list[str]:
    """Indexed words of about this length that start or end as this one does."""
    select = "SELECT word FROM store_search_words WHERE field = %s AND letters BETWEEN %s AND %s"
    shared = [field, len(word) - edits, len(word) + edits]
    swapped = word[0] + word[2]  # "Pnue" neither starts nor ends like "Pune"
    sql = f"{select} AND head IN (%s, %s) UNION ALL {select} AND tail = %s"
    return [found for (found,) in run_sql(sql, [*shared, word[:2], swapped, *shared, word[-2:]])]


@lru_cache(maxsize=1 << 16)
def _token(term: str) -> str:
    return blake2b(term.encode(errors="replace"), digest_size=7).hexdigest()


def _expression(condition: Condition, all_of: str, any_of: str) -> str:
    if isinstance(condition, str):
        return _token(condition)
    joint = all_of if isinstance(condition, tuple) else any_of
    return f"({joint.join(_expression(part, all_of, any_of) for part in condition)})"


def insert_rows(table: str, rows: Iterable[tuple[Any, ...]]) -> None:
    # In order, so that two crawls which add the same words cannot deadlock.
    for batch in batches(sorted(rows), ROWS_AT_ONCE):
        marks = ", ".join(f"({placeholders(row)})" for row in batch)
        values = [value for row in batch for value in row]
        run_sql(f"INSERT INTO {table} VALUES {marks} ON CONFLICT DO NOTHING", values)


def placeholders(values: Sequence[Any]) -> str:
    return ", ".join(["%s"] * len(values))


def run_sql(sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return list(cursor.fetchall()) if cursor.description else []
