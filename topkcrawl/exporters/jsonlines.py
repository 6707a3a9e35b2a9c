"""Reads records from JSON-lines files, passing over the lines that are damaged."""

import codecs
import gzip
import json
import re
import sys
import zlib
from collections.abc import Iterator
from io import BufferedReader
from pathlib import Path
from typing import cast

from topkcrawl.errors import BadInput
from topkcrawl.exporters.shape import check_shape
from topkcrawl.messages import printable
from topkcrawl.records import FORMAT, Json

STDIN = Path("-")
MAX_WARNINGS = 10
COMMENT_STARTS = (b"#", b"//", b"```")
SURROGATE = re.compile(rb"\\u[dD][89a-fA-F]|\xed[\xa0-\xbf]")
EXACT_FLOAT_LIMIT = 2**53  # below it, a float holds any whole number exactly
OTHER_FILES = {
    (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE): "is in UTF-16; save it as UTF-8",
    (b"[",): "is a JSON array, not JSON lines; convert it with jq -c '.[]'",
    (b"{\n", b"{\r"): "is indented JSON, not JSON lines; convert it with jq -c .",
}


class Reader:
    def __init__(self) -> None:
        self.sound = 0
        self.damaged = 0  # not counting a cut-off end, which any killed crawl leaves

    def records(self, path: Path) -> Iterator[Json]:
        if path == STDIN:
            yield from self._read(cast(BufferedReader, sys.stdin.buffer), "standard input")
        else:
            with path.open("rb") as file:
                yield from self._read(file, str(path))

    def _read(self, file: BufferedReader, name: str) -> Iterator[Json]:
        # A fault is held back until it is known whether more follows, and whether any line is good.
        faults: list[str] = []
        is_cut_off = found = False
        number = 0
        try:
            for number, line in enumerate(_lines(file, name), 1):
                text = line.removeprefix(codecs.BOM_UTF8).strip()
                if not text or text.startswith(COMMENT_STARTS):
                    continue
                try:
                    record = _parse(line, f"{name}, line {number}")
                except (ValueError, RecursionError) as error:
                    is_cut_off = _may_be_cut_off(line, error)
                    self.damaged += 1
                    faults[MAX_WARNINGS:] = []
                    faults.append(f"line {number}: {_why(error)}")
                else:
                    is_cut_off, found = False, True
                    self.sound += 1
                    yield record
            if is_cut_off:
                self.damaged -= 1
                faults[-1] = faults[-1].partition(":")[0] + ": the last line is cut off"
        except EOFError:
            faults.append(f"line {number + 1}: the gzip file is cut off")
        except (gzip.BadGzipFile, zlib.error) as error:
            raise BadInput(f"{name} is a damaged gzip file: {error}") from None
        if faults and not found:
            raise BadInput(f"{name} holds no lists as JSON lines ({faults[0]})")
        for fault in faults:
            print(f"topkcrawl: warning: {printable(f'skipped {name}, {fault}')}", file=sys.stderr)


def _lines(file: BufferedReader, name: str) -> Iterator[bytes]:
    source = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
    for starts, advice in OTHER_FILES.items():
        if source.peek(8).removeprefix(codecs.BOM_UTF8).startswith(starts):
            raise BadInput(f"{name} {advice}")
    for line in source:
        yield from line.splitlines()


def _parse(line: bytes, where: str) -> Json:
    record: Json = json.loads(line, parse_constant=lambda _: None)
    format = record.get("format") if isinstance(record, dict) else None
    if isinstance(format, int | float) and format > FORMAT:
        raise BadInput(
            f"{where} is in format {format}, and this release reads format {FORMAT}; "
            "upgrade topkcrawl"
        )
    check_shape(record)
    _restore(record)
    if SURROGATE.search(line):  # half an emoji cannot be written as UTF-8
        record = json.loads(json.dumps(record, ensure_ascii=False).encode(errors="replace"))
    return record


def _restore(record: Json) -> None:
    """Undo what other tools do to a record: they sort its keys, and write 828 as 828.0."""
    columns = [column["name"] for column in record.get("schema") or ()]
    for item in record["items"]:
        if cells := item.get("attributes"):
            item["attributes"] = {name: cells[name] for name in columns if name in cells} | cells
            for cell in cells.values():
                if isinstance(value := cell.get("value"), float) and value.is_integer():
                    cell["value"] = int(value) if abs(value) < EXACT_FLOAT_LIMIT else value


def _may_be_cut_off(line: bytes, error: Exception) -> bool:
    if isinstance(error, UnicodeDecodeError):
        return error.reason == "unexpected end of data"
    starts_well = line.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"{")
    if not starts_well or not isinstance(error, json.JSONDecodeError) or error.msg == "Extra data":
        return False
    ran_out = error.pos >= len(error.doc.rstrip()) or error.msg.startswith("Unterminated")
    return ran_out or not line.rstrip().endswith(b"}")


def _why(error: Exception) -> str:
    if isinstance(error, UnicodeDecodeError):
        return "not UTF-8"
    return (
        "not valid JSON" if isinstance(error, json.JSONDecodeError | RecursionError) else str(error)
    )
