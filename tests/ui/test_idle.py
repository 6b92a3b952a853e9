from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QProgressBar

from deskhand.events import Approval


def ticking(user):
    owners = user.window, user.session, user.shell
    return [timer for owner in owners for timer in owner.findChildren(QTimer) if timer.isActive()]


def test_no_timer_runs_once_a_reply_has_ended(user):
    user.run("calculate", expression="2 + 2")
    user.wait_for_reply()
    user.wait(lambda: user.logged and not ticking(user))
    assert QApplication.cursorFlashTime() == 0


def test_the_folders_page_stops_asking_while_the_user_is_elsewhere(user, tmp_path):
    page = user.window.open_settings("folders").page
    user.wait(lambda: page.findChild(QTimer).isActive())
    user.shell.summon(quick=True)
    user.wait(lambda: not page.isActiveWindow() and not page.findChild(QTimer).isActive())
    user.core.library.add(tmp_path)
    page.activateWindow()
    user.see("Up to date", page)


def test_nothing_moves_while_a_question_waits_for_its_answer(user):
    chat = user.exchange("tidy up", "ok").chat

    def work(assistant, front):
        front.approve(Approval("Go on?", []))
        front.cancel.wait()

    user.session.jobs.submit(chat, "work", work)
    user.see("Waiting for you", user.pane)
    bar = user.pane.conversation.live.findChild(QProgressBar)
    assert bar.maximum() > 0
    user.click("Allow")
    user.wait(lambda: bar.maximum() == 0)
