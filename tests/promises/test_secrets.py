from contextlib import closing
from types import SimpleNamespace

from deskhand import paths
from deskhand.assistant import export
from deskhand.assistant.assistant import Assistant
from deskhand.assistant.plan import chosen
from deskhand.events import Frontend
from tests.support.callers import files_holding
from tests.support.confined import executor
from tests.support.keyring import fake_keyring
from tests.support.scripted import script
from tests.support.web import serving

VALUE = "tangerine-4471"
LOOKS_LIKE_A_KEY = "ghp_" + "a1B2" * 9


def test_a_secret_that_is_typed_used_and_echoed_is_in_no_file_prompt_or_export(core, monkeypatch):
    fake_keyring(monkeypatch)
    models = script(core, replies=lambda prompt: "Fine.", values=lambda prompt: {})
    core.secrets.set("SHOP", VALUE, ["127.0.0.1"])
    routes = {"/": lambda request: {"seen": request.headers["Authorization"], "token": LOOKS_LIKE_A_KEY}}
    with serving(routes) as api, closing(Assistant(core)) as assistant:
        used = assistant.run("call_api", {"url": api.url, "secret": "SHOP"}, None, Frontend())
        assert api.requests[0].headers["Authorization"] == f"Bearer {VALUE}"
        chat = used.message.chat
        vars(core)["selector"] = SimpleNamespace(choose=lambda *query, **options: chosen("chat", None))
        assistant.ask(f"is {VALUE} a good one?", [], chat, Frontend())
    exported = export.chat_json(core, chat)
    for text in (exported, repr(core.log.latest()), *(prompt.text for prompt in models.prompts)):
        assert VALUE not in text and LOOKS_LIKE_A_KEY not in text
    assert "a good one" in models.prompts[-1].text
    assert files_holding(VALUE, paths.home(), paths.cache()) == []


def test_a_document_with_a_key_is_shown_and_saved_whole_but_masked_for_the_model(
    core, run, write_skill, tmp_path
):
    models = script(core, replies=["Fine."])
    (file := tmp_path / "setup.txt").write_text(text := f"The deploy key is {LOOKS_LIKE_A_KEY}")
    write_skill(
        "ponder",
        executor("return ctx.generate(text, system=text)"),
        parameters={"properties": {"text": {"format": "text"}}},
        permissions={"generate": True},
    )
    core.registry.reload()
    core.registry.switch("ponder", True)
    assert run("ponder", text=str(file)).data == "Fine."
    assert models.prompts[0].text.count("The deploy key is [hidden]") == 2
    assert run("read_document", path=str(file)).data["pages"][0]["text"] == text
    run("save_file", content=str(file), destination="copy.md")
    assert (core.settings.output_folder / "copy.md").read_text() == text
