import json
import os
import re
import subprocess
import sys
import threading
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import constants, hf_hub_download
from safetensors.numpy import load_file, save
from tokenizers import Tokenizer, models

import autoalign
from autoalign.errors import AutoAlignError
from autoalign.neural.hub import load
from autoalign.neural.sentences import DEFAULT_REVISION, HubEncoder
from autoalign.settings import DEFAULT_ENCODER
from graphs import EXAMPLES, FILMS, MOVIES

WEIGHTS = {
    "embeddings.word_embeddings.weight": np.array([[1, -1]], np.float32),
    "embeddings.position_embeddings.weight": np.zeros((1, 2), np.float32),
    "embeddings.token_type_embeddings.weight": np.zeros((1, 2), np.float32),
    "embeddings.LayerNorm.weight": np.ones(2, np.float32),
    "embeddings.LayerNorm.bias": np.zeros(2, np.float32),
}
TINY_MODEL = {
    "config.json": json.dumps({"hidden_size": 2, "num_hidden_layers": 0, "layer_norm_eps": 0}).encode(),
    "tokenizer.json": Tokenizer(models.WordLevel({"x": 0}, "x")).to_str().encode(),
    "model.safetensors": save(WEIGHTS),
}


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """A hub on loopback that serves its `files` as any model, and an empty cache."""

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            httpd.requests.append(self.path)
            name = self.path.split("/")[-1]
            self.send_response(200)
            self.send_header("x-repo-commit", DEFAULT_REVISION)
            self.send_header("etag", sha256(TINY_MODEL[name]).hexdigest())
            self.send_header("content-length", len(httpd.files[name]))
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(httpd.files[name])

        do_GET = do_HEAD

        def log_message(self, *_):
            pass

    httpd = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    httpd.files, httpd.requests = dict(TINY_MODEL), []
    endpoint = f"http://127.0.0.1:{httpd.server_port}"
    template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, endpoint)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "ENDPOINT", endpoint)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
    threading.Thread(target=httpd.serve_forever, args=(0.01,), daemon=True).start()
    yield httpd
    httpd.shutdown()
    httpd.server_close()


def encode(*texts):
    return HubEncoder(DEFAULT_ENCODER, "cpu").encode(texts)


def test_the_vectors_are_the_models_own_for_the_first_32_tokens():
    from sentence_transformers import SentenceTransformer

    names = ["Seven Samurai", "七人の侍", "Солярис", "x", "", "a very long name " * 20]
    model = SentenceTransformer(DEFAULT_ENCODER, revision=DEFAULT_REVISION, device="cpu")
    model.max_seq_length = 32
    np.testing.assert_allclose(encode(*names), model.encode(names), atol=1e-4)


def test_the_pinned_revision_is_fetched_once_and_then_no_request_is_made(hub):
    encode("x")
    assert {path.split("/")[-2] for path in hub.requests} == {DEFAULT_REVISION}
    hub.requests.clear()
    # A new process, with telemetry on as users have it: the client makes some requests only once in a process.
    environment = {name: value for name, value in os.environ.items() if not re.match("HF_|.*TELEMETRY|DO_NOT", name)}
    environment |= {
        "HF_ENDPOINT": constants.ENDPOINT,
        "HF_HOME": str(Path.cwd()),
        "PYTHONPATH": os.pathsep.join(sys.path),
    }
    subprocess.run([sys.executable, "-c", "import test_encoder; test_encoder.encode('x')"], env=environment, check=True)
    assert not hub.requests


@pytest.fixture
def offline(hub, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)


@pytest.mark.parametrize("run", [autoalign.align, autoalign.cluster])
@pytest.mark.parametrize("type_alignment", [True, False])
def test_offline_a_run_that_asks_for_the_encoder_goes_on_without_and_says_so(offline, caplog, run, type_alignment):
    result = run(FILMS, MOVIES, type_alignment=type_alignment, without="embedding")
    assert result.links == run(FILMS, MOVIES, type_alignment=type_alignment, without="embedding", encoder="none").links
    assert result.links
    assert caplog.text.count("hf download") == 1
    assert "encoder could not be loaded" in str(result.notes)


def test_two_tables_are_aligned_offline(offline, cli):
    assert cli("align", EXAMPLES / "customers.csv", EXAMPLES / "members.csv", "-o", "links.csv").status == 0


def test_an_encoder_that_the_user_names_must_load(offline):
    with pytest.raises(AutoAlignError, match="cannot load the model some/model"):
        autoalign.align(FILMS, MOVIES, encoder="some/model")


@pytest.mark.parametrize("name", TINY_MODEL)
@pytest.mark.parametrize("kept", [0, -3])
def test_a_download_that_was_cut_short_is_fetched_again(hub, name, kept):
    hub.files[name] = TINY_MODEL[name][:kept]
    with pytest.raises(AutoAlignError, match="cannot load the model"):
        encode("x")
    hub.files[name] = TINY_MODEL[name]
    assert encode("x").tolist() == [[1, -1]]


def test_any_other_model_is_mended_too(hub):
    weights = Path(hf_hub_download("some/model", "model.safetensors"))
    weights.write_bytes(weights.read_bytes()[:-3])
    assert load("some/model", lambda: load_file(weights)).keys() == WEIGHTS.keys()
