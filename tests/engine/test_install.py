import hashlib
import json
import threading
from collections import namedtuple

import numpy as np
import psutil
import pytest

from deskhand.calls import Cancelled
from deskhand.engine import catalogue, download
from deskhand.engine.interface import EngineError
from tests.support.web import Reply, redirect, serving

WEIGHTS = b"GGUF" + np.random.default_rng(0).bytes(2_000_000)
QWEN = catalogue.load().entry("qwen3-1.7b")


class Hub:
    """Serves as huggingface.co does: a large file by a redirect that names its SHA-256."""

    def __init__(self, server):
        self.server = server
        self.cut_at = None
        self.honours_ranges = True

    def publish(self, entry, name, content, served=None):
        def send(request):
            body = served or content
            if request.method == "HEAD":
                return Reply(iter(()), headers={"Content-Length": len(body), "ETag": f'"{tag}"'})
            start = int(request.headers.get("Range", "bytes=0-")[6:-1]) if self.honours_ranges else 0
            part = iter([body[start : self.cut_at]])
            return Reply(part, 206 if start else 200, {"Content-Length": len(body) - start})

        address = f"/{entry.repository}/resolve/main/{name}"
        if len(content) < 100_000:
            tag = hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()
            self.server.routes[address] = send
            return
        tag = "0" * 64
        self.server.routes[f"/storage/{entry.id}"] = send
        self.server.routes[address] = redirect(f"/storage/{entry.id}?signature=private")
        self.server.routes[address].headers["X-Linked-ETag"] = f'"{hashlib.sha256(content).hexdigest()}"'


@pytest.fixture
def hub(monkeypatch):
    with serving({}) as server:
        handler = server.RequestHandlerClass
        monkeypatch.setattr(handler, "do_HEAD", handler.do_GET, raising=False)
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        made = Hub(server)
        for entry in (*catalogue.load().encoders, catalogue.load().reader):
            for name in entry.files:
                made.publish(entry, name, b"{}")
        made.publish(QWEN, QWEN.files[0], WEIGHTS)
        yield made


def machine(monkeypatch, gigabytes, cores):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: namedtuple("Memory", "total")(gigabytes * 2**30))
    monkeypatch.setattr(catalogue, "physical_cores", lambda: cores)


def test_a_download_is_checked_logged_and_then_used(core, hub):
    reports = []
    assert core.models.state.phase == core.models.encoder_state.phase == "missing"

    path = core.models.get(QWEN.id, lambda *report: reports.append(report))

    assert path.read_bytes() == WEIGHTS
    assert ("Downloading Qwen3 1.7B", len(WEIGHTS), len(WEIGHTS)) in reports
    assert (core.models.selected, core.models.state.phase) == (QWEN.id, "idle")
    assert core.models.encoder_state.phase == "idle"
    sent = core.outbound.latest()
    assert len(sent) == len(hub.server.requests)
    assert not any("signature" in request.url for request in sent)

    core.models.get(QWEN.id)
    assert len(hub.server.requests) == len(sent)


