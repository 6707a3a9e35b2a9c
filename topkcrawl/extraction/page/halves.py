"""Unfolds a table that is printed in parts side by side, so that its rows read in order."""

from lxml import etree

MAX_PARTS = 4


def unfold_tables(root: etree._Element) -> None:
    for table in root.iter("table"):
        header = next(table.iter("tr"), None)
        if header is not None and (width := _width_of_part(header)):
            rows = list(table.iter("tr"))
            if _counts_on(rows, width):
                _unfold(rows, width)


def _width_of_part(header: etree._Element) -> int | None:
    """The number of labels after which the header repeats itself, if it does."""
    labels = list(map(_text, header))
    for parts in range(MAX_PARTS, 1, -1):
        width = len(labels) // parts
        if len(set(labels[:width])) > 1 and labels == labels[:width] * parts:
            return width
    return None


def _counts_on(rows: list[etree._Element], width: int) -> bool:
    """Whether the second part opens with a later rank. Two rankings would both open with 1."""
    if len(rows) < 2 or len(rows[1]) != len(rows[0]) or rows[0].find("*[@colspan]") is not None:
        return False
    left, right = (_text(rows[1][at]).strip("#.") for at in (0, width))
    return left.isdecimal() and right.isdecimal() and (len(left), left) < (len(right), right)


def _unfold(rows: list[etree._Element], width: int) -> None:
    header, *body = rows
    last = body[-1]
    for _ in range(len(header) // width - 1):
        for row in body:
            last.addnext(moved := etree.Element("tr"))
            moved.extend(list(row)[width : 2 * width])
            last = moved
    del header[width:]


def _text(cell: etree._Element) -> str:
    return etree.tostring(cell, method="text", encoding=str, with_tail=False).strip()
