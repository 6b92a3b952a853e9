import json
import subprocess
import sys
import threading

import psutil
import pytest

from deskhand.calls import Cancelled
from deskhand.engine import catalogue
from deskhand.engine.interface import EngineError

HELLO = [{"role": "user", "content": "What is the capital of France?"}]
STORY = [{"role": "user", "content": "Tell me a very long story."}]


def reaching(core, phase):
    reached = threading.Event()
    core.models.subscribe(lambda: core.models.state.phase == phase and reached.set())
    return reached


@pytest.mark.model
def test_the_model_streams_stops_and_comes_back_after_a_crash(core):
    llm, pieces = core.models.llm, []
    answer = llm.generate(HELLO, max_tokens=30, on_text=pieces.append)
    assert "Paris" in answer.text
    assert (answer.finished, "".join(pieces), len(pieces) > 1) == (True, answer.text, True)
    assert not llm.generate(STORY, max_tokens=2, temperature=0.7).finished

    # Stop, while a long prompt is being read.
    cancel = threading.Event()
    threading.Timer(0.05, cancel.set).start()
    with pytest.raises(Cancelled):
        llm.generate([{"role": "user", "content": "word " * 4000}], max_tokens=5, cancel=cancel)
    assert llm.count_tokens(["one two", ""]) == [2, 0]
    assert "Paris" in llm.generate(HELLO, max_tokens=30).text

    worker = psutil.Process(llm.worker.start().popen.pid)
    with pytest.raises(EngineError, match="stopped unexpectedly"):
        llm.generate(STORY, max_tokens=200, on_text=lambda text: worker.is_running() and worker.kill())
    assert "Paris" in llm.generate(HELLO, max_tokens=30).text


@pytest.mark.model
def test_an_idle_model_is_unloaded_and_comes_back(core):
    core.settings.set("models.idle_minutes", 0.002)
    unloaded = reaching(core, "idle")
    assert core.models.llm.count_tokens(["one"]) == [1]
    assert unloaded.wait(120)
    assert core.models.llm.worker._process is None
    assert core.models.llm.count_tokens(["one"]) == [1]


@pytest.mark.model
def test_a_worker_ends_with_its_host():
    program = (
        "from deskhand.assistant.core import Core; llm = Core().models.llm; llm.count_tokens([]);"
        "print(llm.worker.start().popen.pid, flush=True);"
        "llm.generate([dict(role='user', content='a ' * 4000)], max_tokens=9)"
    )
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as host:
        worker = psutil.Process(int(host.stdout.readline()))
        host.kill()
    # Nobody may be there to reap it.
    while psutil.wait_procs([worker], timeout=0.1)[1] and worker.status() != psutil.STATUS_ZOMBIE:
        pass
    assert not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE


@pytest.mark.model("")
def test_a_cut_off_model_file_is_named_as_damaged(core, tmp_path):
    with catalogue.load().entry("smollm2-360m").path.open("rb") as whole:
        (tmp_path / "cut.gguf").write_bytes(whole.read(5_000_000))
    core.models.select(str(tmp_path / "cut.gguf"))

    with pytest.raises(EngineError, match=r"cut\.gguf is damaged"):
        core.models.llm.generate(HELLO, max_tokens=5)
    assert not core.models.state.usable
    assert "download it again" in core.models.state.detail


def test_without_models_every_call_says_what_to_do(core):
    core.models.start()
    with pytest.raises(EngineError, match="deskhand models get"):
        core.models.writer.generate(HELLO, max_tokens=5)
    with pytest.raises(EngineError, match="not downloaded"):
        core.models.encoder.embed(["hello"])


@pytest.mark.model
def test_embeddings_keep_their_order_and_cross_languages(core):
    encoder = core.models.encoder
    texts = ["Will it rain in the city tomorrow?", "tax", "明天会下雨吗", "caf\udce9", *map(str, range(40))]
    vectors = encoder.embed(texts)

    assert (vectors[1:] @ vectors[0]).argmax() == 1
    assert vectors[1] @ encoder.embed(["tax"])[0] == pytest.approx(1, abs=1e-3)
    assert vectors[1] @ encoder.embed(["tax"], english=True)[0] < 0.5
    assert encoder.embed([]).shape == (0, vectors.shape[1])
    relevant, other = encoder.rerank("capital of France", ["Paris is the capital of France.", "Cats purr."])
    assert relevant > 1 > 0 > other


@pytest.mark.model
def test_the_exported_embedder_agrees_with_sentence_transformers(core):
    texts = ["Will it rain tomorrow?", " 明天会下雨吗\n", "word " * 600]
    program = (
        "import json, sys, sentence_transformers as library;"
        "model = library.SentenceTransformer(sys.argv[1]).float();"
        "print(json.dumps(model.encode(sys.argv[2:], normalize_embeddings=True).tolist()))"
    )
    folder = catalogue.load().embedder.path
    original = json.loads(subprocess.check_output([sys.executable, "-c", program, folder, *texts]))
    assert abs(core.models.encoder.embed(texts) - original).max() < 1e-4
