import gzip
import json

import pytest

from topkcrawl.extraction.page.headlines import Headlines
from topkcrawl.extraction.title import TitleModel, read_title
from topkcrawl.training.titles import cross_validate_headlines, train_title_model


@pytest.mark.slow
def test_training_needs_no_headline_files_and_repeats_exactly(tmp_path):
    for name in ("first", "second"):
        train_title_model(tmp_path, []).save(tmp_path / name)
    first, second = ((tmp_path / n / "title.json.gz").read_bytes() for n in ("first", "second"))
    assert first == second
    assert read_title("The 8 best kayaks", model=TitleModel.load(tmp_path / "first")).k == 8


@pytest.mark.slow
def test_labelled_pages_change_the_decision(tmp_path):
    shop = [(Headlines(f"{n} Great Gaskets"), {"kind": "none"}) for n in range(3, 40)]
    assert read_title("12 Great Gaskets", model=train_title_model(tmp_path, [])).k == 12
    assert read_title("12 Great Gaskets", model=train_title_model(tmp_path, shop)).k is None


def test_cross_validation_counts_a_wrong_k_against_both_figures(tmp_path):
    rows = [{"title": f"The {k} best kayaks", "k": k} for k in (5, 6, 7)]
    rows += [{"title": "The 8 best canoes", "k": 9}, {"title": "Rower dies at 90", "k": None}]
    text = "\r\n\r\n".join(map(json.dumps, rows))
    (tmp_path / "headlines.jsonl").write_text(text, encoding="utf-8-sig")
    (tmp_path / "headlines-unlabelled.txt.gz").write_bytes(gzip.compress(b"9 tips for you\n"))
    assert cross_validate_headlines(tmp_path) == {"precision": 0.75, "recall": 0.75, "f1": 0.75}


def test_a_bad_headline_names_its_line(tmp_path):
    (tmp_path / "headlines.jsonl").write_text('{"title": "5 tips", "k": 5}\n{"k": 3}\n')
    with pytest.raises(ValueError, match="line 2"):
        train_title_model(tmp_path, [])


def test_a_folder_without_a_model_is_refused(tmp_path):
    with pytest.raises(ValueError, match="no title model"):
        TitleModel.load(tmp_path)
