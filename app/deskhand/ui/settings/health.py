"""How each skill has done lately, and the evaluation."""

from functools import partial
from typing import Any

from deskhand.assistant.workshop import health
from deskhand.events import Frontend, Progress
from deskhand.sdk import Json
from deskhand.ui.kit.controls import button, choice
from deskhand.ui.kit.figures import day_text, seconds_text
from deskhand.ui.kit.language import title_of, tr
from deskhand.ui.kit.layout import Item, column, refill, row
from deskhand.ui.kit.messages import translated
from deskhand.ui.kit.table import Table
from deskhand.ui.session import Session
from deskhand.ui.settings.chart import DailyChart
from deskhand.ui.settings.errand import Errand
from deskhand.ui.settings.page import Page, group, note, optional_group, setting


def _table(title: str, columns: list[str], rows: list[list[Any]]) -> list[Item]:
    return [group(title, [column(Table(title, columns, rows), margins=(10, 10, 10, 0))])] if rows else []


def _percent(share: float | None) -> str:
    return "" if share is None else f"{share:.0%}"


def _name(skill: str | None) -> str:
    return title_of(skill) if skill else tr("No skill")


def _names(skills: list[str]) -> str:
    return ", ".join(map(title_of, skills))


class HealthPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        periods = {7: tr("The last week"), 30: tr("The last month")}
        self.period = choice(tr("Period"), periods, changed=lambda _: self.refresh())
        self._run = button(tr("Run the evaluation"), self._evaluate)
        self._evaluation, self._report = column(), column(gap=10)
        self._errand = Errand(session, self._run)
        self.fill(row(self.period, None, self._run), self._errand, self._evaluation, self._report)

    def refresh(self) -> None:
        self.session.tasks.latest(
            self, partial(health.report, self.core, self.period.currentData()), self._show
        )

    def _show(self, report: health.Report) -> None:
        chart = DailyChart([(day_text(day.date), day.calls, day.failed) for day in report.daily])
        usage = [
            [
                title_of(s.name),
                s.calls,
                _percent(s.ok / s.calls),
                seconds_text(s.median_seconds),
                s.corrections,
            ]
            for s in report.skills
        ]
        failures = [[title_of(f.skill), f.count, translated(f.message)] for f in report.failures]
        confusions = [[_name(c.chosen), _name(c.meant), c.count] for c in report.confusions]
        needs = [setting(title_of(name), _names(used)) for name, used in report.dependencies.items() if used]
        unused = _names(report.never_chosen)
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
            *optional_group(tr("Never chosen"), [column(note(unused), margins=12)] if unused else []),
            *optional_group(tr("Skills that use others"), needs),
        )

    def _evaluate(self) -> None:
        def work(front: Frontend) -> Json:
            from deskhand.assistant.evaluating import default_cases, evaluate

            def progress(note: str, done: float = 0, total: float | None = None) -> None:
                front.emit(Progress(note, done, total))

            return evaluate(self.core, default_cases(self.core), "", front.cancel, progress)

        self._errand.run(work, self._evaluated)

    def _evaluated(self, report: Json) -> None:
        shares = {
            "selection_accuracy": tr("The right skill, or rightly none"),
            "argument_accuracy": tr("The right arguments"),
            "execution_success": tr("Calls that succeeded"),
            "false_calls": tr("Calls that nobody asked for"),
        }
        runs = report, report["previous"] or {}
        figures = [[name, *(_percent(run.get(key)) for run in runs)] for key, name in shares.items()]
        figures.append([tr("Median time"), *(seconds_text(run.get("median_seconds")) for run in runs)])
        misses = [[_name(c["chosen"]), _name(c["expected"]), c["count"]] for c in report["confusions"]]
        title = tr("Evaluation of {count} requests", count=report["cases"])
        refill(
            self._evaluation,
            *_table(title, [tr("Measure"), tr("This run"), tr("The run before")], figures),
            *_table(tr("Misses"), [tr("Chosen"), tr("Meant"), tr("Count")], misses),
        )
