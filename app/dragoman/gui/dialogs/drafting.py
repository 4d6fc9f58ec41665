"""Pre-translating, and offering the models that it needs before they are downloaded."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget

from dragoman.gui.background.work import Background
from dragoman.gui.dialogs.base import Dialog
from dragoman.gui.dialogs.choices import PRESETS
from dragoman.gui.dialogs.learning import LearningOffer
from dragoman.gui.editor.grid import Grid
from dragoman.gui.editor.session import Session
from dragoman.gui.language import tr
from dragoman.gui.widgets import ValueBox, check_box, form, label
from dragoman.operations.delivery import models_to_offer
from dragoman.pipeline.job import EngineChoice, Job, Policy
from dragoman.projects.filtering import Filter, segment_ids
from dragoman.projects.project import Project, save_project
from dragoman_models.catalogue import ENCODER, CatalogueEntry, readable_size

_WITHOUT_MODELS = {
    EngineChoice.NONE: tr("The memories alone"),
    EngineChoice.COPY: tr("A copy of the source"),
    EngineChoice.PSEUDO: tr("Pseudo-text"),
}
_WITH_MODELS = {
    EngineChoice.AUTO: tr("The memories, then the best engine"),
    EngineChoice.NMT: tr("The memories, then NMT"),
    EngineChoice.LLM: tr("The memories, then the LLM"),
}


class StartDrafting(Protocol):
    def __call__(self, allowed: list[CatalogueEntry], ids: Sequence[int] | None, *, redo: bool, job: Job) -> None: ...


class ModelOffer(QLabel):
    """Shows what a job would download. Only what has been shown here is ever fetched."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setProperty("role", "muted")
        self.entries: list[CatalogueEntry] = []

    def consider(self, background: Background, job: Job | None, project: Project | None = None) -> None:
        """Offer the models that the job lacks. Given a project, offer none unless it has segments to draft."""
        self._show([])
        background.forget_query(self, models_to_offer)
        if job:
            background.query(self, models_to_offer, job, project).then(self._show)

    def _show(self, entries: list[CatalogueEntry]) -> None:
        self.entries = entries
        heading = tr("This will be downloaded once, and no text of yours is sent:")
        self.setText("\n".join([heading, *map(_described, entries)]) if entries else "")
        self.setVisible(bool(entries))


class PretranslationDialog(Dialog):
    def __init__(
        self, parent: QWidget, background: Background, session: Session, grid: Grid, start: StartDrafting
    ) -> None:
        super().__init__(parent, tr("Pre-translate"), 560)
        self._start_drafting = start
        self._background, self._session, self._grid, job = background, session, grid, session.project.job
        scopes = {
            "project": tr("The whole project"),
            "shown": tr("Those that are shown"),
            "selected": tr("The selected ones"),
        }
        if session.project.has_several_languages:
            scopes = {"project": "", "language": tr("This language")} | scopes | {"project": tr("All languages")}
        if len(session.documents) > 1:
            scopes["document"] = tr("This document")
        self.scope = ValueBox(tr("Segments"), scopes, "selected" if len(grid.selected) > 1 else "project")
        engines = _WITHOUT_MODELS if job.policy is Policy.NO_MACHINE else _WITH_MODELS | _WITHOUT_MODELS
        self.engine = ValueBox(tr("From"), engines, job.engine)
        self.preset = ValueBox(tr("Preset"), PRESETS, job.preset)
        self.redo, self.offer = check_box(tr("Also replace drafts that nobody has touched")), ModelOffer()
        self.correcting = check_box(tr("Have the LLM correct typos before a source is translated"), job.correct_source)
        self.engine.currentIndexChanged.connect(lambda: self._consider())
        self.redo.toggled.connect(lambda: self._consider())
        fields = form(self.scope, self.engine, self.preset, self.redo, self.correcting)
        advice = label(tr("You can go on typing meanwhile. What you have typed is never replaced."), "muted", wrap=True)
        learning = LearningOffer(background, session.project, self.reject)
        self.lay_out(fields, advice, learning, self.offer, buttons=[self.primary(tr("Pre-translate"), self._start)])
        self._consider()

    @property
    def _job(self) -> Job:
        job = replace(self._session.project.job, correct_source=self.correcting.isChecked())
        return replace(job, engine=self.engine.value, preset=self.preset.value)

    def _consider(self) -> None:
        self.preset.setEnabled(self._job.uses_models)
        self.correcting.setEnabled(self._job.uses_models)
        project = replace(self._session.project, job=self._job)
        self.offer.consider(self._background, self._job, None if self.redo.isChecked() else project)

    def _start(self) -> None:
        session, grid, project = self._session, self._grid, self._session.project
        ids = {"shown": grid.segments.shown.ids, "selected": grid.selected}.get(self.scope.value)
        if self.scope.value == "language":
            ids = grid.segments.all.ids
        if self.scope.value == "document":
            ids = segment_ids(session.library, project.id, Filter(grid.require_current().document_id))
        # A trial with copies or pseudo-text is no choice of engine for the project.
        if self._job.uses_models and self._job != project.job:
            session.do(save_project, replace(project, job=self._job))
        self._start_drafting(self.offer.entries, ids, redo=self.redo.isChecked(), job=self._job)


def _described(model: CatalogueEntry) -> str:
    values = {"name": model.id.rpartition("/")[2], "size": readable_size(model.size), "licence": model.licence}
    if model.id == ENCODER:
        return tr("{name}, for tags and risk: {size}, licence {licence}", **values)
    return tr("{name}, to translate: {size}, licence {licence}", **values)
