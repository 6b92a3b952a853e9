"""Driving the window as a user does: with keys, clicks and drops. Tests and benchmarks share it."""

import time
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QDialog,
    QLabel,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QTextBrowser,
)

from deskhand.assistant.core import Core
from deskhand.calls import Call, Envelope, new_id
from deskhand.events import Message
from deskhand.ui.app import application
from deskhand.ui.shell import Shell


def write_pdf(path, *pages, password=None):
    from reportlab.pdfgen.canvas import Canvas  # Benchmarks measure the memory of this process.

    canvas = Canvas(str(path), encrypt=password)
    for page in pages:
        lines = canvas.beginText(60, 760)
        lines.textLines(page)
        canvas.drawText(lines)
        canvas.showPage()
    canvas.save()
    return path


def words_of(widget):
    """All the text that can be seen in a widget."""
    readers = {
        QLabel: QLabel.text,
        QTextBrowser: QTextBrowser.toPlainText,
        QPlainTextEdit: QPlainTextEdit.toPlainText,
    }
    return "\n".join(
        read(part) for kind, read in readers.items() for part in widget.findChildren(kind) if part.isVisible()
    )


def named(within, kind, name):
    return next(widget for widget in within.findChildren(kind) if widget.accessibleName() == name)


def fill(within, name, text):
    line = named(within, QLineEdit, name)
    line.selectAll()
    QTest.keyClicks(line, text)
    QTest.keyClick(line, Qt.Key.Key_Return)


def pause(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


class User:
    patience = 200
    """Seconds to wait for anything."""

    def __init__(self):
        self.shell = None
        self.approving = False
        """Whether to click Allow on each preview while waiting for a reply."""

    def start(self, welcomed=True):
        self.core = Core()
        if welcomed:
            self.core.settings.set("window.welcomed", True)
        self.shell = Shell(application(), self.core)
        self.session = self.shell.session
        self.shell.start()
        return self

    def quit(self):
        if self.shell:
            self.shell.close()
            self.core.close()
            self.shell = None
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def restart(self):
        self.quit()
        self.start(welcomed=False)

    @property
    def window(self):
        return self.shell.window

    @property
    def pane(self):
        return self.window.pane

    def wait(self, condition):
        """Run the event loop until `condition` gives something."""
        deadline = time.monotonic() + self.patience
        while not (found := condition()):
            assert time.monotonic() < deadline, f"Gave up waiting. The window says:\n{words_of(self.window)}"
            pause(0.005)
        return found

    def wait_for_reply(self):
        def ended():
            if self.approving and (allow := self.buttons("Allow")):
                allow[-1].click()
            return not self.session.jobs.running

        self.wait(ended)
        return self.core.chats.messages(self.pane.chat, limit=1)[-1]

    def ask(self, text, *attachments):
        """Send a message. Gives the saved reply, once it is on the screen."""
        self.pane.composer.attach([Path(path) for path in attachments])
        self.say(text)
        return self.wait_for_reply()

    def see(self, text, within=None):
        self.wait(lambda: text in words_of(within or self.window))

    def find(self, kind, within=None):
        return self.wait(lambda: [w for w in (within or self.window).findChildren(kind) if w.isVisible()])[-1]

    def dialog(self, kind=QDialog):
        return self.find(kind)

    def buttons(self, name, within=None):
        buttons = (within or self.window).findChildren(QAbstractButton)
        return [button for button in buttons if button.accessibleName() == name and button.isVisible()]

    def click(self, name, within=None):
        self.wait(lambda: self.buttons(name, within))[-1].click()

    def press(self, keys):
        self.window.activateWindow()
        self.wait(self.window.isActiveWindow)
        QTest.keySequence(QApplication.focusWidget() or self.window, keys)

    def say(self, text):
        self.pane.composer.editor.insertPlainText(text)
        QTest.keyClick(self.pane.composer.editor, Qt.Key.Key_Return)

    def drop(self, *paths, on=None):
        """Through the native window, so that Qt itself finds the widget that takes the drop."""
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        target = on or self.pane.composer.editor
        point = target.mapTo(self.window, QPointF(8, 8))
        how = (
            Qt.DropAction.CopyAction | Qt.DropAction.MoveAction,
            data,
            Qt.MouseButton.LeftButton,
            Qt.KeyboardModifier.NoModifier,
        )
        for event in (QDragEnterEvent(point, *how), QDropEvent(point, *how)):
            QApplication.sendEvent(self.window.windowHandle(), event)
        return event

    def choose(self, text):
        """An item of the open menu, by how it starts."""
        menu = self.find(QMenu)
        menu.close()
        next(item for item in menu.actions() if item.text().startswith(text)).trigger()

    def save_as(self, path):
        dialog = self.dialog()
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        self.wait(lambda: path.exists() and path.stat().st_size)

    @property
    def logged(self):
        """The log panel's rows: skill, status and depth."""
        entries = self.window.log.entries
        return [
            (entry.skill, entry.status, depth) for entry, depth in map(entries.at, range(entries.rowCount()))
        ]

    def run(self, skill, **arguments):
        """As the skill's form does."""
        self.pane.run(skill, arguments)

    def exchange(self, asked, answer, data=None, chat=None, **fields):
        """Put a finished turn in the store, and open its chat."""
        chat, request = chat or self.core.chats.create(), new_id()
        self.core.chats.add(Message(chat, "user", asked, request))
        if data is not None:
            self.core.log.save(Call("own_skill", {}, request, chat, envelope=Envelope("ok", data)))
        reply = self.core.chats.add(Message(chat, "assistant", answer, request, **fields))
        self.pane.open(chat)
        self.wait(lambda: len(self.pane.conversation.views) >= 2)
        return reply
