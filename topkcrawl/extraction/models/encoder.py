"""Turns texts into vectors with a sentence-transformers model of the BERT or XLM-RoBERTa family.

The arithmetic runs on NumPy, straight from the safetensors weights that every such model has.
The libraries for this need PyTorch, or an ONNX export that many models and hub mirrors lack.
"""

import json
import math
import re
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from hashlib import blake2b
from pathlib import Path
from typing import Any

import numpy
from numpy.typing import NDArray

Vectors = NDArray[numpy.float32]
FILES = ("config.json", "1_Pooling/config.json", "tokenizer.json", "model.safetensors")
MODULES_FILE = "modules.json"  # optional: it lists the model's steps
MODULES = ("Transformer", "Pooling", "Normalize")
ACTIVATIONS = ("gelu", "gelu_new", "gelu_fast", "gelu_pytorch_tanh")  # one curve, within 0.001
FIRST_POSITION = {"bert": 0, "xlm-roberta": 2}
WORDS = "embeddings.word_embeddings.weight"
MAX_TOKENS = 64
UNRELATED = (
    *("best garden hoses", "famous opera singers", "how to pay less tax", "largest deserts"),
    *("top puzzle games", "soup recipes", "things to do in Oslo", "signs of a cold"),
)


class Encoder:
    def __init__(self, folder: Path, changes: Iterable[tuple[str, Vectors]] = ()) -> None:
        """Loads a model. Raises OSError, KeyError or ValueError if it is none that we can run.

        `changes` are added to the weights of those names.
        """
        from safetensors import safe_open  # these are of the "semantic" extra
        from threadpoolctl import ThreadpoolController
        from tokenizers import Tokenizer, Truncation

        config, pooling, tokenizer = ((folder / f).read_text(encoding="utf-8") for f in FILES[:3])
        self._threads = ThreadpoolController()
        self._config = json.loads(config)
        _check_architecture(self._config, folder / MODULES_FILE)
        self._pools_first = _pooling_mode(json.loads(pooling)) == "cls"
        described = Tokenizer.from_str(tokenizer)
        described.padding, described.truncation = None, Truncation(max_length=MAX_TOKENS)
        self._tokenizer = described.compile()
        tensors = safe_open(folder / FILES[3], "numpy")
        # Most of the file, of which a text needs a few rows. It stays on disk.
        self._words = tensors.get_slice(WORDS)
        names = set(tensors.keys()) - {WORDS}
        self._weights: dict[str, Vectors] = {
            name: tensors.get_tensor(name).astype(numpy.float32) for name in names
        }
        for name, change in changes:
            self._weights[name] += change
        self.dimensions: int = self._config["hidden_size"]
        # The same wherever the model was loaded from, and another after any retraining or pooling.
        sample = self._weights["encoder.layer.0.attention.self.query.weight"]
        pooled_by = b"cls" if self._pools_first else b""
        self.id = blake2b(sample.tobytes() + pooled_by, digest_size=6).hexdigest()
        unrelated = self.encode(UNRELATED)
        self._chance = float(
            (unrelated @ unrelated.T)[numpy.triu_indices(len(UNRELATED), 1)].mean()
        )

    def encode(self, texts: Sequence[str]) -> Vectors:
        """A row of length 1 for each text, so that a product of two is their cosine."""
        tokens = [self._tokenizer.encode(text).ids for text in texts]
        rows = [own[0] if self._pools_first else own.mean(0) for own in self._states(tokens)]
        return unit_rows(numpy.stack(rows))

    def on_one_thread(self) -> AbstractContextManager[object]:
        """For a query: on a busy machine, threads wait longer for each other than it takes."""
        limit: AbstractContextManager[object] = self._threads.limit(limits=1, user_api="blas")
        return limit

    def closeness(self, cosines: Vectors) -> Vectors:
        """1 for the same meaning and 0 for an unrelated one, whose cosine differs by model."""
        return (cosines - self._chance) / (1 - self._chance)

    def _states(self, tokens: list[list[int]]) -> list[Vectors]:
        """All texts' tokens are rows of one matrix. Only attention takes each text apart."""
        first = FIRST_POSITION[self._config["model_type"]]
        positions = numpy.concatenate([numpy.arange(len(own)) + first for own in tokens])
        starts = numpy.cumsum([len(own) for own in tokens[:-1]], dtype=int)
        x = numpy.concatenate([self._words[id_ : id_ + 1] for own in tokens for id_ in own])
        x = x + self._weights["embeddings.position_embeddings.weight"][positions]
        x = x + self._weights["embeddings.token_type_embeddings.weight"][0]
        x = self._normalised("embeddings", x)
        for number in range(self._config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            parts = (
                numpy.split(self._linear(f"{layer}.attention.self.{part}", x), starts)
                for part in ("query", "key", "value")
            )
            attended = numpy.concatenate(list(map(self._attention, *parts)))
            x = x + self._linear(f"{layer}.attention.output.dense", attended)
            x = self._normalised(f"{layer}.attention.output", x)
            inner = _gelu(self._linear(f"{layer}.intermediate.dense", x))
            x = x + self._linear(f"{layer}.output.dense", inner)
            x = self._normalised(f"{layer}.output", x)
        return numpy.split(x, starts)

    def _attention(self, *parts: Vectors) -> Vectors:
        length, heads = len(parts[0]), self._config["num_attention_heads"]
        query, key, value = (part.reshape(length, heads, -1).swapaxes(0, 1) for part in parts)
        scores = query @ key.swapaxes(1, 2) / math.sqrt(query.shape[-1])
        shares = numpy.exp(scores - scores.max(-1, keepdims=True))
        mixed: Vectors = shares / shares.sum(-1, keepdims=True) @ value
        return mixed.swapaxes(0, 1).reshape(length, -1)

    def _linear(self, name: str, x: Vectors) -> Vectors:
        return x @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _normalised(self, name: str, x: Vectors) -> Vectors:
        x = x - x.mean(-1, keepdims=True)
        x = x / numpy.sqrt((x * x).mean(-1, keepdims=True) + self._config["layer_norm_eps"])
        scale, shift = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        normalised: Vectors = x * scale + shift
        return normalised


def _check_architecture(config: dict[str, Any], modules_file: Path) -> None:
    """Refuses a model that would load, but give other vectors than sentence-transformers does."""
    if config["model_type"] not in FIRST_POSITION:
        raise ValueError("it is no BERT or XLM-RoBERTa model")
    _require("activation", config.get("hidden_act", "gelu"), ACTIVATIONS)
    _require("position embedding", config.get("position_embedding_type", "absolute"), ["absolute"])
    for module in json.loads(modules_file.read_bytes()) if modules_file.exists() else ():
        _require("module", module["type"].rpartition(".")[2], MODULES)


def _pooling_mode(pooling: dict[str, Any]) -> str:
    """Returns "mean" or "cls". Older files have a flag for each mode, and newer ones its name."""
    flagged = [
        re.sub("^pooling_mode_|_tokens?$", "", key)
        for key, is_set in pooling.items()
        if key.startswith("pooling_mode_") and is_set
    ]
    modes = pooling.get("pooling_mode", flagged or "mean")
    mode = modes if isinstance(modes, str) else " and ".join(modes)
    _require("pooling", mode, ["mean", "cls"])
    return mode


def _require(part: str, name: str, implemented: Sequence[str]) -> None:
    if name not in implemented:
        raise ValueError(f"its {part} is {name}, and only {', '.join(implemented)} can be used")


def unit_rows(rows: Vectors) -> Vectors:
    scaled: Vectors = rows / numpy.maximum(numpy.linalg.norm(rows, axis=1, keepdims=True), 1e-12)
    return scaled


def _gelu(x: Vectors) -> Vectors:
    """By the usual approximation, since NumPy has no erf."""
    curve: Vectors = numpy.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x * x * x))
    return x * (1 + curve) / 2