@pytest.mark.parametrize("honours_ranges", [True, False])
def test_a_download_cut_at_40_percent_resumes_and_is_never_offered(core, hub, honours_ranges):
    hub.cut_at = len(WEIGHTS) * 4 // 10
    with pytest.raises(EngineError, match="goes on from there"):
        core.models.get(QWEN.id)
    assert not any(entry.present for entry in core.models.catalogue())
    assert core.models.state.phase == "missing"

    hub.cut_at, hub.honours_ranges = None, honours_ranges
    assert core.models.get(QWEN.id).read_bytes() == WEIGHTS
    resumed = {request.headers["Range"] for request in hub.server.requests} - {None}
    assert [int(asked[6:-1]) > len(WEIGHTS) // 4 for asked in resumed] == [True]


def test_damaged_bytes_are_noticed_and_thrown_away(core, hub):
    hub.publish(QWEN, QWEN.files[0], WEIGHTS, served=WEIGHTS[:-1] + b"?")
    with pytest.raises(EngineError, match="damaged"):
        core.models.get(QWEN.id)
    assert not QWEN.present

    hub.publish(QWEN, QWEN.files[0], WEIGHTS)
    assert core.models.get(QWEN.id).read_bytes() == WEIGHTS


def test_stop_ends_a_download(core, hub):
    cancel = threading.Event()
    with pytest.raises(Cancelled):
        core.models.get(QWEN.id, lambda *report: cancel.set(), cancel)
    assert not QWEN.present


def test_first_run_goes_on_when_the_hub_refuses_the_best_model(core, hub, monkeypatch):
    machine(monkeypatch, gigabytes=32, cores=8)
    notes = []
    assert core.models.get(None, lambda note, *count: notes.append(note)) == QWEN.path
    assert "refused Qwen3 4B" in notes[0]
    with pytest.raises(EngineError, match="refused"):
        core.models.get("qwen3-4b")


def test_offline_nothing_is_fetched(core, hub, monkeypatch):
    monkeypatch.setattr("deskhand.network.is_loopback", lambda host: False)
    with pytest.raises(EngineError, match="offline"):
        core.models.get(QWEN.id)
    assert not hub.server.requests


def test_too_little_disk_is_said_before_the_download(core, hub, monkeypatch):
    monkeypatch.setattr(download.shutil, "disk_usage", lambda path: namedtuple("Usage", "free")(1000))
    with pytest.raises(EngineError, match="free disk space"):
        core.models.get(QWEN.id)
    assert {request.method for request in hub.server.requests} == {"HEAD"}


@pytest.mark.parametrize(
    ("gigabytes", "cores", "best"),
    [(15.4, 8, "qwen3-4b"), (32, 2, "qwen3-1.7b"), (8, 8, "qwen3-1.7b"), (2, 2, "smollm2-360m")],
)
def test_the_recommendation_suits_the_machine(monkeypatch, gigabytes, cores, best):
    machine(monkeypatch, gigabytes, cores)
    assert catalogue.load().recommended(gpu=False).id == best


def test_models_are_selected_and_removed(core, hub, tmp_path):
    changes = []
    core.models.subscribe(lambda: changes.append(core.models.selected))
    core.models.get(QWEN.id)
    own = tmp_path / "my model.gguf"
    own.write_bytes(b"a web page")
    with pytest.raises(EngineError, match="not a GGUF"):
        core.models.select(str(own))
    with pytest.raises(EngineError, match="Choose one of"):
        core.models.select("gpt-9")

    own.write_bytes(b"GGUF of my own")
    key = core.models.llm.key
    core.models.select(str(own))
    assert (core.models.state.detail, core.models.llm.key != key) == ("my model", True)
    core.models.remove(str(own))
    core.models.remove(QWEN.id)

    assert changes == [QWEN.id, str(own), QWEN.id, None]
    assert own.exists()
    assert not QWEN.present


def _safetensors(tensors):
    header, data = {}, b""
    for name, values in tensors.items():
        bfloat16 = (values.astype(np.float32).view(np.uint32) >> 16).astype(np.uint16).tobytes()
        offsets = [len(data), len(data) + len(bfloat16)]
        header[name] = {"dtype": "BF16", "shape": values.shape, "data_offsets": offsets}
        data += bfloat16
    text = json.dumps(header).encode()
    return len(text).to_bytes(8, "little") + text + data


def _tiny_llama():
    """Its layer adds nothing, and its output rows are shifted by one: after each token it writes the next."""
    width = 256
    tokens = ["<s>", "</s>", *map(chr, range(33, 127)), "Ġ", "Ċ", "ĠĠ"]
    embeddings = np.eye(len(tokens), width)
    tensors = {"model.embed_tokens.weight": embeddings, "lm_head.weight": np.roll(embeddings, 1, axis=0)}
    for part in (
        "self_attn.q",
        "self_attn.k",
        "self_attn.v",
        "self_attn.o",
        "mlp.gate",
        "mlp.up",
        "mlp.down",
    ):
        tensors[f"model.layers.0.{part}_proj.weight"] = np.zeros((width, width))
    for norm in ("norm", "layers.0.input_layernorm", "layers.0.post_attention_layernorm"):
        tensors[f"model.{norm}.weight"] = np.ones(width)
    described = {
        "config.json": {
            **{"num_hidden_layers": 1, "num_attention_heads": 4, "num_key_value_heads": 4},
            **{"hidden_size": width, "intermediate_size": width, "vocab_size": len(tokens)},
            **{"max_position_embeddings": 512, "rope_theta": 1e4, "rms_norm_eps": 1e-5},
            **{"bos_token_id": 0, "eos_token_id": 1},
        },
        "tokenizer.json": {
            "model": {"vocab": {token: index for index, token in enumerate(tokens)}, "merges": ["Ġ Ġ"]},
            "added_tokens": [{"id": index, "content": tokens[index], "special": True} for index in (0, 1)],
        },
        "tokenizer_config.json": {"chat_template": "{{ messages[-1].content }}"},
    }
    files = {name: json.dumps(content).encode() for name, content in described.items()}
    return files | {"model.safetensors": _safetensors(tensors)}


def test_safetensors_become_a_model_that_runs(core, hub):
    entry = catalogue.load().entry("smollm2-135m")
    for name, content in _tiny_llama().items():
        hub.publish(entry, name, content)

    core.models.get(entry.id)

    assert core.models.llm.generate([{"role": "user", "content": "a"}], max_tokens=5).text == "bcdef"
    assert core.models.llm.context_tokens == 512
    assert not entry.staging.exists()
