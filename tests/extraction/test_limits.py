import pytest

import topkcrawl
from topkcrawl.errors import NoList
from topkcrawl.extraction.page import limits
from topkcrawl.extraction.steps import extract_list
from topkcrawl.items import Source

TITLE = "<title>The 10 longest rivers</title>"
PAST = {
    "too_large": lambda: "x" * limits.MAX_CHARACTERS,
    "too_many_elements": lambda: "<i>" * (3 * limits.MAX_NODES),
    "too_deep": lambda: "<div>" * (limits.MAX_DEPTH + 1) + "x",
    "too_many_items": lambda: "".join(f"<li>R{n}x" for n in range(limits.MAX_ITEMS + 1)),
}


@pytest.mark.parametrize("reason", limits.REFUSALS)
def test_a_page_past_a_limit_is_refused_by_its_name(reason):
    with pytest.raises(NoList, match=reason):
        extract_list(Source("", TITLE + PAST[reason]()))


def test_a_list_of_thousands_comes_whole_and_the_same_each_time():
    rows = "".join(f"<tr><td>{n}</td><td>River {n:x}an</td></tr>" for n in range(1, 2001))
    html = f"<title>The 2000 longest rivers</title><table>{rows}</table>"
    first, second = topkcrawl.extract(html), topkcrawl.extract(html)
    assert [item.name for item in first.items] == [f"River {n:x}an" for n in range(1, 2001)]
    assert first.items == second.items


def test_hundreds_of_other_lists_do_not_crowd_out_the_announced_one():
    names = ["Nile", "Amazon", "Yangtze"]
    items = "".join(f"<h2>{n}. {name}</h2><p>It is long.</p>" for n, name in enumerate(names, 1))
    others = "".join(f"<ul>{''.join(f'<li>Shop {a}{n}' for a in 'abcde')}</ul>" for n in range(300))
    html = f"<title>The 3 longest rivers</title>{items}<aside>{others}</aside>"
    assert [item.name for item in topkcrawl.extract(html).items] == names
