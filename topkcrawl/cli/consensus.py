"""Shows the consensus of several lists in a terminal."""

from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from topkcrawl.messages import printable
from topkcrawl.records import shown_rank
from topkcrawl.store.wording import agreement_in_words


def show_consensus(consensus: dict[str, Any]) -> None:
    lists, console = consensus["lists"], Console()
    numbers = {each["list_id"]: number for number, each in enumerate(lists, 1)}
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    table.add_column("#", justify="right")
    table.add_column("Name", overflow="fold")
    table.add_column("Rank in each source")
    for item in consensus["items"]:
        ranks = ", ".join(f"[{numbers[s['list_id']]}] {_rank(s)}" for s in item["sources"])
        table.add_row(*map(_text, (item["rank"], item["name"], ranks)))
    if consensus["items"]:
        console.print(table)
        console.print()
    console.print(_text(agreement_in_words(consensus)), soft_wrap=True, end="\n\n")
    for number, each in enumerate(lists, 1):
        note = " (alphabetical)" if each["alphabetical"] else ""
        console.print(_text(f"[{number}] {each['title']}{note}  {each['url']}"), soft_wrap=True)


def _rank(source: dict[str, Any]) -> str:
    return "listed" if source["alphabetical"] else f"#{shown_rank(source)}"


def _text(value: object) -> Text:
    return Text(printable(str(value)))
