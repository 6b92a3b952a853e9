"""The skills by group, with a switch each; and adding, removing and rolling back the user's own."""

from collections import defaultdict
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QCheckBox

from deskhand.assistant.workshop import install, servers
from deskhand.registry.consent import in_words
from deskhand.registry.manifest import Skill
from deskhand.ui.kit.controls import (
    Action,
    button,
    delay,
    field,
    label,
    picture,
    shorten,
    show_menu,
    switch,
    tool,
)
from deskhand.ui.kit.dialogs import ask_line, confirm, inform
from deskhand.ui.kit.figures import time_text
from deskhand.ui.kit.files import open_path, pick_file, pick_folder
from deskhand.ui.kit.language import description_of, title_of, tr
from deskhand.ui.kit.layout import Item, column, refill, row
from deskhand.ui.session import Session
from deskhand.ui.settings.errand import Errand
from deskhand.ui.settings.page import Page, group, note, optional_group, setting

_MOST_SHOWN = 60


class SkillsPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.switches: dict[str, QCheckBox] = {}
        self.search = field(tr("Find a skill"), hint=tr("Find a skill"), image="search")
        self._add = button(tr("Add a skill"), self._offer_sources, image="new")
        self._groups = column(gap=10)
        self._errand = Errand(session, self._add)
        self._shown: object = None
        self.fill(row(self.search, self._add), self._errand, self._groups)
        typing = delay(self, 120, self.refresh)
        self.search.textChanged.connect(lambda: typing.start())
        session.store_changed.connect(self.refresh)

    def refresh(self) -> None:
        self.session.tasks.latest(
            self, self.session.enabled_skills, lambda on: self._show({s.name for s in on})
        )

    def _show(self, enabled: set[str]) -> None:
        snapshot, words = self.core.registry.snapshot, self.search.text().strip().lower()
        # A switch changes in place, so that the list keeps its position and the focus.
        shown = snapshot, words, self.core.settings.under("trial")
        if shown == self._shown:
            for name, toggle in self.switches.items():
                toggle.setChecked(name in enabled)
            return
        self._shown = shown
        skills = [
            skill
            for skill in snapshot.skills.values()
            if words in f"{skill.name} {title_of(skill.name)} {description_of(skill.manifest)}".lower()
        ]
        skills.sort(key=lambda skill: (skill.source == "builtin", skill.manifest.group, skill.name))
        self.switches = {}
        groups = defaultdict(list)
        for skill in skills[:_MOST_SHOWN]:
            groups[skill.manifest.group].append(self._line(skill, skill.name in enabled))
        broken = [
            setting(folder.name, shorten(problem, 600), picture("error"), *self._folder_tools(folder))
            for folder, problem in snapshot.problems.items()
        ]
        hidden = len(skills) - _MOST_SHOWN
        refill(
            self._groups,
            *optional_group(tr("Could not be loaded"), broken),
            *(group(title_of(name), lines) for name, lines in groups.items()),
            *([note(tr("Search to find {count} more.", count=hidden))] if hidden > 0 else []),
            *([] if skills else [note(tr("Nothing found"))]),
        )

    def _folder_tools(self, folder: Path) -> list[Item]:
        return [
            tool("folder", tr("Show in folder"), partial(open_path, self, folder)),
            tool("trash", tr("Remove {name}", name=folder.name), partial(self._remove, folder.name)),
        ]

    def _line(self, skill: Skill, on: bool) -> Item:
        title = title_of(skill.name)
        self.switches[skill.name] = switch(title, on, partial(self._switch, skill))
        controls: list[Item] = []
        if skill.source != "builtin":
            if self.core.registry.on_trial(skill.name):
                controls.append(label(tr("On trial"), "alert"))
            more = tool(
                "more", tr("More for {name}", name=title), lambda: show_menu(more, self._actions(skill))
            )
            controls += [label(shorten(skill.manifest.version, 16), "small"), more]
        return setting(
            title, shorten(description_of(skill.manifest), 240), *controls, self.switches[skill.name]
        )

    def _permissions(self, name: str) -> list[str]:
        return in_words(self.core.registry.asks(name), tr)

    def _switch(self, skill: Skill, on: bool) -> None:
        registry, asked = self.core.registry, self.core.registry.asks(skill.name)

        def apply() -> None:
            # An edit while the dialog was open may ask for more than was shown.
            if registry.asks(skill.name) == asked:
                registry.switch(skill.name, on)
            self.switches[skill.name].setChecked(skill.name in registry.enabled())

        if on and asked and skill.source != "builtin":
            self.switches[skill.name].setChecked(False)
            title = tr("{name} asks to:", name=title_of(skill.name))
            confirm(self, title, self._permissions(skill.name), tr("Allow"), apply)
        else:
            apply()

    def _actions(self, skill: Skill) -> list[tuple[str, Action]]:
        registry, name = self.core.registry, skill.name
        trial = registry.on_trial(name)
        allowed = "\n".join(self._permissions(name)) or tr("It asks for no permission.")
        actions: list[tuple[str, Action]] = [
            (tr("Permissions"), partial(inform, self, tr("{name} asks to:", name=title_of(name)), allowed)),
            (
                tr("End its trial") if trial else tr("Put on trial: ask before each call"),
                partial(self.change, partial(registry.set_trial, name, not trial)),
            ),
        ]
        if skill.source == "mcp":
            return [*actions, (tr("Timeout…"), partial(self._ask_timeout, skill))]
        actions += [
            (
                tr("Go to version {version} of {time}", version=kept.version, time=time_text(kept.added)),
                partial(self.change, partial(registry.roll_back, name, kept.id)),
            )
            for kept in registry.versions(name)
            if not kept.live
        ]
        if skill.origin:
            actions.append((tr("Show in folder"), partial(open_path, self, skill.origin)))
        return [*actions, (tr("Remove"), partial(self._remove, name))]

    def _ask_timeout(self, skill: Skill) -> None:
        def keep(typed: str) -> None:
            seconds, _ = QLocale().toDouble(typed)
            servers.set_timeout(self.core, skill.name, seconds)

        ask_line(
            self,
            title_of(skill.name),
            tr("Seconds that a call may take"),
            lambda typed: self.change(partial(keep, typed)),
            f"{skill.manifest.timeout:g}",
        )

    def _offer_sources(self) -> None:
        title = tr("Add a skill")
        show_menu(
            self._add,
            [
                (tr("From a folder…"), lambda: pick_folder(self, title, self.add)),
                (tr("From a zip file…"), lambda: pick_file(self, title, self.add, "*.zip")),
                (
                    tr("From a git URL…"),
                    lambda: ask_line(self, title, tr("The repository's address"), self.add),
                ),
            ],
        )

    def add(self, source: Path | str) -> None:
        self._errand.run(partial(install.add, self.core, str(source), say=tr), self.changed)

    def _remove(self, name: str) -> None:
        remove = partial(install.remove, self.core, name)
        self.confirm_removal(title_of(name), tr("Its folder is put aside, not deleted."), remove)
