import jsonschema
import pytest
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

from deskhand.registry.manifest import Manifest
from deskhand.runtime.arguments import check
from deskhand.sdk import SkillError
from tests.support.values import json_values

CONTEXT = {"now": "2027-03-27T12:00:00+01:00", "timezone": "Europe/Oslo"}
PARAMETERS = {
    "properties": {
        "room": {"enum": ["oak", "elm"]},
        "seats": {"type": "integer", "minimum": 1, "default": 2},
        "when": {"type": "string", "format": "date-time"},
        "files": {"type": "array", "items": {"type": "string", "format": "file"}},
        "link": {"type": "string", "format": "uri"},
    },
    "required": ["room", "seats"],
}
BOOK = Manifest(name="book", version="1", description="x", parameters=PARAMETERS)


def test_dates_are_resolved_in_the_users_zone_and_empty_values_left_out():
    given = {"room": "oak", "seats": 3.0, "when": "tomorrow at 9am", "files": None, "link": " "}
    checked = check(BOOK, given, CONTEXT)
    assert checked == {"room": "oak", "seats": 3, "when": "2027-03-28T09:00:00+02:00"}
    assert isinstance(checked["seats"], int)


@pytest.mark.parametrize(
    ("given", "code", "field"),
    [
        ({"room": None}, "missing_argument", "room"),
        ({"room": "ash"}, "invalid_argument", "room"),
        ({"seats": 0}, "invalid_argument", "seats"),
        ({"seat": 4}, "invalid_argument", "seat"),
        ({"files": ["a\0b"]}, "invalid_argument", "files"),
        ({"link": "http://["}, "invalid_argument", "link"),
    ],
)
def test_a_fault_names_its_field(given, code, field):
    with pytest.raises(SkillError) as raised:
        check(BOOK, {"room": "oak"} | given, CONTEXT)
    assert (raised.value.code, raised.value.field) == (code, field)
    assert raised.value.expected


def test_a_long_value_is_not_quoted_back():
    with pytest.raises(SkillError, match="room: the value is not one of"):
        check(BOOK, {"room": "x" * 10**6}, CONTEXT, patient=True)


def test_only_a_patient_check_applies_a_schema_that_could_take_long():
    parameters = {"properties": {"code": {"pattern": "^(a+)+$"}}}
    manifest = Manifest(name="x", version="1", description="x", parameters=parameters)
    assert check(manifest, {"code": "b"}, CONTEXT) == {"code": "b"}
    with pytest.raises(SkillError, match="'b' does not match"):
        check(manifest, {"code": "b"}, CONTEXT, patient=True)


def test_a_null_is_kept_only_where_the_schema_allows_it():
    colour = {"$ref": "#/$defs/colour"}
    parameters = {
        "properties": {"ink": {"anyOf": [colour, {"type": "null"}]}, "paper": colour},
        "$defs": {"colour": {"enum": ["red"]}},
    }
    manifest = Manifest(name="x", version="1", description="x", parameters=parameters)
    assert check(manifest, {"ink": None, "paper": None}, CONTEXT, patient=True) == {"ink": None}


def test_a_schema_cannot_make_the_host_read_elsewhere(tmp_path):
    (schema := tmp_path / "schema.json").write_text("{}")
    manifest = Manifest(name="x", version="1", description="x", parameters={"$ref": schema.as_uri()})
    with pytest.raises(SkillError, match="schema cannot be used"):
        check(manifest, {}, CONTEXT, patient=True)


@seed(1)
@settings(database=None, deadline=None, max_examples=150, suppress_health_check=[HealthCheck.too_slow])
@given(
    st.dictionaries(
        st.sampled_from(list(PARAMETERS["properties"])),
        json_values | st.sampled_from(["elm", "in 2 hours", 4, ["a.pdf"]]),
        max_size=2,
    )
)
def test_arguments_are_refused_by_name_or_come_out_valid_and_settled(given):
    try:
        checked = check(BOOK, {"room": "oak"} | given, CONTEXT)
    except SkillError as error:
        assert error.field in given
    else:
        jsonschema.validate({"seats": 2} | checked, BOOK.parameters)
        assert check(BOOK, checked, CONTEXT) == checked
