from topkcrawl.extraction.title import TitleModel


def test_each_line_gives_a_line(run):
    titles = "The 10 tallest buildings in Asia in 2024\r\n\r\nCafé opens at 10\r\n"
    first, blank, other = run("topkcrawl", "title", stdin=titles.encode("utf-8-sig")).printed

    assert first == {
        "title": "The 10 tallest buildings in Asia in 2024",
        "k": 10,
        "concept": "buildings",
        "criterion": "tallest",
        "time": "2024",
        "location": "Asia",
    }
    assert (blank["title"], blank["k"]) == ("", None)
    assert (other["title"], other["k"]) == ("Café opens at 10", None)


def test_another_encoding_is_named(run):
    assert "not UTF-8" in run("topkcrawl", "title", stdin="Top 5 cafés".encode("utf-16")).error


def test_a_folder_of_models_is_used_or_named(run, tmp_path):
    doubter = TitleModel({"": -9.0}, {"": -9.0})
    doubter.save(tmp_path / "own")
    (title,) = run("topkcrawl", "title", "Top 5 cafés", env={"TOPK_MODELS": "own"}).printed
    assert title["k"] is None
    assert "TOPK_MODELS" in run("topkcrawl", "title", "x", env={"TOPK_MODELS": "none"}).error
