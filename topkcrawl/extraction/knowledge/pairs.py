"""Reads and writes a user's CSV file of (concept, instance) pairs."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import TextIO

from topkcrawl.escaping import looks_like_formula, without_controls
from topkcrawl.text import COLOUR_CODE, phrase_key

DELIMITERS = ",;\t|"
HEADER = ["concept", "instance"]
SPREADSHEET_HINT = re.compile(r"sep=.", re.IGNORECASE)


def read_pairs(path: Path) -> dict[str, set[str]]:
    """Each concept's instances, as phrase keys."""
    try:
        lines = COLOUR_CODE.sub("", path.read_text(encoding="utf-8-sig")).split("\n")
    except OSError as error:
        raise ValueError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ValueError(f"{path}, line {line}: not UTF-8 text; save it as CSV UTF-8") from error
    delimiter = max(DELIMITERS, key=lambda mark: sum(mark in line for line in lines))
    rows = _filled_rows(path, lines, delimiter)

    columns = [0, 1]
    for position, (_, cells) in enumerate(rows):
        keys = [phrase_key(cell) for cell in cells]
        if all(name in keys for name in HEADER):
            columns, rows = [keys.index(name) for name in HEADER], rows[position + 1 :]
            width = len(cells)
            break
    else:
        width = len(HEADER)

    pairs: dict[str, set[str]] = defaultdict(set)
    for line, cells in rows:
        if len(cells) > width:
            raise ValueError(
                f"{path}, line {line}: {len(cells)} cells where {width} are expected; "
                f"put quotes around a name that holds {delimiter!r}"
            )
        keys = [phrase_key(cells[column]) if column < len(cells) else "" for column in columns]
        if not all(keys):
            missing = HEADER[keys.index("")]
            raise ValueError(f"{path}, line {line}: no {missing}; write concept,instance")
        pairs[keys[0]].add(keys[1])
    if not pairs:
        raise ValueError(f"{path}: no pairs; write one concept,instance pair a line")
    return dict(pairs)


def write_pairs(file: TextIO, pairs: Iterable[tuple[str, str]]) -> None:
    def cell(text: str) -> str:
        text = " ".join(without_controls(text).split())
        # Marks are no part of a key, so an apostrophe can keep it from being a formula or comment.
        return f"'{text}" if looks_like_formula(text) or text.startswith(("#", "`")) else text

    csv.writer(file, lineterminator="\n").writerows([HEADER, *(map(cell, pair) for pair in pairs)])


def _filled_rows(path: Path, lines: list[str], delimiter: str) -> list[tuple[int, list[str]]]:
    reader = csv.reader(
        (line.strip(" ") + "\n" for line in lines), delimiter=delimiter, skipinitialspace=True
    )
    rows, line = [], 1
    try:
        for cells in reader:
            # A name may break over lines, but not swallow the rows below it.
            if any(cell.endswith("\n") or delimiter in cell.partition("\n")[2] for cell in cells):
                raise csv.Error("a quote is not closed")
            while cells and not cells[-1].strip():
                cells.pop()
            if (
                cells
                and not cells[0].startswith(("#", "```"))
                and not SPREADSHEET_HINT.match(lines[line - 1])
            ):
                rows.append((line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(f"{path}, line {line}: {error}") from error
    return rows
