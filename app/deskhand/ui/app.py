"""Start-up: one instance, the store, the window; and then, behind it, everything heavy."""

import os
import signal
import sys
from contextlib import closing
from pathlib import Path

from PySide6.QtWidgets import QApplication

from deskhand.sdk import SkillError
from deskhand.ui.desktop.instance import Instance
from deskhand.ui.kit.dialogs import inform
from deskhand.ui.kit.interpreter import keep_responsive
from deskhand.ui.kit.language import tr, use_language
from deskhand.ui.kit.tasks import explain
from deskhand.ui.kit.theme import icon, use_theme


def application() -> QApplication:
    app = QApplication.instance() or QApplication(["deskhand"])
    assert isinstance(app, QApplication)
    app.setApplicationName("Deskhand")
    app.setDesktopFileName("deskhand")
    app.setWindowIcon(icon("deskhand"))
    app.setQuitOnLastWindowClosed(False)
    app.setStyle("Fusion")
    font = app.font()
    font.setPointSizeF(max(10, font.pointSizeF()))
    app.setFont(font)
    # A blinking cursor would wake the process twice a second, all day.
    app.styleHints().setCursorFlashTime(0)
    keep_responsive()
    return app


def main(quick: bool = False) -> int:
    if sys.platform == "linux" and not any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    ):
        raise SkillError("no_display", "There is no display for the window. Try: deskhand ask TEXT")
    app = application()
    # Python would see Ctrl+C only at the next event. All that matters is already saved.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        while archive := _run(app, quick):
            _restore(archive)
            quick = False
    except (SkillError, OSError) as error:
        use_language(app, None)
        use_theme(app, None)
        print(error, file=sys.stderr)
        inform(None, tr("Deskhand cannot start"), explain(error)).exec()
        return 1
    return 0


def _run(app: QApplication, quick: bool) -> Path | None:
    """Until the user quits. Gives the backup that they chose to restore, if that is why."""
    with Instance() as instance:
        if not instance.claim(quick):
            return None
        # A second instance ends above, without paying for these imports.
        from deskhand.assistant.core import Core
        from deskhand.ui.shell import Shell

        with Core() as core, closing(Shell(app, core)) as shell:
            instance.summoned.connect(shell.summon)
            sys.excepthook = lambda kind, error, trace: shell.report(error)
            shell.start(quick)
            app.exec()
            return shell.session.backup_to_restore


def _restore(archive: Path) -> None:
    from deskhand.assistant import backup

    try:
        kept = backup.restore(archive)
    except (SkillError, OSError) as error:
        inform(None, tr("The backup was not restored"), explain(error)).exec()
    else:
        inform(
            None, tr("The backup is restored"), tr("What was here before is kept in {path}.", path=kept)
        ).exec()
