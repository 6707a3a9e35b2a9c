"""Reads the shipped tables: sorted, tab-separated lines, searched in place without parsing."""

import gzip
from functools import cache
from importlib.resources import files


class Table:
    def __init__(self, lines: bytes) -> None:
        self._lines = lines

    def row(self, key: str) -> list[str]:
        """The values after `key`, or none."""
        lines, wanted = self._lines, key.encode() + b"\t"
        low, high = 0, len(lines)
        while low < high:
            start = lines.rfind(b"\n", 0, (low + high) // 2) + 1
            end = lines.index(b"\n", start)
            found = lines[start : start + len(wanted)]
            if found == wanted:
                return lines[start + len(wanted) : end].decode().split("\t")
            low, high = (end + 1, high) if found < wanted else (low, start)
        return []

    def rows(self) -> list[list[str]]:
        return [line.split("\t") for line in self._lines.decode().splitlines()]

    def first_column(self) -> list[str]:
        return [line.partition(b"\t")[0].decode() for line in self._lines.splitlines()]

    def lines_starting(self, prefix: str) -> bytes:
        lines, mark = b"\n" + self._lines, b"\n" + prefix.encode()
        if mark not in lines:
            return b""
        return lines[lines.index(mark) + 1 : lines.index(b"\n", lines.rindex(mark) + 1)]


@cache
def shipped_table(name: str) -> Table:
    packed = files("topkcrawl.extraction.knowledge") / "data" / f"{name}.tsv.gz"
    return Table(gzip.decompress(packed.read_bytes()))
