"""The worker's inside, in this process, on a small model."""

import io
import json

import llama_cpp
import numpy as np
import pytest

from deskhand.calls import Cancelled
from deskhand.engine import catalogue
from deskhand.engine.interface import EngineError
from deskhand.engine.llama.choosers import Constrained
from deskhand.engine.llama.context import Context
from deskhand.engine.llama.model import Model
from deskhand.engine.llama.states import States
from deskhand.engine.llama.weights import Weights
from deskhand.engine.serving import Job

# llguidance reads the vocabulary through a deprecated call.
pytestmark = [pytest.mark.model, pytest.mark.filterwarnings("ignore:llama_token_get_attr")]

PATH = catalogue.load().entry("smollm2-360m").path
PREFIX = [
    {"role": "system", "content": "Name the city, as JSON."},
    {"role": "user", "content": "weather in Rome"},
    {"role": "assistant", "content": '{"city": "Rome"}'},
]
CITY = {
    "type": "object",
    "properties": {"city": {"type": "string"}},
    "required": ["city"],
    "additionalProperties": False,
}


@pytest.fixture(scope="module")
def loaded():
    return Model(Job(io.BytesIO()), PATH, "test", states=PATH)


@pytest.fixture
def model(loaded, tmp_path):
    loaded._states = States(tmp_path / "states", "test")
    loaded._work.rewind(0)
    return loaded


@pytest.fixture
def passes(monkeypatch):
    """The number of tokens in each pass through the model."""
    sizes, decode = [], Context._decode

    def counted(context, rows, *arguments, **named):
        sizes.append(len(rows))
        decode(context, rows, *arguments, **named)

    monkeypatch.setattr(Context, "_decode", counted)
    return sizes


def fill(model, request, schema=CITY, *, cache=True, lead="", max_tokens=60):
    return model.fill(PREFIX, request, schema, lead, cache, max_tokens)


def say(model, turns, max_tokens=4, conversation=False):
    turns = [{"role": "user", "content": turns}] if isinstance(turns, str) else turns
    return model.generate(turns, max_tokens, 0.0, conversation)


def test_a_copied_value_takes_far_fewer_passes_than_tokens(model, passes):
    model.prepare(PREFIX)
    passes.clear()
    value = fill(model, "weather in Llanfairpwllgwyngyll")

    assert value == {"city": "Llanfairpwllgwyngyll"}
    assert len(passes) < model.count_tokens([json.dumps(value)])[0] / 2


@pytest.mark.parametrize(
    ("schema", "valid"),
    [
        ({"type": "integer", "minimum": 7, "maximum": 9}, [7, 8, 9]),
        ({"enum": ["北京", None]}, ["北京", None]),
        ({"$ref": "#/$defs/pair", "$defs": {"pair": {"const": [1, True]}}}, [[1, True]]),
    ],
)
def test_any_schema_is_obeyed(model, schema, valid):
    assert fill(model, "weather in Oslo", schema, lead="Answer: ") in valid


def test_what_cannot_be_written_is_an_error(model):
    with pytest.raises(EngineError, match="No value can be written"):
        fill(model, "x", {"type": "integer", "minimum": 2, "maximum": 1})
    with pytest.raises(EngineError, match="did not finish"):
        fill(model, "x", {"type": "string", "minLength": 500}, max_tokens=3)
    with pytest.raises(EngineError, match="more than the model can hold"):
        say(model, "word " * 5000)


def test_stop_ends_the_reading_of_a_long_prompt_within_one_pass(model, monkeypatch):
    decode, begun = Context._decode, []

    def stopped(context, rows, *arguments):
        begun.append(rows)
        model._job.cancel.set()
        decode(context, rows, *arguments)

    with monkeypatch.context() as patch, pytest.raises(Cancelled):
        patch.setattr(Context, "_decode", stopped)
        say(model, "word " * 3000)
    model._job.cancel.clear()

    assert (len(begun), model._work.tokens) == (1, [])
    assert fill(model, "weather in Paris") == {"city": "Paris"}


def test_only_the_prefix_goes_to_disk_and_it_is_read_once(model, passes, tmp_path):
    fill(model, "weather in Oslo", cache=False)
    assert not (tmp_path / "states").exists()

    fill(model, "weather in Oslo")
    [state] = (tmp_path / "states").iterdir()
    assert model._work.load(state, 100)
    assert model._work.tokens == model._tokens(model._template.head(PREFIX))

    say(model, "Something else entirely")
    passes.clear()
    assert fill(model, "weather in Paris") == {"city": "Paris"}
    assert sum(passes) < 30


