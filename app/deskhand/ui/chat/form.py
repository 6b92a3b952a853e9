"""A skill's form, made from its schema."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from deskhand.sdk import Json
from deskhand.ui.kit.controls import choice, field, label, switch, tool
from deskhand.ui.kit.dialogs import Dialog
from deskhand.ui.kit.files import pick_files, pick_folder
from deskhand.ui.kit.language import description_of, title_of, tr
from deskhand.ui.kit.layout import Item, Scrolled, column, row

if TYPE_CHECKING:
    from deskhand.registry.manifest import Manifest

_Reader = Callable[[], Any]
"""Gives a control's value, None if it is empty. Raises ValueError for one that cannot be read."""


def _typed(text: str, schema: Json) -> Any:
    kinds = schema.get("type", "string")
    return text if "string" in kinds else json.loads(text)


class SkillForm(Dialog):
    def __init__(
        self, parent: QWidget, manifest: "Manifest", attachments: list[Path], run: Callable[[Json], object]
    ) -> None:
        self._manifest, self._run, self._attachments = manifest, run, list(map(str, attachments))
        self._readers: dict[str, _Reader] = {}
        self.problem = label("", "error", wrap=True)
        fields = column(gap=12, margins=(0, 0, 4, 0))
        # A password is asked for when it is needed, so that it is never part of a saved message.
        shown = {name: s for name, s in manifest.properties.items() if s.get("format") != "password"}
        for name, schema in shown.items():
            title = (
                title_of(name) if name in manifest.required else tr("{name} (optional)", name=title_of(name))
            )
            control, self._readers[name] = self._control(title, schema)
            note = [label(hint, "small", wrap=True)] if (hint := description_of(manifest, name)) else []
            fields.addLayout(column(label(title, "strong"), control, *note, gap=4))
        fields.addStretch()
        about = label(description_of(manifest), "muted", wrap=True)
        super().__init__(
            parent, title_of(manifest.name), about, Scrolled(fields), self.problem, accept=tr("Run")
        )
        self.resize(540, min(parent.window().height() - 60, 200 + fields.totalHeightForWidth(490)))
        self.focusNextChild()

    def _take_attachments(self, kind: str | None, many: bool) -> list[str]:
        """Each goes to the first field that it fits."""
        fitting = [
            path
            for path in self._attachments
            if kind in ("file", "text") or (kind == "directory" and Path(path).is_dir())
        ]
        taken = fitting if many else fitting[:1]
        self._attachments = [path for path in self._attachments if path not in taken]
        return taken

    def _control(self, title: str, schema: Json) -> tuple[Item, _Reader]:
        from deskhand.registry.manifest import format_of

        default, kind = schema.get("default"), format_of(schema)
        if isinstance(values := schema.get("enum"), list):
            options = {-1: ""} | {at: title_of(str(value)) for at, value in enumerate(values)}
            box = choice(title, options, values.index(default) if default in values else -1)
            return box, lambda: values[box.currentData()] if box.currentData() >= 0 else None
        if schema.get("type") == "boolean":
            toggle = switch(title, bool(default))
            return toggle, toggle.isChecked
        many = schema.get("type") == "array"
        start = "\n".join(self._take_attachments(kind, many))
        if many or kind == "text":
            area = QPlainTextEdit(start, tabChangesFocus=True)
            area.setAccessibleName(title)
            area.setPlaceholderText(tr("One on each line") if many else tr("Text, a file or a web address"))
            area.setFixedHeight(84)
            control: QWidget = area
            text, fill = area.toPlainText, area.appendPlainText if many else area.setPlainText
        else:
            control = line = field(title, start, "" if default is None else str(default))
            text, fill = line.text, line.setText

        def read() -> Any:
            if not (given := text().strip()):
                return None
            if many:
                return [
                    _typed(item.strip(), schema.get("items", {}))
                    for item in given.splitlines()
                    if item.strip()
                ]
            return _typed(given, schema)

        def chosen(paths: list[Path]) -> None:
            fill("\n".join(map(str, paths if many else paths[:1])))

        if kind in ("file", "text"):
            return row(
                control, tool("file", tr("Choose a file"), lambda: pick_files(self, title, chosen))
            ), read
        if kind == "directory":
            browse = tool(
                "folder", tr("Choose a folder"), lambda: pick_folder(self, title, lambda p: chosen([p]))
            )
            return row(control, browse), read
        return control, read

    def accept(self) -> None:
        arguments = {}
        for name, read in self._readers.items():
            try:
                value = read()
            except ValueError:
                numeric = self._manifest.properties[name].get("type") in ("integer", "number")
                wanted = tr("a number") if numeric else "JSON"
                self.problem.setText(tr("{name} must be {kind}.", name=title_of(name), kind=wanted))
                return
            if value is not None:
                arguments[name] = value
            elif name in self._manifest.required:
                self.problem.setText(tr("{name} is required.", name=title_of(name)))
                return
        self._run(arguments)
        super().accept()
