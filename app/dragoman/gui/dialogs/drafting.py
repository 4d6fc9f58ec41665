"""Pre-translating, and offering the models that it needs before they are downloaded."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QLabel

from dragoman.gui.background.lanes import Reader
from dragoman.gui.dialogs.base import Dialog
from dragoman.gui.dialogs.choices import PRESETS
from dragoman.gui.widgets import Choice, form, label, tick
from dragoman.library.database import Library
from dragoman.pipeline.job import Engine, Job, Policy
from dragoman.projects.drafts.preparing import missing_models
from dragoman.projects.filtering import Filter, segment_ids
from dragoman.projects.project import Project, save_project
from dragoman_models.catalogue import ENCODER, Entry, readable_size

if TYPE_CHECKING:
    from dragoman.gui.workbench import Workbench

_WITHOUT_MODELS = {Engine.NONE: "The memories alone", Engine.COPY: "A copy of the source", Engine.PSEUDO: "Pseudo-text"}
_WITH_MODELS = {Engine.AUTO: "The memories, then the best engine", Engine.NMT: "The memories, then NMT"}
_WITH_MODELS |= {Engine.LLM: "The memories, then the LLM"}


class ModelOffer(QLabel):
    """What a job would download. Only what has been shown here is ever fetched."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: list[Entry] = []
        self.setTextFormat(label().textFormat())
        self.setWordWrap(True)
        self.setProperty("role", "muted")

    def consider(self, reader: Reader, job: Job | None, project: Project | None = None) -> None:
        """Given a project, it offers nothing unless that has segments to draft."""
        self._show([])
        reader.forget("models")
        if job:
            reader.ask(self, "models", partial(_missing, job, project), self._show)

    def _show(self, entries: list[Entry]) -> None:
        self.entries = entries
        lines = [
            f"{each.id.rpartition('/')[2]}, {'for tags and risk' if each.id == ENCODER else 'to translate'}: "
            f"{readable_size(each.size)}, licence {each.licence}"
            for each in entries
        ]
        self.setText("\n".join(["This will be downloaded once, and no text of yours is sent:", *lines]) * bool(lines))
        self.setVisible(bool(lines))


class Pretranslation(Dialog):
    def __init__(self, bench: "Workbench") -> None:
        super().__init__(bench, "Pre-translate", 560)
        self._bench, job = bench, bench.session.project.job
        scopes = {"project": "The whole project", "shown": "Those that are shown", "selected": "The selected ones"}
        scopes |= {"document": "This document"} if len(bench.session.documents) > 1 else {}
        self.scope = Choice("Segments", scopes, "selected" if len(bench.grid.selected) > 1 else "project")
        engines = _WITHOUT_MODELS if job.policy is Policy.NO_MACHINE else _WITH_MODELS | _WITHOUT_MODELS
        self.engine, self.preset = Choice("From", engines, job.engine), Choice("Preset", PRESETS, job.preset)
        self.redo, self.offer = tick("Also replace drafts that nobody has touched"), ModelOffer()
        self.correcting = tick("Have the LLM correct typos before a source is translated", job.correct_source)
        self.engine.currentIndexChanged.connect(lambda: self._consider())
        self.redo.toggled.connect(lambda: self._consider())
        fields = form(("Segments", self.scope), ("From", self.engine), ("Preset", self.preset))
        fields.addRow("", self.redo)
        fields.addRow("", self.correcting)
        advice = label("You can go on typing meanwhile. What you have typed is never replaced.", "muted", wrap=True)
        self.lay_out(fields, advice, self.offer, buttons=[self.primary("Pre-translate", self._start)])
        self._consider()

    @property
    def _job(self) -> Job:
        job = replace(self._bench.session.project.job, correct_source=self.correcting.isChecked())
        return replace(job, engine=self.engine.value, preset=self.preset.value)

    def _consider(self) -> None:
        self.preset.setEnabled(self._job.uses_models)
        self.correcting.setEnabled(self._job.uses_models)
        project = replace(self._bench.session.project, job=self._job)
        self.offer.consider(self._bench.desk.reader, self._job, None if self.redo.isChecked() else project)

    def _start(self) -> None:
        bench, project = self._bench, self._bench.session.project
        ids = {"shown": bench.grid.segments.shown.ids, "selected": bench.grid.selected}.get(self.scope.value)
        if self.scope.value == "document":
            ids = segment_ids(bench.session.library, project.id, Filter(bench.current().document_id))
        # A trial with copies or pseudo-text is no choice of engine for the project.
        if self._job.uses_models and self._job != project.job:
            bench.session.do(save_project, replace(project, job=self._job))
        bench.project.start_drafting(self.offer.entries, ids, redo=self.redo.isChecked(), job=self._job)


def _missing(job: Job, project: Project | None, library: Library) -> list[Entry]:
    if not (missing := missing_models(job)) or not project:
        return missing
    from dragoman.projects.drafts.pretranslation import open_segments

    return missing if any(open_segments(library, project, None)) else []
