import json
import time
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deskhand.store.masking import MASK, mask, mask_known, mask_text, spellings

RANDOM = "A1b2C3d4E5f6G7h8I9j0"


@pytest.mark.parametrize(
    ("template", "value"),
    [
        ("use {} for this", "sk-proj-" + RANDOM),
        ("令牌是{}。", "ghp_" + RANDOM),
        ("id {}", "AKIA" + "Q7" * 8),
        ("cookie {}", f"eyJ{RANDOM}.eyJ{RANDOM}.{RANDOM}"),
        ("Authorization: Bearer {}", RANDOM),
        ("Authorization: Basic {}", "dXNlcjpwdw=="),
        ("DB_PASSWORD={}\nHOST=db", "swordfish"),
        ("Password: {}\nUser: ann", "swordfish"),
        ("my password is {} ok", "hunter22"),
        ('{{"api_key": "{}"}}', "two words"),
        ("https://example.com/?key={}&q=1", RANDOM),
        ("postgres://ann:{}@db/main", "swordfish"),
        ("密码：{}，别忘了", "abc12345"),
        ("-----BEGIN RSA PRIVATE KEY-----{}-----END RSA PRIVATE KEY-----", "\nMIIEow+/=\nabc\n"),
    ],
)
def test_what_looks_like_a_secret_is_hidden(template, value):
    masked = mask_text(template.format(value))
    assert value not in masked
    assert MASK in masked
    assert masked.endswith(template.rpartition("{}")[2].replace("}}", "}"))


@pytest.mark.parametrize(
    "text",
    [
        "The secret: patience. A password is required, and the token is valid.",
        "risk-adjusted-returns-for-2024-Q3 and task-management-overview-2025",
        "commit 4a3bc979f76c0df73cb95fe272e2fc1b96f9f010, max_tokens: 2048",
        "https://example.com:8080/a@b 密码是什么",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert mask_text(text) == text


def test_a_field_is_hidden_by_its_name_unless_it_names_a_secret():
    value = {"user": {"password": "x", "secret": "SHOP", "tokens": "12"}}
    assert mask(value, names=["SHOP"]) == {"user": {"password": MASK, "secret": "SHOP", "tokens": "12"}}


def test_masking_only_known_values_keeps_look_alikes():
    assert mask_known(["password=abcd1234 zq9x"], ["zq9x"]) == [f"password=abcd1234 {MASK}"]


@settings(derandomize=True, deadline=None, database=None)
@given(st.text(st.characters(min_codepoint=33, max_codepoint=126), min_size=9), st.text(), st.text())
def test_a_known_value_survives_in_no_spelling(secret, before, after):
    value = {before + secret: [f"{before}{quote(secret)}{after}", {"x": json.dumps(secret) + after}], "n": 3}
    masked = mask(value, spellings([secret]))
    (key, (quoted, inner)), number = masked.items()
    assert number == ("n", 3)
    assert all(MASK in text and secret not in text for text in (key, quoted, inner["x"]))


@pytest.mark.parametrize(
    "unit",
    [
        "password",
        "password='",
        "token: ",
        "sk-",
        "eyJaaaaaaaaa",
        "://a:",
        "-----BEGIN ",
        "密码是",
        "bearer ",
        "pwd is x",
    ],
)
def test_hostile_text_takes_linear_time(unit):
    started = time.process_time()
    mask_text(unit * (300_000 // len(unit)))
    assert time.process_time() - started < 5
