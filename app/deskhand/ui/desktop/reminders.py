"""Firing reminders: those that come due, and at the start those that were missed."""

import time
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Qt

from deskhand.ui.chat.notices import Notices
from deskhand.ui.kit.controls import delay
from deskhand.ui.kit.figures import time_text
from deskhand.ui.kit.language import tr
from deskhand.ui.session import Session

_LONGEST_WAIT = 60
"""Timers stand still while the computer sleeps, so a waiting reminder is checked against the clock."""

_LATE = 2 * _LONGEST_WAIT
_SNOOZE = 600


class ReminderClock(QObject):
    def __init__(
        self, session: Session, notices: Callable[[], Notices], notify: Callable[[str, str], None]
    ) -> None:
        super().__init__(session)
        self._session, self._notices, self._notify = session, notices, notify
        self.timer = delay(self, 0, self.check)
        self.timer.setTimerType(Qt.TimerType.PreciseTimer)
        session.store_changed.connect(self.check)

    def check(self) -> None:
        reminders, now = self._session.core.reminders, time.time()
        # Looking first, because `due` writes, and each write brings another check.
        if (due := reminders.next_due()) is not None and due <= now:
            for reminder in reminders.due(now):
                when = time_text(reminder.due)
                note = (
                    tr("Missed reminder, {time}", time=when)
                    if now - reminder.due > _LATE
                    else tr("Reminder, {time}", time=when)
                )
                snooze = {tr("Snooze 10 min"): partial(self._snooze, reminder.id)}
                self._notices().add("bell", f"{reminder.text}\n{note}", snooze)
                self._notify(reminder.text, note)
            due = reminders.next_due()
        if due is None:
            self.timer.stop()
        else:
            self.timer.start(int(1000 * min(max(0, due - now), _LONGEST_WAIT)) + 1)

    def _snooze(self, reminder: int) -> None:
        self._session.core.reminders.snooze(reminder, time.time() + _SNOOZE)
        self.check()
