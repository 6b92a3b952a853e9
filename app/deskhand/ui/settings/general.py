"""Appearance, where new files go, the desktop, and backups."""

import sys
from collections.abc import Mapping
from datetime import date
from functools import partial
from pathlib import Path

from deskhand.ui.desktop.launcher import entry_path, set_launcher
from deskhand.ui.kit.controls import button, choice, switch
from deskhand.ui.kit.dialogs import confirm, inform
from deskhand.ui.kit.files import pick_file, pick_folder, pick_target
from deskhand.ui.kit.language import LANGUAGES, tr
from deskhand.ui.kit.layout import Item
from deskhand.ui.kit.text import home_relative
from deskhand.ui.settings.page import Page, group, setting


class GeneralPage(Page):
    def refresh(self) -> None:
        system = {None: tr("Follow the system")}
        output = tr("New files go to")
        change = button(tr("Change…"), lambda: pick_folder(self, output, self._set_output))
        save = button(
            tr("Back up…"), lambda: pick_target(self, f"deskhand-{date.today()}.zip", self._back_up)
        )
        restore = button(
            tr("Restore…"), lambda: pick_file(self, tr("Restore a backup"), self._restore, "*.zip")
        )
        launcher = tr("Show in the applications menu")
        desktop = [
            setting(
                tr("Quick ask"), tr("Bind the command “deskhand quick” to a key in your desktop's settings.")
            ),
            setting(tr("Keyboard shortcuts"), tr("Press F1 in the window to list them.")),
        ]
        if sys.platform == "linux":
            desktop.insert(0, setting(launcher, "", switch(launcher, entry_path().exists(), set_launcher)))
        self.fill(
            group(
                tr("Appearance"),
                [
                    self._choice(
                        tr("Theme"), "window.theme", system | {"light": tr("Light"), "dark": tr("Dark")}
                    ),
                    self._choice(tr("Language"), "window.language", system | LANGUAGES),
                ],
            ),
            group(
                tr("Your data"),
                [
                    setting(output, home_relative(self.core.settings.output_folder), change),
                    self.text_setting(
                        tr("Home city"), tr("For the weather, when you name no place."), "context.home_city"
                    ),
                    setting(
                        tr("Backup"),
                        tr("Chats, notes, reminders, settings and your own skills."),
                        save,
                        restore,
                    ),
                ],
            ),
            group(tr("Desktop"), desktop),
        )

    def _choice(self, title: str, key: str, options: Mapping[str | None, str]) -> Item:
        box = choice(title, options, self.core.settings.get(key), partial(self.session.set, key))
        box.setFixedWidth(250)
        return setting(title, "", box)

    def _set_output(self, folder: Path) -> None:
        self.session.set("output.folder", str(folder))
        self.refresh()

    def _back_up(self, target: Path) -> None:
        def save() -> None:
            from deskhand.assistant import backup

            backup.back_up(target)

        self.session.tasks.run(self, save, lambda _: inform(self, tr("The backup is saved"), str(target)))

    def _restore(self, archive: Path) -> None:
        warning = tr(
            "Deskhand restarts with what {file} holds. What is here now is kept in a folder beside it.",
            file=archive.name,
        )
        confirm(self, tr("Restore a backup"), [warning], tr("Restore"), lambda: self.session.quit(archive))
