"""Lays out a list's ranks over time, for a template to draw as SVG."""

from topkcrawl.portal.responses import Data
from topkcrawl.records import shown_rank
from topkcrawl.store.diff import folded

ITEMS = 10
VERSIONS = 12
LEFT, RIGHT, TOP, ROW = 44, 500, 20, 28


def rank_history(versions: list[tuple[str, Data]]) -> Data:
    """The current leaders' ranks in each of these (time, record) pairs; None where absent."""
    ranks = [
        {folded(item["name"]): item["rank"] for item in reversed(record["items"])}
        for _, record in versions
    ]
    return {
        "times": [at for at, _ in versions],
        "labels": [shown_rank(item) for item in versions[-1][1]["items"][:ITEMS]],
        "items": [
            {"name": item["name"], "ranks": [known.get(folded(item["name"])) for known in ranks]}
            for item in versions[-1][1]["items"][:ITEMS]
        ],
    }


def lay_out(history: Data) -> Data | None:
    times, rows = history["times"], len(history["items"])
    if len(times) < 2:
        return None
    xs = [LEFT + (RIGHT - LEFT) * at // (len(times) - 1) for at in range(len(times))]

    def y(rank: int | None) -> int:
        """Anything below the ranks shown shares the last row."""
        return TOP + ROW * (min(rank or rows + 1, rows + 1) - 1)

    lines = [
        {"name": item["name"], "points": list(zip(xs, map(y, item["ranks"]), strict=True))}
        for item in history["items"]
    ]
    step = 1 + len(times) // 7
    return {
        "height": y(None) + 36,
        "ranks": [
            (str(label), y(rank)) for rank, label in enumerate([*history["labels"], "out"], 1)
        ],
        "times": list(zip(times, xs, strict=True))[::-step],
        "lines": lines,
    }
