"""Says how far the lists of a consensus agree, and which votes were not counted."""

from collections import Counter
from collections.abc import Iterator

from topkcrawl.messages import counted
from topkcrawl.records import Json

REASONS = {
    "site": "from other sites than those chosen",
    "old": "older than the date chosen",
    "opposite": "ranked the other way, best for worst",
    "subject": "on another subject",
    "measure": "ranked by another measure",
    "place": "about another town",
    "copy": "copied from another list",
    "limit": "beyond the limit on lists",
}


def summary(consensus: Json) -> str:
    if not (agreement := consensus["agreement"]):
        return "Only one list votes." if consensus["lists"] else "No list is left to vote."
    shared = f"The {len(consensus['lists'])} lists share {agreement['overlap']:.0%} of their items"
    if not consensus["items"]:
        return f"{shared}: they overlap too little for a ranking."
    if agreement["order"] is None:
        return f"{shared}."
    return f"{shared}, and agree on {agreement['order']:.0%} of the pairs that they both rank."


def notes(consensus: Json) -> Iterator[str]:
    lists = consensus["lists"]
    for each in lists:
        if own := each["own_items"]:
            first = f"{own[0]['name']} (#{own[0]['rank']})"
            if own[1:]:
                what = f"{len(own)} of its own products, such as {first}. Those votes are"
            else:
                what = f"its own product, {first}. That vote is"
            yield f"{each['site']} ranks {what} not counted."
    for site, count in Counter(each["site"] for each in lists).items():
        if site and 1 < count < len(lists):
            yield f"The {count} lists of {site} count as one voice."
        elif site and count > 1:
            yield f"All the lists are from one site, {site}."
    if reasons := Counter(each["reason"] for each in consensus["left_out"]):
        parts = (f"{counted(count, 'list')} {REASONS[why]}" for why, count in reasons.items())
        yield f"Left out: {'; '.join(parts)}."
