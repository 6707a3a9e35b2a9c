import json

import pytest

from tests.search.toy_model import write_model
from topkcrawl.config import Config
from topkcrawl.extraction.models.encoder import Encoder

POOLING = "1_Pooling/config.json"


@pytest.fixture
def encoder(tmp_path_factory):
    def encoder(file, content):
        path = write_model(folder := tmp_path_factory.mktemp("model")) / file
        earlier = json.loads(path.read_text()) if file == "config.json" else None
        path.write_text(json.dumps(earlier | content if earlier else content))
        return Encoder(folder)

    return encoder


def test_both_spellings_of_a_pooling_give_the_same_vectors(encoder):
    def result(**pooling):
        loaded = encoder(POOLING, pooling)
        return loaded.id, loaded.encode(["hotels museums"]).tolist()

    mean, first = result(pooling_mode="mean"), result(pooling_mode=["cls"])
    assert mean == result(pooling_mode_mean_tokens=True, pooling_mode_cls_token=False)
    assert first == result(pooling_mode_mean_tokens=False, pooling_mode_cls_token=True)
    assert mean[0] != first[0] and mean[1] != first[1]


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        (POOLING, {"pooling_mode": "lasttoken"}, "pooling is lasttoken"),
        (POOLING, {"pooling_mode": ["mean", "cls"]}, "pooling is mean and cls"),
        (POOLING, {"pooling_mode_max_tokens": True}, "pooling is max"),
        ("config.json", {"hidden_act": "relu"}, "activation is relu"),
        ("config.json", {"position_embedding_type": "relative_key"}, "is relative_key"),
        ("modules.json", [{"type": "sentence_transformers.models.Dense"}], "module is Dense"),
    ],
)
def test_what_is_not_implemented_is_refused(encoder, file, content, cause):
    with pytest.raises(ValueError, match=cause):
        encoder(file, content)


def test_the_default_model_is_downloaded_at_a_fixed_commit(store, monkeypatch, tmp_path):
    from topkcrawl.extraction.models.hub import folder_of

    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_, revision: None)
    monkeypatch.setattr("huggingface_hub.snapshot_download", lambda _, revision, **__: revision)
    assert len(folder_of(Config().search_model).name) == 40
