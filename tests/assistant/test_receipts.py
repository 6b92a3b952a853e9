"""A reply reports what the calls did, whatever the model would have said."""

from tests.support.web import page, serving


def test_a_save_that_fails_or_is_off_is_never_claimed(chat, core, tmp_path):
    chat.model.replies = lambda prompt: "I saved it for you."
    chat("hello")
    (tmp_path / "taken").write_text("a file where the output folder should be")
    core.settings.set("output.folder", str(tmp_path / "taken"))
    failed = chat("save file with that")
    assert [call.status for call in failed.calls] == ["error"]
    assert "Nothing was changed" in failed.message.text
    core.registry.switch("save_file", False)
    refused = chat("save file with that")
    assert refused.calls == [] and "skills enable save_file" in refused.message.text
    assert not any("saved" in outcome.message.text.lower() for outcome in (failed, refused))


def test_a_5_mb_page_is_read_whole_and_the_chat_goes_on_inside_the_window(chat):
    chat.model.replies = lambda prompt: "Ferries."
    paragraphs = [f"Ferry {number} left the harbour on time. " * 30 for number in range(4700)]
    with serving({"/": page("Sailings", *paragraphs)}) as server:
        [call] = chat(f"fetch webpage {server.url}/").calls
    assert len(call.data["text"]) > 5_000_000
    assert chat("thanks, what was it about?").message.text == "Ferries."
    assert chat.model.count_tokens([chat.model.prompts[-1].text])[0] < chat.model.context_tokens
