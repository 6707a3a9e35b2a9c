from tests.extraction.pages import KETTLES
from tests.extraction.styled import PAGES


def test_rendering_finds_the_lists_that_only_css_marks(run, tmp_path):
    for name, html in PAGES.items():
        (tmp_path / f"{name}.html").write_text(html)

    def outcome(*flags):
        records = run("topkcrawl", "extract", tmp_path, *flags).printed
        right = sum([item["name"] for item in record["items"]] == KETTLES for record in records)
        return right, len(records) - right

    assert outcome("--render") == (len(PAGES), 0)
    assert outcome()[0] <= len(PAGES) / 2
