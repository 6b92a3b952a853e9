import ast
import json
from pathlib import Path
from string import Formatter

import pytest

import deskhand.ui
from deskhand import paths
from deskhand.registry.consent import WORDINGS
from deskhand.ui.kit.language import translated, use_language

CHINESE = json.loads((paths.bundled("resources") / "translations/zh_CN.json").read_bytes())


def fields(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


def test_every_phrase_is_translated_with_the_same_fields():
    phrases = set(WORDINGS.values()) | {
        node.args[0].value
        for path in Path(deskhand.ui.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call) and getattr(node.func, "id", None) == "tr"
    }
    assert phrases - CHINESE.keys() == set()
    assert [phrase for phrase in phrases if fields(phrase) != fields(CHINESE[phrase])] == []


def test_every_built_in_skill_and_its_form_is_translated(core):
    keys = set()
    for name, skill in core.registry.snapshot.skills.items():
        keys |= {f"name:{name}", f"name:{skill.manifest.group}", f"description:{name}"}
        for field, schema in skill.manifest.properties.items():
            if schema.get("format") != "password":
                keys |= {
                    f"name:{field}",
                    *([f"description:{name}.{field}"] if "description" in schema else []),
                }
    assert keys - CHINESE.keys() == set()


@pytest.mark.parametrize(
    ("note", "shown"),
    [
        ("Reading a b.pdf", "正在读取 a b.pdf"),
        ("{a}.pdf needs a password.", "{a}.pdf 需要密码。"),
        ("Odd {note}", "Odd {note}"),
    ],
)
def test_a_sentence_from_elsewhere_keeps_its_name(qapp, note, shown):
    use_language(qapp, "zh_CN")
    assert translated(note) == shown
