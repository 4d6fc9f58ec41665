"""What a flag is to mean: the scorer, the share of bad drafts that may go unflagged, and the reading that it costs."""

from functools import partial
from typing import TYPE_CHECKING

from dragoman.gui.background import tasks
from dragoman.gui.dialogs.base import Dialog
from dragoman.gui.dialogs.tables import Table
from dragoman.gui.editor.model import Sampled
from dragoman.gui.widgets import Choice, button, form, label, row
from dragoman.library.database import Library
from dragoman.projects.checks.sampling import Cost, calibration_of, reading_costs
from dragoman.projects.project import Project
from dragoman.quality import flagging
from dragoman_models.catalogue import Kind
from dragoman_models.installed import installed_models

if TYPE_CHECKING:
    from dragoman.gui.workbench import Workbench

_SHARES = (None, 0.05, 0.1, 0.2, 0.3, 0.5)
_MEANING = (
    "A draft is seriously wrong if 30% of it or more has to be edited. Choose how many of those may go unflagged. "
    "The figures are for this project's untouched drafts, and the choice holds for all projects."
)
_SAMPLE = "Unflagged rows get less attention, so the flags learn only from a random sample that you read closely."


class Flags(Dialog):
    def __init__(self, bench: "Workbench") -> None:
        super().__init__(bench, "Risk flags", 720, 510)
        self._bench, self._project = bench, bench.session.project
        self._shares = list(dict.fromkeys([*_SHARES, flagging.missed_share()]))
        scorers = {flagging.BUILT_IN: "The built-in risk model"} | {
            each.id: each.id + ", not for paid work" * (not each.commercial)
            for each in installed_models()
            if each.kind is Kind.COMET
        }
        self.scorer = Choice("Scorer", scorers, flagging.scorer_name())
        widths = {"Seriously wrong drafts left unflagged": 0, "Flagged": -90, "Of all": -80, "Words to read": -120}
        self.table, self.basis = Table("Choices", widths), label(wrap=True)
        self.table.setSelectionMode(Table.SelectionMode.SingleSelection)
        sample = row(label(_SAMPLE, "muted", wrap=True), button("Read a sample", self._draw_sample))
        sample.setStretch(0, 1)
        body = form(("Scorer", self.scorer)), label(_MEANING, "muted", wrap=True), self.table, self.basis, sample
        self.lay_out(*body, buttons=[self.primary("Save", self._save)])
        bench.desk.reader.ask(self, "costs", partial(_figures, self._project, self._shares), self._show)

    def _show(self, figures: tuple[list[Cost], str]) -> None:
        costs, basis = figures
        self.table.fill_with(
            [
                (f"At most {missed:.0%}" if missed else "The default", f"{flagged:,}", f"{share:.0%}", f"{words:,}")
                for missed, flagged, share, words in costs
            ]
        )
        self.table.selectRow(self._shares.index(flagging.missed_share()))
        self.basis.setText(basis)

    def _save(self) -> None:
        for at in self.table.selected:
            flagging.set_missed_share(self._shares[at])
        task = tasks.Call("dragoman.projects.checks.sampling:adapt_flags", project=self._project)
        if self.scorer.value != flagging.scorer_name():
            flagging.choose_scorer(self.scorer.value)
            task = tasks.Call("dragoman.projects.delivery.problems:problems", project=self._project, rescore=True)
        self._bench.desk.jobs.start(self._bench, "Flagging", task)
        self._bench.take_up_settings()

    def _draw_sample(self) -> None:
        bench = self._bench

        def show(unread: list[int]) -> None:
            self._save()
            self.accept()
            bench.filter_bar.clear()
            bench.filter_bar.kind.choose(Sampled())
            bench.banner.say(f"Read these {len(unread):,} drafts closely, correct them, and confirm them")

        bench.desk.jobs.start(
            self, "Drawing", tasks.Call("dragoman.projects.checks.sampling:draw_sample", project=self._project), show
        )


def _figures(project: Project, shares: list[float | None], library: Library) -> tuple[list[Cost], str]:
    return reading_costs(library, project, shares), str(calibration_of(library, project))
