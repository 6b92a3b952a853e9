"""The offline switch, every request that left this computer, and what the sandbox enforces."""

from functools import partial
from typing import TYPE_CHECKING

from deskhand.ui.kit.controls import button, label, picture, switch
from deskhand.ui.kit.figures import time_text
from deskhand.ui.kit.language import title_of, tr
from deskhand.ui.kit.layout import Item, column, refill, row
from deskhand.ui.kit.messages import translated
from deskhand.ui.kit.table import Table
from deskhand.ui.settings.page import Page, group, setting

if TYPE_CHECKING:
    from deskhand.sandbox.probe import Check

_LISTED = 2000


def _probe() -> list["Check"]:
    from deskhand.sandbox.probe import enforced

    return enforced()


class PrivacyPage(Page):
    def refresh(self) -> None:
        settings = self.core.settings
        forced = settings.offline and not settings.get("offline")
        offline = switch(tr("Offline"), settings.offline, partial(self.session.set, "offline"))
        offline.setEnabled(not forced)
        about = (
            tr("Held on by DESKHAND_OFFLINE.")
            if forced
            else tr("Nothing leaves this computer: no web skills, and no downloads.")
        )
        search = self.text_setting(
            tr("Your own SearXNG"),
            tr("Without one, or a Brave key, a search goes to several public search engines."),
            "search.url",
            "http://localhost:8888",
        )
        self._checks = column(label(tr("Trying the sandbox…"), "muted"))
        self.fill(
            group("", [setting(tr("Offline"), about, offline), search]), *self._outbound(), self._checks
        )
        self.session.tasks.run(self, _probe, self._show_checks)

    def _outbound(self) -> list[Item]:
        rows = [
            [time_text(s.time), title_of(s.skill), s.status, f"{s.method} {s.url}"]
            for s in self.core.outbound.latest(_LISTED)
        ]
        title = tr("Outbound requests")
        if not rows:
            return [group(title, [setting(tr("Nothing has been sent."), "")])]
        table = Table(title, [tr("Time"), tr("Skill"), tr("Status"), tr("Request")], rows, 6)
        forget = button(tr("Clear the list"), lambda: self.change(self.core.outbound.clear), "source")
        return [group(title, [column(table, row(None, forget), gap=0, margins=10)])]

    def _show_checks(self, checks: list["Check"]) -> None:
        lines = [
            setting(
                translated(check.name),
                check.detail if check is checks[0] else "",
                label(tr("Enforced") if check.holds else tr("Not enforced"), "small"),
                picture("ok" if check.holds else "warning"),
            )
            for check in checks
        ]
        refill(self._checks, group(tr("What the sandbox enforces here, found by trying it"), lines))
