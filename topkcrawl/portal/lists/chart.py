"""Lays out a list's ranks over time, for a template to draw as SVG."""

from collections import Counter
from math import ceil
from unicodedata import east_asian_width

from django.utils.text import Truncator

from topkcrawl.portal.filters import clock
from topkcrawl.portal.responses import Data

LEFT, TOP, ROW, LABEL = 76, 6, 28, 18
STEP, WIDEST = 130, 560  # between two times, and between the first and the last
NAME_CHARS, CHAR, BEFORE_NAME = 26, 7, 60
OWN_ROWS = 14  # the ranks below these share up to SHARED_ROWS
SHARED_ROWS = 4
MOST_TIMES = 5
NOT_LISTED = "not listed"


def lay_out(history: Data, zone: str) -> Data | None:
    """The coordinates of the chart of `leaders_over_time`. None with fewer than two points."""
    items, times = history["items"], _times(history["times"], zone)
    if len(times) < 2:
        return None
    span = min(STEP * (len(times) - 1), WIDEST)
    xs = [LEFT + span * at // (len(times) - 1) for at in range(len(times))]
    row_of = _rows({rank for item in items for rank in item["ranks"]})
    ending = Counter(row_of[item["ranks"][-1]] for item in items)
    ys, bottom = {}, TOP
    for row in dict.fromkeys(row_of.values()):
        height = ROW + LABEL * max(ending[row] - 1, 0)  # the names that end here need room
        ys[row], bottom = bottom + height // 2, bottom + height
    lines = []
    named: Counter[str] = Counter()
    for item in sorted(items, key=lambda item: item["ranks"][-1] or 0):
        row = row_of[item["ranks"][-1]]
        points = [(x, ys[row_of[r]], r) for x, r in zip(xs, item["ranks"], strict=True)]
        label_y = ys[row] + LABEL * named[row] - LABEL * (ending[row] - 1) // 2
        named[row] += 1
        label = Truncator(item["name"]).chars(NAME_CHARS)
        lines.append({"name": item["name"], "label": label, "points": points, "label_y": label_y})
    return {
        "left": LEFT,
        "right": xs[-1],
        "width": xs[-1] + BEFORE_NAME + max((_width(line["label"]) for line in lines), default=0),
        "height": bottom + ROW,
        "rows": list(ys.items()),
        "times": times,
        "ticks": list(zip(times, xs, strict=True))[:: -ceil(len(times) / MOST_TIMES)],
        "lines": lines,
    }


def _width(text: str) -> int:
    return CHAR * sum(2 if east_asian_width(letter) in "WF" else 1 for letter in text)


def _rows(ranks: set[int | None]) -> dict[int | None, str]:
    """The row of each rank, from the top."""
    listed = sorted(rank for rank in ranks if rank is not None)
    rows: dict[int | None, str] = {rank: str(rank) for rank in listed}
    if (size := ceil(len(listed[OWN_ROWS:]) / SHARED_ROWS)) > 1:
        for start in range(OWN_ROWS, len(listed), size):
            if len(band := listed[start : start + size]) > 1:
                rows |= dict.fromkeys(band, f"{band[0]}–{band[-1]}")
    return rows | ({None: NOT_LISTED} if None in ranks else {})


def _times(stamps: list[str], zone: str) -> list[str]:
    """The labels of the time axis: days, with the time of day if a day would repeat."""
    times = [clock(stamp, zone) for stamp in stamps]
    days = [time.partition(",")[0] for time in times]
    return days if len(set(days)) == len(days) else times
