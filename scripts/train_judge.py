"""Trains the local judge: python scripts/train_judge.py data/outlines/*.jsonl

Needs PyTorch and the "semantic" extra. It teaches the sentence model whether some names are the
things that a title announces. Only a low-rank change to each matrix is learned (LoRA, Hu et al.
2021), so that what we ship is small.
"""

import json
import random
import sys
from pathlib import Path

import numpy
import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch.nn import functional

from topkcrawl.config import SENTENCE_MODEL
from topkcrawl.extraction.judge.local import CHANGES, as_text
from topkcrawl.extraction.models.encoder import MAX_TOKENS, WORDS
from topkcrawl.extraction.models.hub import folder_of

RANK = 8
LAYERS, HEADS, FIRST_CHANGED_LAYER = 12, 12, 3
MATRICES = (
    *("attention.self.query", "attention.self.value", "attention.output.dense"),
    *("intermediate.dense", "output.dense"),
)
EPOCHS, BATCH, PEAK_RATE = 2, 16, 1.5e-3
HEAD_SCALE = 20  # the head reads a vector of length 1, so its weights must grow large
SWAPPED = 0.2  # the share of lists that are also shown under another page's title


class Model:
    """The arithmetic of `Encoder`, with gradients."""

    def __init__(self, folder):
        self.weights = load_file(folder / "model.safetensors")
        self.learned = {"head": torch.zeros(self.weights[WORDS].shape[1]), "bias": torch.zeros(())}
        for number in range(FIRST_CHANGED_LAYER, LAYERS):
            for name in (f"encoder.layer.{number}.{matrix}.weight" for matrix in MATRICES):
                rows, columns = self.weights[name].shape
                self.learned[f"{name}.up"] = torch.zeros(rows, RANK)
                self.learned[f"{name}.down"] = torch.randn(RANK, columns) / columns**0.5
        for tensor in self.learned.values():
            tensor.requires_grad_()

    def log_odds(self, tokens, mask):
        x = self.weights[WORDS][tokens] + self.weights["embeddings.token_type_embeddings.weight"][0]
        x = x + self.weights["embeddings.position_embeddings.weight"][: tokens.shape[1]]
        x = self.normalised("embeddings", x)
        for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
            parts = (
                self.linear(f"{layer}.attention.self.{part}", x).unflatten(2, (HEADS, -1))
                for part in ("query", "key", "value")
            )
            attended = functional.scaled_dot_product_attention(
                *(part.transpose(1, 2) for part in parts), mask[:, None, None]
            )
            attended = attended.transpose(1, 2).flatten(2)
            x = x + self.linear(f"{layer}.attention.output.dense", attended)
            x = self.normalised(f"{layer}.attention.output", x)
            inner = functional.gelu(self.linear(f"{layer}.intermediate.dense", x))
            x = self.normalised(f"{layer}.output", x + self.linear(f"{layer}.output.dense", inner))
        vectors = functional.normalize((x * mask[..., None]).sum(1))
        return vectors @ self.learned["head"] * HEAD_SCALE + self.learned["bias"]

    def linear(self, name, x):
        y = functional.linear(x, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])
        if (up := self.learned.get(f"{name}.weight.up")) is None:
            return y
        return y + x @ self.learned[f"{name}.weight.down"].T @ up.T

    def normalised(self, name, x):
        scale, shift = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(x, scale.shape, scale, shift, 1e-12)

    def save(self, path):
        learned = self.learned | {"head": self.learned["head"] * HEAD_SCALE}
        numpy.savez_compressed(path, **{k: v.detach().half().numpy() for k, v in learned.items()})


def samples(outlines):
    """Yields (text, whether it is the page's list). Each call draws other names."""
    for outline in outlines:
        title, items, others = outline["title"], outline["items"], outline["others"]
        for other in random.sample(others, min(len(others), 2)):
            yield as_text(title, other), False
        if items:
            # As many names as a wrong run has, or the count would give the answer away.
            count = min(len(items), len(random.choice(others or [items])))
            names = random.sample(items, count)
            yield as_text(title, names), True
            if random.random() < SWAPPED:
                yield as_text(random.choice(outlines)["title"], names), False


def batches(outlines, tokenizer):
    """One epoch. Texts of like length share a batch, which saves padding."""
    rows = [(tokenizer.encode(text).ids[:MAX_TOKENS], label) for text, label in samples(outlines)]
    rows.sort(key=lambda row: len(row[0]) + 2 * random.random())
    starts = range(0, len(rows), BATCH)
    for start in random.sample(starts, len(starts)):
        texts, labels = zip(*rows[start : start + BATCH], strict=True)
        tokens = torch.nn.utils.rnn.pad_sequence(list(map(torch.tensor, texts)), True, -1)
        yield tokens.clamp(min=0), tokens >= 0, torch.tensor(labels, dtype=torch.float)


def main(files):
    random.seed(0)
    torch.manual_seed(0)
    outlines = [json.loads(line) for file in files for line in file.read_bytes().splitlines()]
    folder = folder_of(SENTENCE_MODEL)
    described = Tokenizer.from_str((folder / "tokenizer.json").read_text(encoding="utf-8"))
    described.padding = None
    tokenizer, model = described.compile(), Model(folder)
    steps = [batch for _ in range(EPOCHS) for batch in batches(outlines, tokenizer)]
    optimiser = torch.optim.AdamW(model.learned.values())
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, PEAK_RATE, len(steps), pct_start=0.08, anneal_strategy="linear"
    )
    losses = []
    for step, (tokens, mask, labels) in enumerate(steps, 1):
        loss = functional.binary_cross_entropy_with_logits(model.log_odds(tokens, mask), labels)
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.learned.values(), 1)
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if step % 50 == 0 or step == len(steps):
            print(f"step {step} of {len(steps)}: loss {numpy.mean(losses[-50:]):.3f}", flush=True)
            model.save(CHANGES)


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]])
