"""Secrets, which go to the system's keyring and nowhere else."""

from functools import partial

from deskhand.ui.kit.controls import button, field, label
from deskhand.ui.kit.language import tr
from deskhand.ui.kit.layout import row
from deskhand.ui.settings.page import Page, group, note, optional_group, setting


class SecretsPage(Page):
    def refresh(self) -> None:
        self.name = field(tr("Name"), hint="BRAVE_API_KEY")
        self.hosts = field(tr("Sent only to"), hint="api.search.brave.com")
        self.value = field(tr("Value"), secret=True)
        self.keyring = label("", "small", wrap=True)
        fields = self.name, self.hosts, self.value
        for line in fields:
            line.setFixedWidth(320)
        stored = [
            setting(
                name,
                ", ".join(hosts),
                self.removal_tool(
                    name, tr("It is deleted from the keyring."), partial(self.core.secrets.delete, name)
                ),
            )
            for name, hosts in self.core.secrets.names().items()
        ]
        save = row(self.keyring, button(tr("Save"), self._save, "primary"))
        save.setStretch(0, 1)
        self.fill(
            note(
                tr(
                    "Keys and tokens are kept in the system's keyring. "
                    "Deskhand adds each to requests for its own hosts; the model never sees it."
                )
            ),
            *optional_group(tr("Stored"), stored),
            group(tr("Add a secret"), [setting(line.accessibleName(), "", line) for line in fields]),
            save,
        )
        self.value.returnPressed.connect(self._save)
        self.session.tasks.run(
            self.keyring,
            self.core.secrets.status,
            lambda name: self.keyring.setText(tr("Keyring: {name}", name=name)),
            self.keyring.setText,
        )

    def _save(self) -> None:
        name, value, hosts = (
            self.name.text().strip(),
            self.value.text(),
            self.hosts.text().replace(",", " ").split(),
        )
        self.change(lambda: self.core.secrets.set(name, value, hosts))
