from deskhand.calls import Call, Envelope
from deskhand.ui.kit.table import ROOT


def test_a_call_shows_while_it_runs_and_stop_ends_it(user, write_skill):
    write_skill("spin_forever", "import time\ndef run(args, ctx): time.sleep(600)", timeout=600)
    user.run("spin_forever")
    user.wait(lambda: user.logged == [("spin_forever", "running", 0)])
    user.press("Esc")
    user.wait(lambda: user.logged == [("spin_forever", "cancelled", 0)])
    user.see("Stopped", user.window.log)


def test_steps_nest_filters_narrow_and_a_reply_leads_to_its_calls(user):
    log, panel = user.core.log, user.window.log
    reply = user.exchange("ask", "answer", {"answer": 42})
    flow = Call("digest_report", {}, "other", envelope=Envelope("error", None, {"message": "A step failed."}))
    log.save(flow)
    for step in ("read_document", "save_note"):
        log.save(Call(step, {}, "other", parent=flow.id, envelope=Envelope("ok")))
    steps, own = [("read_document", "ok", 1), ("save_note", "ok", 1)], ("own_skill", "ok", 0)
    user.wait(lambda: user.logged == [("digest_report", "error", 0), *steps, own])
    user.see("A step failed.", panel)
    panel.skill.setText("Save n")
    user.wait(lambda: user.logged == steps[1:])
    panel.skill.clear()
    panel.status.setCurrentText("Failed")
    user.wait(lambda: user.logged == [("digest_report", "error", 0)])
    user.click("Own skill")
    user.wait(lambda: user.logged == [own])
    user.wait(lambda: panel.shown.request == reply.request)
    user.see("42", panel)


def test_the_log_is_filtered_by_a_chinese_title(user):
    user.session.set("window.language", "zh_CN")
    for skill in ("calculate", "read_document"):
        user.core.log.save(Call(skill, {}, "r", envelope=Envelope("ok")))
    user.window.log.skill.setText("计算")
    user.wait(lambda: user.logged == [("calculate", "ok", 0)])


def test_the_log_is_read_a_page_at_a_time(user):
    with user.core.database.write():
        for n in range(450):
            user.core.log.save(Call(f"skill_{n}", {}, "r", envelope=Envelope("ok")))
    entries = user.window.log.entries
    user.wait(lambda: entries.rowCount() == 200)
    while entries.canFetchMore(ROOT):
        entries.fetchMore(ROOT)
    assert [skill for skill, _, _ in user.logged] == [f"skill_{n}" for n in reversed(range(450))]


def test_only_a_write_to_the_database_refreshes_the_window(user):
    session, log = user.session, f"{user.core.database.path}-wal"
    with user.core.database.write():  # No background work can write meanwhile.
        session._written(log)
        session._settled.stop()
        session._written(log)
        assert not session._settled.isActive()
    user.core.log.save(Call("calculate", {}, "r", envelope=Envelope("ok")))
    user.wait(lambda: user.logged == [("calculate", "ok", 0)])
