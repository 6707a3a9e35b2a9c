"""A real model's files, with weights that make it a bag of words which knows some synonyms."""

import json

import numpy
from safetensors.numpy import save_file

MEANINGS = [
    "restaurants eateries dining",
    "hotels lodging unterkünfte",
    "buildings skyscrapers",
    "museums galleries",
    "trees forest",
    "shrubs bushes",
    *"garden hoses opera singers tax deserts puzzle soup oslo cold".split(),
]
WIDTH = 64


def write_model(folder, version=0):
    words = {word: row for row, same in enumerate(MEANINGS, 1) for word in same.split()}
    rows = [0, *words.values()]
    one_hot = numpy.eye(WIDTH)[rows] - numpy.eye(WIDTH)[[-1 - row for row in rows]]
    one_hot[0] = 0  # an unknown word
    square, layer = numpy.zeros((WIDTH, WIDTH)), "encoder.layer.0"
    tensors = {
        "embeddings.word_embeddings.weight": one_hot,
        "embeddings.position_embeddings.weight": square,
        "embeddings.token_type_embeddings.weight": square,
    }
    linear = "self.query self.key self.value output.dense".split()
    for name in (*(f"attention.{name}" for name in linear), "intermediate.dense", "output.dense"):
        tensors |= {f"{layer}.{name}.weight": square, f"{layer}.{name}.bias": square[0]}
    tensors[f"{layer}.attention.self.query.weight"] = square + version
    for name in ("embeddings", f"{layer}.attention.output", f"{layer}.output"):
        tensors |= {f"{name}.LayerNorm.weight": square[0] + 1, f"{name}.LayerNorm.bias": square[0]}
    vocabulary = {word: number for number, word in enumerate(["?", *words])}
    config = {"model_type": "bert", "hidden_size": WIDTH, "layer_norm_eps": 1e-3}
    (folder / "1_Pooling").mkdir(parents=True)
    for name, content in {
        "config.json": config | {"num_hidden_layers": 1, "num_attention_heads": 2},
        "1_Pooling/config.json": {"pooling_mode_cls_token": False},
        "tokenizer.json": {
            "version": "1.0",
            "added_tokens": [],
            "normalizer": {"type": "Lowercase"},
            "pre_tokenizer": {"type": "Whitespace"},
            "model": {"type": "WordLevel", "vocab": vocabulary, "unk_token": "?"},
        },
    }.items():
        (folder / name).write_text(json.dumps(content))
    floats = {name: tensor.astype(numpy.float32) for name, tensor in tensors.items()}
    save_file(floats, folder / "model.safetensors")
    return folder
