"""How extraction's time grows with a page: python benchmarks/growth.py

Each shape of page is extracted at one size and at ten times that. The target is 12 times the CPU.
"""

from collections.abc import Callable
from itertools import count
from random import Random
from time import process_time

import topkcrawl

ROUNDS = 3
SYLLABLES = "ka lo mi ren tor sa vel dun pri ost hal bek".split()
SEEDS = count()


class Writer:
    """Every page has other words, so that none is found in a cache."""

    def __init__(self) -> None:
        self.random = Random(next(SEEDS))

    def words(self, number: int) -> str:
        made = ("".join(self.random.choices(SYLLABLES, k=3)) for _ in range(number))
        return " ".join(made).capitalize()

    def sections(self, k: int, *, numbered: bool = True) -> str:
        return "".join(
            f"<h2>{f'{rank}. ' * numbered}{self.words(2).title()}</h2><p>{self.words(25)}.</p>"
            f"<ul><li><b>Height:</b> {9000 - rank} m<li><b>Built:</b> 19{rank % 90 + 10}</ul>"
            for rank in range(1, k + 1)
        )

    def rows(self, k: int) -> str:
        rows = "".join(
            f"<tr><td>{rank}</td><td><a href=/{rank}>{self.words(2).title()}</a></td>"
            f"<td>{self.words(1)}</td><td>{9000 - rank} m</td></tr>"
            for rank in range(1, k + 1)
        )
        return (
            f"<table><tr><th>Rank</th><th>Name</th><th>City</th><th>Height</th></tr>{rows}</table>"
        )

    def bullets(self, k: int) -> str:
        items = (f"<li><b>{self.words(2).title()}</b>: {self.words(12)}.</li>" for _ in range(k))
        return f"<ol>{''.join(items)}</ol>"

    def menus(self, number: int) -> str:
        links = (f"<li><a href=/{at}>{self.words(2)}</a></li>" for at in range(number))
        return f"<nav><ul>{''.join(links)}</ul></nav>"

    def comments(self, number: int) -> str:
        return "".join(
            f"<div class=comment><h4>{self.words(2)}</h4><p>{self.words(20)}.</p></div>"
            for _ in range(number)
        )

    def boxes(self, number: int) -> str:
        """Each in markup of its own, and so a candidate."""
        return "".join(
            f"<div class=box{chr(97 + at % 26)}{chr(97 + at // 26 % 26)}><h3>{self.words(3)}</h3>"
            f"{self.bullets(3 + at % 4)}<p>{self.words(15)}.</p></div>"
            for at in range(number)
        )


def page(k: int, body: str, after: str = "") -> tuple[int, str]:
    title = f"The {k} tallest towers in the world"
    return k, f"<title>{title}</title><article><h1>{title}</h1>{body}</article>{after}"


Shape = Callable[[Writer, int], tuple[int, str]]
SHAPES: dict[str, tuple[Shape, tuple[int, ...]]] = {
    "items under numbered headings": (lambda w, n: page(n, w.sections(n)), (10, 100)),
    "items under plain headings": (lambda w, n: page(n, w.sections(n, numbered=False)), (10, 100)),
    "items in a table": (lambda w, n: page(n, w.rows(n)), (50, 500)),
    "items in an ordered list": (lambda w, n: page(n, w.bullets(n)), (50, 500)),
    "nodes in menus": (lambda w, n: page(10, w.sections(10), w.menus(n)), (500, 5000)),
    "nodes in comments": (lambda w, n: page(10, w.sections(10), w.comments(n)), (100, 1000)),
    "nodes in other lists": (lambda w, n: page(10, w.sections(10), w.boxes(n)), (50, 500)),
}


def seconds(shape: Shape, size: int) -> tuple[float, bool]:
    """The least of a few rounds, and whether the list was found in each."""
    times, is_found = [], True
    for _ in range(ROUNDS):
        k, html = shape(Writer(), size)
        started = process_time()
        ranked = topkcrawl.extract(html)
        times.append(process_time() - started)
        is_found &= ranked is not None and len(ranked.items) == k
    return min(times), is_found


def main() -> None:
    for name, (shape, sizes) in SHAPES.items():
        for size in sizes:
            (small, _), (large, is_found) = seconds(shape, size), seconds(shape, 10 * size)
            times = f"{1000 * small:4.0f} → {1000 * large:5.0f} ms, {large / small:4.1f}×"
            remark = "" if is_found else " (the list was not found)"
            print(f"{name:30} {size:6,} → {10 * size:6,}: {times}{remark}")


if __name__ == "__main__":
    main()
