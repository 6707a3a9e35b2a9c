import json
import subprocess
import sys
from dataclasses import replace
from random import Random

import lightgbm
import numpy as np
import pytest
from joblib import parallel_config

from tests.extraction.pages import KETTLES, STORIES, TREES, each, page
from tests.helpers import ROOT
from topkcrawl.cli import main
from topkcrawl.extraction.gate import announcement_of
from topkcrawl.extraction.models.forest import Forest
from topkcrawl.extraction.models.trained import load_models
from topkcrawl.extraction.page.headlines import read_headlines
from topkcrawl.training.boosting import COMMON, as_forest
from topkcrawl.training.corpus import CorpusError, read_corpus
from topkcrawl.training.matching import align
from topkcrawl.training.member_samples import member_samples
from topkcrawl.training.ranker_samples import ranker_samples
from topkcrawl.training.trainer import in_parallel

SCORER = ROOT.parent / "shared" / "corpus" / "score.py"
FORMS = ["<h2>{n}. {name}</h2><p>{text}</p>", "<h3>{name}</h3><p>Size: {n} m</p><p>{text}</p>"]


@pytest.fixture
def corpus(tmp_path):
    """A user's own labels: plain .html files, as a Windows editor saves them."""
    random, labels = Random(1), []
    (folder := tmp_path / "corpus" / "pages").mkdir(parents=True)
    for number in range(30):
        names = random.sample(TREES + KETTLES, random.randint(3, 7))
        title = f"The {len(names)} Best Gifts"
        label = {"kind": "topk", "items": names, "concept": "Gifts", "criterion": "Best"}
        if number % 5 == 4:
            title, label = random.choice(STORIES), {"kind": "none"}
        body = each(random.choice(FORMS), names) + "<h2>Conclusion</h2><p>That is all.</p>"
        (folder / f"p{number}.html").write_text(page(title, body))
        known = {"id": f"p{number}", "title": title, "fold": number % 3, "k": len(names)}
        labels.append(json.dumps(known | label))
    (folder.parent / "labels.jsonl").write_text("\ufeff" + "\r\n\r\n".join(labels))
    return folder.parent


@pytest.mark.slow
def test_training_is_seeded_and_its_models_are_used(run, corpus, tmp_path):
    for folder in ("a", "b"):
        no_cache = {"TOPK_DATA_DIR": f"data-{folder}"}
        assert run("topkcrawl", "train", corpus, "-o", folder, env=no_cache).status == 0
    first, second = (Forest.load(tmp_path / folder / "ranker.npz") for folder in "ab")
    assert np.array_equal(first.leaf, second.leaf)
    own, shipped = (
        run("topkcrawl", "extract", corpus / "pages/p0.html", env=env).printed[0]
        for env in ({"TOPK_MODELS": "a"}, {})
    )
    assert own["items"] == shipped["items"]
    assert own["confidence"] != shipped["confidence"]


@pytest.mark.slow
def test_evaluate_agrees_with_the_corpus_scorer(run, corpus, tmp_path):
    printed = run("topkcrawl", "evaluate", corpus, "--fold", 0, "-o", "records.jsonl").stdout
    assert "topk_recall     1.000  (8/8)" in printed
    if SCORER.exists():
        labels = tmp_path / "clean.jsonl"
        labels.write_text((corpus / "labels.jsonl").read_text("utf-8-sig"))
        command = [sys.executable, SCORER, tmp_path / "records.jsonl", "--labels", labels]
        assert printed.startswith(subprocess.check_output([*command, "--fold", "0"], text=True))


