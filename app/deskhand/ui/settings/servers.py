"""MCP servers, whose tools become skills."""

from functools import partial

from PySide6.QtWidgets import QPlainTextEdit

from deskhand.assistant.workshop import servers
from deskhand.ui.kit.controls import button, label, picture, shorten, tool
from deskhand.ui.kit.language import tr
from deskhand.ui.kit.layout import Item, column, refill, row
from deskhand.ui.kit.messages import translated
from deskhand.ui.session import Session
from deskhand.ui.settings.errand import Errand
from deskhand.ui.settings.page import Page, note, optional_group, setting

_EXAMPLE = '{"mcpServers": {"time": {"command": "uvx", "args": ["mcp-server-time"]}}}'


class ServersPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._listed = column()
        self.configuration = QPlainTextEdit(placeholderText=_EXAMPLE, tabChangesFocus=True)
        self.configuration.setAccessibleName(tr("Add a server"))
        self.configuration.setFixedHeight(130)
        self._add = button(tr("Add"), self._add_pasted, "primary")
        self._errand = Errand(session, self._add)
        about = tr(
            "Each tool of an MCP server becomes a skill, with its own switch under Skills. "
            "A local server runs in the sandbox, with only what you allow."
        )
        how = tr(
            "Paste its mcpServers JSON. Write a secret as {example}, and save it under Secrets. To grant "
            'more, add "read" or "write" with a list of folders, or "network": true.',
            example="${NAME}",
        )
        self.fill(
            note(about),
            self._listed,
            label(tr("Add a server"), "section"),
            label(how, "small", wrap=True),
            self.configuration,
            row(None, self._add),
            self._errand,
        )

    def refresh(self) -> None:
        self.session.tasks.latest(self, partial(servers.listed, self.core), self._show)

    def _show(self, listed: list[servers.Listed]) -> None:
        refill(self._listed, *optional_group("", [self._line(server) for server in listed]))

    def _line(self, server: servers.Listed) -> Item:
        again = partial(servers.refresh, self.core, server.name, say=tr)
        return setting(
            server.name,
            "\n".join(filter(None, (shorten(server.target, 200), translated(server.problem or "")))),
            label(tr("Tools: {count}", count=len(server.skills)), "small"),
            picture("error" if server.problem else "ok"),
            tool("again", tr("List its tools again"), partial(self._errand.run, again, self.changed)),
            self.removal_tool(
                server.name, tr("Its skills go with it."), partial(servers.remove, self.core, server.name)
            ),
        )

    def _add_pasted(self) -> None:
        def added(_: object) -> None:
            self.configuration.clear()
            self.changed()

        self._errand.run(partial(servers.add, self.core, self.configuration.toPlainText(), say=tr), added)
