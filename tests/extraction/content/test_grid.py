from hypothesis import given, settings
from hypothesis import strategies as st

from topkcrawl.extraction.page.grid import MAX_COLUMNS, cell_text, grids
from topkcrawl.extraction.page.parse import parse_page
from topkcrawl.items import Source

seeded = settings(derandomize=True, deadline=None, max_examples=80, database=None)
SIDE = 5


def lay_out(rows):
    (grid,) = grids(parse_page(Source("", f"<table>{rows}</table>")))
    return grid.header, [list(map(cell_text, row)) for row in grid.rows]


def test_headers_of_two_rows_are_joined():
    header, rows = lay_out(
        "<tr><th rowspan=2>Peak<th colspan=2>Height<tr><th>m<th>ft<tr><th>Ida<td>2456<td>8058"
    )
    assert header == ["Peak", "Height m", "Height ft"]
    assert rows == [["Ida", "2456", "8058"]]


def test_group_headings_and_repeated_headers_are_no_rows():
    head = "<tr><th>Peak<th>Height"
    rows = f"{head}<tr><td colspan=2>Crete<tr><td>Ida<td>1{head}<tr><td>Dikti<td>"
    assert lay_out(rows)[1] == [["Ida", "1"], ["Dikti", ""]]


def test_a_bulky_cell_keeps_its_place_in_later_rows_but_is_not_repeated():
    sidebar = "word " * 300 + "end"
    rows = f"<tr><th>A<th>B<th>C<tr><td rowspan=0>{sidebar}<td rowspan=0>Crete<td>Ida<tr><td>Dikti"
    assert lay_out(rows)[1] == [[sidebar, "Crete", "Ida"], ["", "Crete", "Dikti"]]


@seeded
@given(st.lists(st.tuples(st.integers(1, 3), st.integers(1, 3)), min_size=25, max_size=25))
def test_every_cell_lands_where_its_spans_put_it(spans):
    expected, html = [[""] * SIDE for _ in range(SIDE)], "<tr>" + "<th>h" * (SIDE + 1)
    for y in range(SIDE):
        html += "<tr><th>row"
        for x in (x for x in range(SIDE) if not expected[y][x]):
            height, width = spans[y * SIDE + x]
            width = next(n for n in range(1, 4) if n == width or [*expected[y], "|"][x + n])
            for row in expected[y : y + height]:
                row[x : x + width] = [f"c{y}{x}"] * width
            html += f"<td rowspan={height} colspan={width}>c{y}{x}"
    assert lay_out(html)[1] == [["row", *row] for row in expected]


SPANS = st.sampled_from(["0", "-1", "2", "x", "", "99999", "9" * 30, "²"])


@seeded
@given(st.lists(st.lists(st.tuples(SPANS, SPANS), min_size=1, max_size=4), min_size=1, max_size=5))
def test_any_spans_give_a_bounded_rectangle(rows):
    cell = "<td rowspan='{}' colspan='{}'>a"
    header, body = lay_out("".join("<tr>" + "".join(cell.format(*c) for c in row) for row in rows))
    assert len(header) <= MAX_COLUMNS
    assert all(len(row) == len(header) for row in body)
