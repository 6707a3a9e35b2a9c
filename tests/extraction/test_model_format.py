import pytest

from topkcrawl.extraction.models.trained import load_entry_model, load_models, load_role_model


@pytest.mark.parametrize("load", [load_models, load_entry_model, load_role_model])
def test_models_of_another_format_are_refused_with_the_command_that_retrains_them(
    load, tmp_path, monkeypatch
):
    models = load()
    with monkeypatch.context() as patch:
        patch.setattr("topkcrawl.extraction.models.forest.MODEL_FORMAT", 1)
        patch.setattr("topkcrawl.extraction.models.weights.MODEL_FORMAT", 1)
        models.save(tmp_path)
    with pytest.raises(ValueError, match="another release's; run topkcrawl train CORPUS -o"):
        load(tmp_path)


@pytest.mark.parametrize("name", ["title.json.gz", "members.npz", "ranker.npz"])
def test_a_damaged_model_is_not_passed_over_for_the_shipped_one(tmp_path, name):
    load_models().save(tmp_path)
    (tmp_path / name).write_text("damaged")
    with pytest.raises(ValueError, match=str(tmp_path)):
        load_models(tmp_path)
