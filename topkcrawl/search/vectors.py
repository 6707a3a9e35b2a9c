"""The lists' vectors: kept in the store, and compared with a query's in memory.

Saving a list only marks it as pending, so a crawl needs no model. A search does the rest.
"""

from collections.abc import Iterator
from threading import Lock

import numpy

from topkcrawl.extraction.models.encoder import Encoder, Vectors, unit_rows
from topkcrawl.extraction.title.parse import MAX_TITLE_CHARS
from topkcrawl.records import RankedList
from topkcrawl.store.database import exclusively
from topkcrawl.store.index.tables import insert_rows, placeholders, run_sql
from topkcrawl.store.models import StoredList

LISTS_AT_ONCE = 16
ROWS_AT_ONCE = 5000
STORED_AS = "<f2"
WEIGHTS = numpy.array([1, 1, 0.7], numpy.float32)  # the title, it with items, and the concept
FIRST_ITEMS = 5
MAX_NAME_CHARS = 40
LOCK = "search vectors"  # writers take turns, so rows appear in the order of their ids


def list_vectors(encoder: Encoder, records: list[RankedList]) -> Vectors:
    """A vector for each list. After a change, mark "vectors" as due: see store/rebuild.py."""
    encoded = encoder.encode([text for record in records for text in _texts_of(record)])
    return unit_rows(WEIGHTS @ encoded.reshape(len(records), len(WEIGHTS), -1))


def _texts_of(record: RankedList) -> tuple[str, str, str]:
    title = record.title[:MAX_TITLE_CHARS]
    names = (item.name[:MAX_NAME_CHARS] for item in record.items[:FIRST_ITEMS])
    return title, f"{title}: {', '.join(names)}", record.concept or title


def count_pending() -> int:
    return int(run_sql("SELECT count(*) FROM store_search_pending")[0][0])


def drop_other_models(encoder: Encoder) -> None:
    """Queues again the lists whose vectors another model made, since those cannot be compared."""
    others = "FROM store_search_vectors WHERE model <> %s"
    if run_sql(f"SELECT 1 {others} LIMIT 1", [encoder.id]):
        with exclusively(LOCK):
            mark = "INSERT INTO store_search_pending (list_id) SELECT list_id"
            for sql in (f"{mark} {others}", f"DELETE {others}"):
                run_sql(sql, [encoder.id])


def encode_pending(encoder: Encoder) -> Iterator[int]:
    """Encodes the queued lists, and yields the size of each batch once it is saved."""
    oldest = f"SELECT id, list_id FROM store_search_pending ORDER BY id LIMIT {LISTS_AT_ONCE}"
    while batch := run_sql(oldest):
        lists = StoredList.objects.select_related("current").filter(pk__in=dict(batch).values())
        records = {stored.pk: stored.record for stored in lists}
        encoded = list(list_vectors(encoder, list(records.values()))) if records else []
        with exclusively(LOCK):
            # What has left the queue meanwhile was deleted, or encoded by another process.
            rows = f"FROM store_search_pending WHERE id IN ({placeholders(batch)})"
            ids = [id_ for id_, _ in batch]
            waiting = {list_id for (list_id,) in run_sql(f"SELECT list_id {rows}", ids)}
            run_sql(f"DELETE {rows}", ids)
            made = zip(records, encoded, strict=True)
            save_vectors(encoder, {id_: vector for id_, vector in made if id_ in waiting})
        yield len(batch)


def save_vectors(encoder: Encoder, vectors: dict[int, Vectors]) -> None:
    for list_id in vectors:
        run_sql("DELETE FROM store_search_vectors WHERE list_id = %s", [list_id])
    rows = ((id_, encoder.id, own.astype(STORED_AS).tobytes()) for id_, own in vectors.items())
    insert_rows("store_search_vectors (list_id, model, vector)", rows)


class VectorTable:
    """This process's copy of the vectors. A list's row is its id."""

    def __init__(self, encoder: Encoder) -> None:
        self._model, self._last_id, self._lock = encoder.id, 0, Lock()
        self._rows = numpy.zeros((0, encoder.dimensions), numpy.float32)
        self._used = 0

    def cosines(self, columns: Vectors, ids: list[int] | None = None) -> Vectors:
        """These lists' cosines with each column, or all by id. A list without a vector has 0."""
        with self._lock:
            rows = self._rows[: self._used]
        return (rows if ids is None else rows[ids]) @ columns

    def refresh(self) -> None:
        """Reads what any process has saved since the last time."""
        sql = f"""SELECT id, list_id, vector FROM store_search_vectors
            WHERE id > %s AND model = %s ORDER BY id LIMIT {ROWS_AT_ONCE}"""
        with self._lock:
            while batch := run_sql(sql, [self._last_id, self._model]):
                ids, list_ids, blobs = zip(*batch, strict=True)
                self._used = max(self._used, max(list_ids) + 1)
                if self._used > len(self._rows):  # twice the room, so that copying stays rare
                    grown = numpy.zeros((2 * self._used, self._rows.shape[1]), numpy.float32)
                    grown[: len(self._rows)] = self._rows
                    self._rows = grown
                vectors = numpy.frombuffer(b"".join(blobs), STORED_AS)
                self._rows[list(list_ids)] = vectors.reshape(len(batch), -1)
                self._last_id = ids[-1]