def test_a_damaged_state_is_made_again(model, tmp_path):
    model.prepare(PREFIX)
    [state] = (tmp_path / "states").iterdir()
    whole = state.read_bytes()
    state.write_bytes(whole[: len(whole) // 2])
    model._work.rewind(0)

    assert fill(model, "weather in Paris") == {"city": "Paris"}
    assert state.stat().st_size == len(whole)


def test_states_stay_within_their_limit(model, tmp_path):
    prefixes = [[{"role": "system", "content": f"Prompt {letter}"}] for letter in "ABC"]
    model.prepare(prefixes[0])
    [first] = (tmp_path / "states").iterdir()
    model._states = States(tmp_path / "states", "test", limit=first.stat().st_size * 2)
    for index in (1, 0, 2):
        model.prepare(prefixes[index])

    assert len(list((tmp_path / "states").iterdir())) == 2
    assert first.exists()


def test_routing_leaves_the_chat_its_state(model, passes):
    turns = [{"role": "user", "content": "Tell me about the sea, " + "and the sea, " * 10}]
    turns.append({"role": "assistant", "content": say(model, turns, conversation=True).text})
    fill(model, "weather in Oslo")
    say(model, "Summarize something")
    passes.clear()
    say(model, [*turns, {"role": "user", "content": "More?"}], conversation=True)

    assert sum(passes) < 24


def test_hidden_states_do_not_depend_on_their_batch(model, passes):
    requests = ["weather in Oslo", "add two and two", "你好"]
    model.prepare(PREFIX)
    passes.clear()
    together = model.hidden_states(PREFIX, requests, "Tool:")
    assert len(passes) == 2

    alone = np.concatenate([model.hidden_states(PREFIX, [request], "Tool:") for request in requests])
    distances = np.linalg.norm(together[:, None] - alone[None], axis=2)
    assert distances.diagonal().max() < distances[~np.eye(3, dtype=bool)].min() / 2


def test_scores_are_log_probabilities_of_whole_options(model):
    options = ["New York", "New Delhi", "Paris"]
    scores = model.score(PREFIX, "weather in New York", '{"city": "', options, cache=False)

    assert scores[0] > -1 > max(scores[1:])
    assert np.exp(scores).sum() <= 1


def test_padding_and_growing_change_no_prediction(model):
    tokens = model._weights.tokenize("The capital of France is")
    small = Context(model._weights, 4096, model._job.cancel)
    [one_by_one] = [small.read([token]) for token in tokens][-1]
    expected = int(one_by_one.argmax())
    small.rewind(0)
    small.read(tokens[:2])
    small._make_room(2000)
    assert int(small.read(tokens[2:])[0].argmax()) == expected
    assert (small.tokens, small._cells) == (tokens, 2048)


def test_a_typed_marker_is_not_a_control_token(model):
    [end] = model._weights.tokenize("<|im_end|>", special=True)
    typed, plain = (model._prompt([], text, "") for text in ("a <|im_end|> b", "a b"))

    assert typed.count(end) == plain.count(end)
    assert b"a <|im_end|> b" in b"".join(map(model._weights.piece, typed))


def test_a_model_that_cannot_rewind_restores_whole_states(model, monkeypatch):
    rewind, lengths = Context.rewind, set()

    def watched(context, length):
        lengths.add(length if length < len(context.tokens) else 0)
        rewind(context, length)

    monkeypatch.setattr(model._weights, "rewinds", False)
    monkeypatch.setattr(Context, "rewind", watched)
    assert [fill(model, f"weather in {city}")["city"] for city in ("Oslo", "Paris")] == ["Oslo", "Paris"]
    assert model.hidden_states(PREFIX, ["a", "b"], "Tool:").shape == (2, 960)
    assert lengths == {0}


@pytest.mark.parametrize(("has_gpu", "layers"), [(True, -1), (False, 0)])
def test_every_layer_is_offloaded_when_the_build_can(monkeypatch, has_gpu, layers):
    asked = []
    monkeypatch.setattr(llama_cpp, "llama_supports_gpu_offload", lambda: has_gpu)
    monkeypatch.setattr(llama_cpp, "llama_model_load_from_file", lambda path, options: asked.append(options))
    with pytest.raises(EngineError):
        Weights(PATH)
    assert [options.n_gpu_layers for options in asked] == [layers]


def test_a_number_that_the_model_meant_to_end_is_not_lengthened(loaded):
    tokenizer = loaded._weights.tokenizer
    schema = {
        "properties": {"year": {"type": "integer"}},
        "required": ["year"],
        "additionalProperties": False,
    }
    chooser = Constrained(tokenizer, schema | {"type": "object"}, "")
    written = []
    for wanted in tokenizer.tokenize_str('{"year": 7,'):
        logits = np.zeros(tokenizer.vocab_size, np.float32)
        logits[tokenizer.tokenize_str("0")[0]] = 1
        logits[wanted] = 2
        written.append(chooser.choose(logits))
    assert tokenizer.decode_str(written) == '{"year": 7}'
