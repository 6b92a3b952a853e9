import pytest

from deskhand.ui.chat.cards import TextCard
from tests.support.window import words_of, write_pdf

REPORT = """The harbour lighthouse was built in 1874 from local granite.
Its lamp burned oil until 1931, when it was changed to electricity.
The last keeper left in 1988, and the tower is now a museum.
About twelve thousand people climb its stairs each summer."""


@pytest.mark.model
def test_drop_summarize_switch_off_and_restart(user, tmp_path):
    user.drop(write_pdf(tmp_path / "lighthouse.pdf", REPORT))
    assert "built in 1874" in words_of(user.find(TextCard))

    user.say("summarize this")
    summary = user.wait_for_reply()
    [call] = user.core.log.of_request(summary.request, nested=False)
    assert (call.skill, call.status) == ("summarize_text", "ok")
    assert "lighthouse" in call.data["text"].lower()
    user.wait(
        lambda: [skill for skill, _, depth in user.logged if not depth] == ["summarize_text", "read_document"]
    )
    user.see("Candidates", user.window.log)

    settings = user.window.open_settings("skills")
    user.click("Summarize text", settings)
    settings.close()
    user.say("summarize this")
    refusal = user.wait_for_reply()
    assert "summarize_text" not in [call.skill for call in user.core.log.of_request(refusal.request)]
    assert "summarize_text" in refusal.text

    chat = user.pane.chat
    user.restart()
    assert user.pane.chat == chat
    user.wait(lambda: len(user.pane.conversation.views) == 6)
    assert user.pane.conversation.views[3].message == summary
    assert "built in 1874" in words_of(user.find(TextCard))
    page = user.window.open_settings("skills").page
    user.wait(lambda: page.switches)
    assert not page.switches["summarize_text"].isChecked()
    assert page.switches["read_document"].isChecked()