@pytest.mark.slow
def test_several_corpora_are_reported_apart_and_a_second_run_trains_nothing(run, corpus, tmp_path):
    (other := tmp_path / "autre café" / "pages").mkdir(parents=True)
    (other / "q.html").write_text(page("The 6 Best Trees", each(FORMS[0], TREES)))
    label = {"id": "q", "kind": "topk", "items": KETTLES, "fold": 0, "title": "Mislabelled"}
    (other.parent / "labels.jsonl").write_text(json.dumps(label))
    arguments = "topkcrawl", "evaluate", corpus, other.parent, "--fold", 0, "--errors"
    first, second = run(*arguments), run(*arguments)
    own, others = first.stdout.split(f"{other.parent}\n")
    assert "wrong" not in own
    assert others.endswith("   1 wrong: other names\n       q Mislabelled\n")
    assert (second.stdout, second.stderr) == (first.stdout, "Extracting the lists\n")
    (other / "q.html").write_text(page("The 5 Best Kettles", each(FORMS[0], KETTLES)))
    third = run(*arguments)
    assert "Learning" in third.stderr and "wrong" not in third.stdout


def test_training_needs_a_folder_for_its_models(corpus, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["train", str(corpus)])
    assert "-o/--output" in capsys.readouterr().err
    assert main(["train", str(corpus), "-o", str(corpus / "labels.jsonl")]) == 2
    assert "is not a folder" in capsys.readouterr().err


def test_a_page_whose_rendered_form_has_no_text_is_learned_from_as_saved(corpus):
    saved, models = read_corpus(corpus)[0], load_models()
    blank = replace(saved, rendered_html="<html><body></body></html>")
    said = announcement_of(read_headlines(saved.source().html), models.title)
    assert len(member_samples(blank, said, 0)) == len(member_samples(saved, said, 0))
    as_blank, as_saved = (ranker_samples(e, said, models.members, 0) for e in (blank, saved))
    assert len(as_blank) == len(as_saved) > 0


def test_a_damaged_page_is_named(corpus):
    (corpus / "pages/p0.html.gz").write_text("not gzip")
    with pytest.raises(CorpusError, match=r"p0\.html\.gz cannot be read"):
        read_corpus(corpus)[0].source()


def test_a_page_past_a_limit_is_named(corpus):
    (corpus / "pages/p0.html").write_text("<div>" * 600 + "Deep")
    with parallel_config("sequential"), pytest.raises(CorpusError, match=r"p0\.html: .* nested"):
        in_parallel(member_samples, [(read_corpus(corpus)[0], None, 0)])


def test_no_rule_for_content_bears_on_a_cached_stage():
    from topkcrawl.training import cache, member_samples, ranker_fit, ranker_samples, titles

    modules = (titles, member_samples, ranker_samples, ranker_fit)
    used = {path for module in modules for path in cache._files_used_by(module.__name__)}
    names = {path.as_posix().rpartition("extraction/")[2] for path in used}
    words = {"languages/de/lists.toml", "languages/de/title_words.txt"}
    assert {"ranking/features.py", *words} <= names and "languages/de/content.toml" not in names
    assert not [n for n in names if n.startswith("content/") or n.endswith((".npz", ".json.gz"))]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("{", "line 1"),
        ('{"id": "p0", "kind": "list"}', '"kind" must be'),
        ('{"id": "p0", "kind": "topk"}', '"items"'),
        ('{"id": "absent", "kind": "none"}', "absent.html"),
    ],
)
def test_a_bad_label_is_named(corpus, row, cause):
    (corpus / "labels.jsonl").write_text(row)
    with pytest.raises(CorpusError, match=cause):
        read_corpus(corpus)


def test_the_plain_forest_scores_as_lightgbm_does():
    rows = np.random.default_rng(0).normal(size=(1500, 3))
    data = lightgbm.Dataset(rows, rows[:, 0] * rows[:, 1] + (rows[:, 2] > 1))
    booster = lightgbm.train(COMMON | {"min_data_in_leaf": 200}, data, 20)
    scores = as_forest([booster], ("a", "b", "c")).score(dict(zip("abc", rows.T, strict=True)))
    assert np.allclose(scores, booster.predict(rows))


def test_alignment_keeps_order_and_skips_strangers():
    assert align(["Intro", "Oak tree", "FAQ", "Elm", "Oak"], ["Oak", "Ash", "Elm"]) == [1, 3]
