import ast
import json
import re
from pathlib import Path
from string import Formatter

import pytest

import deskhand.ui
from deskhand import paths
from deskhand.assistant.core import Core
from deskhand.registry.consent import WORDINGS
from deskhand.ui.kit.language import use_language
from deskhand.ui.kit.messages import translated
from tests.support.window import words_of

CHINESE = json.loads((paths.bundled("resources") / "translations/zh_CN.json").read_bytes())
MESSAGES = json.loads((paths.bundled("resources") / "translations/zh_CN-messages.json").read_bytes())


def fields(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


def test_every_phrase_is_translated_with_the_same_fields():
    phrases = set(WORDINGS.values()) | {
        node.args[0].value
        for path in Path(deskhand.ui.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call) and getattr(node.func, "id", None) == "tr"
    }
    assert phrases == {key for key in CHINESE if not key.startswith(("name:", "description:"))}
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


def written_in_source():
    """The fixed text of each string in the host and the skills, split at its values."""
    for folder in (Path(deskhand.__file__).parent, paths.bundled("skills")):
        for path in folder.rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.JoinedStr):
                    yield [part.value if isinstance(part, ast.Constant) else "" for part in node.values]
                elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                    yield [node.value]


def test_every_translated_message_is_one_that_the_source_still_writes():
    """A sentence that is reworded would otherwise go back to English unnoticed."""
    strings = {tuple(parts) for parts in written_in_source()}
    whole = {parts[0].strip() for parts in strings if len(parts) == 1}
    shapes = [
        (max(parts, key=len), "".join(re.escape(part) or ".*" for part in parts))
        for parts in strings
        if re.search(r"[a-z] [a-z]|[A-Za-z]{4}:? | [a-z]{4}", "".join(parts)) and "" in parts
    ]
    stale = [
        sentence
        for sentence in MESSAGES
        if sentence not in whole
        and not any(fixed in sentence and re.fullmatch(f"{shape}\\.?", sentence) for fixed, shape in shapes)
    ]
    assert not stale, "\n".join(stale)
    assert [sentence for sentence in MESSAGES if fields(sentence) != fields(MESSAGES[sentence])] == []


@pytest.fixture
def chinese(newcomer):
    with Core() as core:
        core.settings.set("window.language", "zh_CN")
    return newcomer.start()


@pytest.mark.parametrize(
    ("note", "shown"),
    [
        ("Reading a b.pdf", "正在读取 a b.pdf"),
        ("Reading the skills' examples", "正在读取技能示例"),
        ("{a}.pdf needs a password.", "{a}.pdf 需要密码。"),
        ("There is no file at /Mr. Li/Reading list.", "找不到文件 /Mr. Li/Reading list。"),
        ("a.pdf could not be read: a.pdf is empty (0 bytes).", "无法读取 a.pdf：a.pdf 是空文件（0 字节）。"),
        (
            "Step 1 (x) failed: That divides by zero. Done: nothing. Not done: 2 (y).",
            "步骤 1 (x) 失败：除数不能为零。未完成：2 (y)。",
        ),
        ("The unit is missing. Odd {note}", "缺少单位。Odd {note}"),
        ("Reading glasses.pdf needs a password.", "Reading glasses.pdf 需要密码。"),
        ("Odd {note}", "Odd {note}"),
    ],
)
def test_a_sentence_from_elsewhere_keeps_its_values(qapp, note, shown):
    use_language(qapp, "zh_CN")
    assert translated(note) == shown
    use_language(qapp, "en")
    assert translated(note) == note


def test_errors_show_in_chinese_in_the_reply_and_the_log(chinese):
    chinese.run("calculate", expression="1/0")
    chinese.see("计算 失败：除数不能为零。", chinese.pane)
    chinese.see("除数不能为零。", chinese.window.log)
    chinese.wait_for_reply()
    chinese.ask("你好")
    assert "还没有下载模型。" in words_of(chinese.pane.conversation)


@pytest.mark.parametrize("source", [{"prose": True}, {"data": {"answer": 1}}])
def test_what_a_model_or_a_skill_wrote_is_never_taken_for_a_message(chinese, source):
    chinese.exchange("why read?", "Reading is fun", **source)
    chinese.see("Reading is fun", chinese.pane)
