"""The real judges: the tuned sentence model, and a small chat model in llama.cpp's server."""

import json
import shutil
import subprocess
from pathlib import Path
from urllib.request import urlopen

import gguf
import numpy
import pytest
from huggingface_hub import snapshot_download
from safetensors import deserialize

from tests.extraction.pages import CRITERIA, IN_DOUBT, KETTLES, STORIES, TREES
from tests.helpers.waiting import free_port, wait_for
from topkcrawl.extraction.judge.local import as_text, log_odds

CHAT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def write_gguf(folder, target):
    """Converts the published Llama weights. llama.cpp's own converter needs PyTorch."""
    config, tokenizer = (
        json.loads((folder / f"{name}.json").read_bytes()) for name in ("config", "tokenizer")
    )
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    vocabulary, special = tokenizer["model"]["vocab"], tokenizer["added_tokens"]
    writer.add_token_list(sorted(vocabulary, key=vocabulary.get))
    kinds = [gguf.TokenType.CONTROL] * len(special)
    writer.add_token_types(kinds + [gguf.TokenType.NORMAL] * (len(vocabulary) - len(special)))
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    half_head = config["hidden_size"] // config["num_attention_heads"] // 2
    for name, saved in deserialize((folder / "model.safetensors").read_bytes()):
        upper_halves = numpy.frombuffer(saved["data"], numpy.uint16)  # bfloat16
        tensor = (upper_halves.astype(numpy.uint32) << 16).view(numpy.float32)
        if "q_proj" in name or "k_proj" in name:  # llama.cpp rotates neighbouring rows
            tensor = tensor.reshape(-1, 2, half_head, config["hidden_size"]).swapaxes(1, 2)
        writer.add_tensor(names.get_name(name, [".weight"]), tensor.reshape(saved["shape"]))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@pytest.fixture
def llama(tmp_path):
    """The server's process and address."""
    if not shutil.which("llama-server"):
        pytest.skip("needs llama.cpp's llama-server on PATH")
    folder = snapshot_download(CHAT_MODEL, allow_patterns=["*.json", "model.safetensors"])
    write_gguf(Path(folder), model := tmp_path / "model.gguf")
    port = free_port()
    options = f"--host 127.0.0.1 --port {port} --api-key right --ctx-size 2048 --threads 1"
    with subprocess.Popen(["llama-server", "--model", model, *options.split()]) as server:
        try:
            wait_for(lambda: urlopen(f"http://127.0.0.1:{port}/health")).close()
            yield server, f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()
            model.unlink()


def test_llama_cpp_gives_an_answer_that_outlasts_it(llama, run, tmp_path):
    """So small a model chooses badly, so any of the answers will do."""
    server, url = llama
    (tmp_path / "page.html").write_text(IN_DOUBT)

    def extract(key):
        env = {"TOPK_JUDGE": url, "TOPK_JUDGE_MODEL": "small", "TOPK_JUDGE_KEY": key}
        result = run("topkcrawl", "extract", "page.html", "-s", "TOPK_MIN_CONFIDENCE=0", env=env)
        return result.printed[0]["confidence"], result.stderr

    own, refused = extract("wrong")
    assert "TOPK_JUDGE failed" in refused and "401" in refused
    judged, messages = extract("right")
    assert judged in (0.9, pytest.approx(own / 10, abs=0.001)) and "TOPK_JUDGE" not in messages
    server.kill()
    assert extract("right")[0] == judged


@pytest.mark.parametrize(
    ("title", "right", "wrong"),
    [
        ("Best kettles", KETTLES, CRITERIA),
        ("Die schönsten Bäume für kleine Gärten", TREES, STORIES),
    ],
)
def test_the_local_judge_knows_which_names_a_title_announces(title, right, wrong):
    assert log_odds(as_text(title, right)) > log_odds(as_text(title, wrong)) + 1


def test_the_local_judge_makes_a_crawl_surer(crawl, site):
    site.pages["/"] = IN_DOUBT
    own, judged = (
        crawl(site.url(), TOPK_JUDGE=judge, TOPK_MIN_CONFIDENCE=0).records[0]
        for judge in ("none", "local")
    )
    assert [item["name"] for item in judged["items"]] == KETTLES
    assert judged["confidence"] > own["confidence"]
