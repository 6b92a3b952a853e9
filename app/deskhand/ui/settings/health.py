"""How each skill has done lately, and the evaluation."""

import threading
from functools import partial
from typing import Any

from deskhand.assistant.workshop import health
from deskhand.ui.kit.controls import Bar, Elided, button, choice, label
from deskhand.ui.kit.language import day_text, seconds_text, title_of, tr
from deskhand.ui.kit.layout import Item, column, refill, row
from deskhand.ui.kit.table import Table
from deskhand.ui.session import Session
from deskhand.ui.settings.chart import DailyChart
from deskhand.ui.settings.page import Page, group, note, setting


def _table(title: str, columns: list[str], rows: list[list[Any]]) -> list[Item]:
    return [group(title, [column(Table(title, columns, rows), margins=(10, 10, 10, 0))])] if rows else []


def _names(skills: list[str]) -> str:
    return ", ".join(map(title_of, skills))


class HealthPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        periods = {7: tr("The last week"), 30: tr("The last month")}
        self.period = choice(tr("Period"), periods, changed=lambda _: self.refresh())
        self._run = button(tr("Run the evaluation"), self._evaluate)
        self._evaluation, self._report = column(), column(gap=10)
        self.fill(row(self.period, None, self._run), self._evaluation, self._report)
        self._cancel = cancel = threading.Event()
        self.destroyed.connect(lambda: cancel.set())

    def refresh(self) -> None:
        self.session.tasks.run(self, partial(health.report, self.core, self.period.currentData()), self._show)

    def _show(self, report: health.Report) -> None:
        chart = DailyChart([(day_text(day.date), day.calls, day.failed) for day in report.daily])
        usage = [
            [
                title_of(s.name),
                s.calls,
                f"{s.ok / s.calls:.0%}" if s.calls else "",
                seconds_text(s.median_seconds),
                s.corrections,
            ]
            for s in report.skills
        ]
        failures = [[title_of(failure.skill), failure.count, failure.message] for failure in report.failures]
        confusions = [
            [title_of(c.chosen or "chat"), title_of(c.meant or "chat"), c.count] for c in report.confusions
        ]
        needs = [setting(title_of(name), _names(used)) for name, used in report.dependencies.items() if used]
        refill(
            self._report,
            group(tr("Calls each day, with failures in red"), [column(chart, margins=12)]),
            *_table(
                tr("Skills"),
                [tr("Skill"), tr("Count"), tr("Succeeded"), tr("Median time"), tr("Corrections")],
                usage,
            ),
            *_table(tr("Commonest failures"), [tr("Skill"), tr("Count"), tr("Error")], failures),
            *_table(tr("Often confused"), [tr("Chosen"), tr("Meant"), tr("Count")], confusions),
            *(
                [group(tr("Never chosen"), [column(note(_names(report.never_chosen)), margins=12)])]
                if report.never_chosen
                else []
            ),
            *([group(tr("Skills that use others"), needs)] if needs else []),
        )

    def _evaluate(self) -> None:
        status, bar = Elided(tr("Working…"), "muted"), Bar(0, None)

        def show(text: str, done: float, total: float | None) -> None:
            status.setText(text)
            bar.set(done, total)

        def progress(text: str, done: float = 0, total: float | None = None) -> None:
            self.session.tasks.post(bar, lambda: show(text, done, total))

        self._cancel.clear()
        self._run.setEnabled(False)
        refill(
            self._evaluation, row(column(status, bar, gap=6), button(tr("Stop"), self._cancel.set), gap=14)
        )
        work = partial(health.evaluate, self.core, self._cancel, progress)
        self.session.tasks.run(
            self, work, self._evaluated, lambda problem: self._end(label(problem, "error", wrap=True))
        )

    def _evaluated(self, result: health.Evaluation) -> None:
        score = tr(
            "The right skill, or rightly none, for {right} of {total} requests.",
            right=result.right,
            total=result.total,
        )
        misses = [
            [title_of(meant or "chat"), title_of(chosen or "chat"), text]
            for text, meant, chosen in result.misses
        ]
        self._end(
            label(score, "strong", wrap=True),
            *_table(tr("Misses"), [tr("Meant"), tr("Chosen"), tr("Request")], misses),
        )

    def _end(self, *outcome: Item) -> None:
        self._run.setEnabled(True)
        refill(self._evaluation, *outcome)
