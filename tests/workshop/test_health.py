import time
from datetime import date

from deskhand.assistant.workshop import health
from deskhand.calls import Call, Envelope
from deskhand.cli.main import main
from tests.assistant.conftest import chat, letter  # noqa: F401


def log(core, skill, status="ok", seconds=1.0, error=None, days_ago=0, parent=None):
    envelope = Envelope(status, None, error and {"code": error[0], "message": error[1]}, {"seconds": seconds})
    core.log.save(
        Call(skill, {}, "r", parent=parent, envelope=envelope, started=time.time() - days_ago * 86400)
    )


def test_the_figures_of_a_week_and_of_a_month(core, deskhand, capsys):
    log(core, "calculate", seconds=0.25)
    log(core, "calculate", "error", 0.5, ("bad", "Earlier."))
    log(core, "calculate", "error", 4, ("bad", "Later."))
    log(core, "save_file", "denied", error=("no", "Refused."), days_ago=2)
    log(core, "read_document", "timeout", error=("timeout", "Slow."), parent="outer")
    log(core, "count_words", days_ago=20)
    week = health.report(core, 7)
    assert week.daily[-1].date == date.today()
    assert [len(week.daily), sum(d.calls for d in week.daily), sum(d.failed for d in week.daily)] == [7, 5, 3]
    assert week.skills[0] == health.Usage("calculate", 3, 1, 0.5, 0)
    assert week.failures == [
        health.Failure("calculate", 2, "Later."),
        health.Failure("read_document", 1, "Slow."),
    ]
    assert {"count_words", "read_document"} < set(week.never_chosen) and "calculate" not in week.never_chosen
    assert "summarize_text" in week.dependencies["digest_report"]
    assert "count_words" not in deskhand("skills", "report", "--month")[1]["never_chosen"]
    assert main(["skills", "report"]) == 0
    assert "calculate 3 33% 0.50 s 0" in " ".join(capsys.readouterr().out.split())


def test_a_correction_counts_against_the_skill_that_was_chosen(core, chat, letter):  # noqa: F811
    chat.model.values = lambda prompt: {}
    wrong = chat("describe file", letter)
    chat.assistant.correct(wrong.message, "count_words", chat.front)
    report = health.report(core, 7)
    assert report.confusions == [health.Confusion("describe_file", "count_words", 1)]
    assert {used.name: used.corrections for used in report.skills}["describe_file"] == 1
