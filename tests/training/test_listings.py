import json

import numpy as np
import pytest

from tests.training.test_training import corpus  # noqa: F401
from topkcrawl.cli import train
from topkcrawl.extraction.models.trained import load_entry_model
from topkcrawl.local.entries import read_page
from topkcrawl.training.corpus import CorpusError
from topkcrawl.training.listings import trainer
from topkcrawl.training.listings.labels import read_listings
from topkcrawl.training.listings.synthetic_pages import synthetic_page
from topkcrawl.training.listings.writer import MARK


def test_a_folder_without_the_readers_models_uses_the_shipped_ones(tmp_path):
    assert np.array_equal(load_entry_model(tmp_path).titles.leaf, load_entry_model().titles.leaf)


def test_half_of_the_readers_models_is_an_error(tmp_path):
    load_entry_model().lines.save(tmp_path / "entry_lines.npz")
    with pytest.raises(ValueError, match="holds no models"):
        load_entry_model(tmp_path)


def test_synthetic_pages_are_seeded():
    assert synthetic_page("1") == synthetic_page("1") != synthetic_page("2")
    assert any(MARK in synthetic_page(str(seed)).source.html for seed in range(5))


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        ("[]", "JSON object"),
        ('{"id": "a"}', "list of texts"),
        ('{"id": "a", "titles": []}', "exist"),
    ],
)
def test_a_bad_label_is_named(tmp_path, row, problem):
    (labels := tmp_path / "labels.jsonl").write_text(f"\n{row}")
    with pytest.raises(CorpusError, match=f"line 2: .*{problem}"):
        read_listings(labels, tmp_path)


@pytest.mark.slow
def test_train_learns_the_reader_from_listings(corpus, tmp_path, monkeypatch):  # noqa: F811
    monkeypatch.setattr(trainer, "SYNTHETIC_PAGES", 30)
    monkeypatch.setenv("TOPK_DATA_DIR", str(tmp_path / "data"))
    rows = map(json.loads, filter(None, (corpus / "labels.jsonl").read_bytes().splitlines()))
    lists = [row | {"titles": row["items"]} for row in rows if "items" in row][:12]
    (labels := corpus / "listings.jsonl").write_text("\n".join(map(json.dumps, lists)))
    assert train.main([str(corpus), "--listings", str(labels), "-o", str(tmp_path / "own")]) == 0
    model, first = load_entry_model(tmp_path / "own"), read_listings(labels, corpus)[0]
    assert [e.title for e in read_page(first.source(), model=model).entries] == first.titles()
