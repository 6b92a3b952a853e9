import json
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

from deskhand.sdk import Denied, SkillError, protocol
from tests.support.values import json_values

seeded = settings(database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow])


@seed(1)
@seeded
@given(json_values)
def test_any_value_crosses_as_one_line(value):
    line = protocol.encode({"data": value})
    assert line.count(b"\n") == 1
    assert protocol.outcome(protocol.decode(line)) == value


@seed(2)
@seeded
@given(json_values, st.integers(0, 40), st.binary(max_size=3))
def test_a_damaged_line_is_refused_or_fit_to_store(value, at, damage):
    line = protocol.encode({"data": value})
    with suppress(protocol.ProtocolError):
        message = protocol.decode(line[:at] + damage + line[at + 1 :])
        assert json.loads(json.dumps(message, allow_nan=False, ensure_ascii=False).encode()) == message


@seed(3)
@seeded
@given(json_values | st.dictionaries(st.sampled_from(["code", "message", "field"]), json_values))
def test_an_error_of_any_shape_becomes_a_well_formed_one(error):
    with pytest.raises(SkillError) as raised:
        protocol.outcome({"error": error})
    assert raised.value.code and raised.value.message and isinstance(raised.value.field, str | None)


def test_a_denial_keeps_its_kind_and_fields():
    sent = Denied("no", "No.", "path", ["a"], "a")
    with pytest.raises(Denied) as raised:
        protocol.outcome(protocol.decode(protocol.encode(protocol.failure(sent))))
    assert raised.value.as_json() == sent.as_json()


def test_what_json_or_utf8_cannot_hold_is_replaced():
    line = rb'{"data": [NaN, -Infinity, 1e999, "\ud800", "\ud83d\ude00"]}'
    assert protocol.decode(line)["data"] == [None, None, None, "?", "😀"]


@pytest.mark.parametrize(
    "line",
    [
        b"[]",
        b'{"a":' * 100 + b"1" + b"}" * 100,
        b"[" * 10**5,
        b'{"a":[' + b"[]," * 3 * 10**6 + b"1]}",
        b"\x80\x04N.",
    ],
    ids=["array", "deep", "very deep", "many values", "pickle"],
)
def test_a_hostile_line_is_refused(line):
    with pytest.raises(SkillError):
        protocol.decode(line)
