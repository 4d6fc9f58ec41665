"""From dropped files to an open project."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from dragoman.glossary.store import list_glossaries
from dragoman.gui.background.jobs import BackgroundJob
from dragoman.gui.background.work import Background
from dragoman.gui.dialogs.base import Dialog, InputError
from dragoman.gui.dialogs.choices import POLICIES, client_box, language_boxes
from dragoman.gui.dialogs.drafting import ModelOffer
from dragoman.gui.dialogs.leaving_out import LeaveOutField
from dragoman.gui.dialogs.targets import TargetLanguages
from dragoman.gui.dialogs.templates import TemplateOffer
from dragoman.gui.language import tr
from dragoman.gui.widgets import ValueBox, check_box, field, form, label, row
from dragoman.library import preferences
from dragoman.library.names import unused_name
from dragoman.memory.store import list_memories
from dragoman.operations.languages import models_to_offer
from dragoman.operations.projects import Added, NewProject, preview_files, start_project
from dragoman.pipeline.job import Job, Policy
from dragoman.projects.intake.file_kinds import FilesPreview, FileUse, use_of
from dragoman.projects.project import Project, keep_folder, list_projects
from dragoman.projects.templates import ClientTemplate, client_template
from dragoman_messages.message import Message
from dragoman_models.catalogue import CatalogueEntry
from dragoman_models.languages import base_language

_FILES_NAMED = 6


class StartedProject(NamedTuple):
    """A new project, and what is still to be said and done when it has opened."""

    id: int
    notices: list[Message]
    failures: Sequence[str]
    allowed_models: list[CatalogueEntry] | None  # those that pre-translation may download; None if it is not wanted


class NewProjectDialog(Dialog):
    started = Signal(object)  # a StartedProject

    def __init__(self, parent: QWidget, background: Background, paths: Sequence[Path]) -> None:
        super().__init__(parent, tr("New project"), 600)
        self._background, self._paths = background, [path.absolute() for path in paths]
        documents = [path for path in self._paths if use_of(path) is FileUse.DOCUMENT]
        if not documents:
            raise InputError(tr("Drop a memory or a glossary with a document, or import it in the Library menu"))
        library = background.library
        self.name, self.client = field(tr("Name"), self._free_name(documents[0].stem)), client_box(library)
        self.source, self.target = language_boxes(preferences.TARGET_LANGUAGE.get())
        memories: dict[int | None, str] = {None: tr("A new memory for this project")}
        self.memory = ValueBox(tr("Memory"), memories | {each.id: each.name for each in list_memories(library)})
        glossaries: dict[int | None, str] = {None: tr("None")}
        self.glossary = ValueBox(tr("Glossary"), glossaries | {each.id: each.name for each in list_glossaries(library)})
        self.targets, self.template = TargetLanguages(self.target), TemplateOffer()
        self.with_clients = self.template.resources
        self._templates: list[ClientTemplate] = []
        self._own_policy: Policy | None = None  # what the field held before a client's ban on machines was put there
        self.policy = ValueBox(tr("Machine translation"), POLICIES)
        self.pretranslate, self.offer = (
            check_box(tr("Pre-translate now"), preferences.PRETRANSLATE.get()),
            _ModelsOffer(),
        )
        arrow = label("→", "muted")
        arrow.setMinimumHeight(self.source.sizeHint().height())
        pair = row(self.source, arrow, self.targets, stretch=[8, 0, 9])
        for each in (self.source, arrow):
            pair.setAlignment(each, Qt.AlignmentFlag.AlignTop)
        languages = tr("Languages"), pair
        resources = ("", self.template), (tr("Confirm into"), self.memory), self.glossary
        self.leave_out = LeaveOutField(background, documents)
        self._fields = form(
            languages, self.name, self.client, *resources, self.leave_out, self.policy, self.pretranslate
        )
        self._fields.setRowVisible(self.leave_out, self.leave_out.is_of_use)
        self.begin = self.primary(tr("Start translating"), self._start, closes=False)
        self._documents, self._glossaries = documents, list[Path]()
        self.as_glossaries = check_box("", checked=True)
        self.as_glossaries.hide()
        self.as_glossaries.toggled.connect(lambda: self._name_glossaries())
        self._name_glossaries()
        self._usual_target = self.target.currentText()
        listing = label(_listed(self._paths), "muted", wrap=True)
        self.lay_out(listing, self.as_glossaries, self._fields, self.offer, buttons=[self.begin])
        for signal in (self.source.currentTextChanged, self.targets.changed, self.client.currentTextChanged):
            signal.connect(lambda: self._offer_template())
            signal.connect(lambda: self.banner.clear())
        self._offer_template()
        for signal in (self.policy.currentTextChanged, self.pretranslate.toggled, self.template.settings.toggled):
            signal.connect(lambda: self._consider())
        self.target.setFocus()
        self._follow(background.job(self, tr("Reading"), preview_files, self._paths).then(self._fill))
        self.rejected.connect(lambda: self._running.stop())

    def _follow(self, job: BackgroundJob[Any]) -> None:
        self.begin.setEnabled(False)
        self._running = job.always(lambda: self.begin.setEnabled(True))

    def _free_name(self, wanted: str) -> str:
        return unused_name(wanted, [project.name for project in list_projects(self._background.library)])

    def _fill(self, preview: FilesPreview) -> None:
        if not self.source.currentText():
            self.source.choose(preview.source_language)
        self._glossaries = list(preview.glossaries)
        if count := len(self._glossaries):
            if count == 1:
                taking = tr("Take the terms of {name} as a glossary", name=self._glossaries[0].name)
            else:
                taking = tr("Take the terms of {count:# workbook|# workbooks} as a glossary", count=count)
            self.as_glossaries.setText(taking.replace("&", "&&"))
            self.as_glossaries.show()
            self._name_glossaries()
        if not self.name.isModified():
            first = next(path for path in self._documents if path not in self._glossaries)
            self.name.setText(self._free_name(preview.name or first.stem))
        if preview.target_languages:
            chosen = self.target.known
            self.target.allow_only(preview.target_languages)
            self.targets.allow_only(preview.target_languages)
            self.target.choose(chosen if chosen in preview.target_languages else preview.target_languages[0])
        elif preview.likely_target and self.target.currentText() == self._usual_target:
            # A heading that says German does not overrule the translator's usual Swiss German.
            if base_language(self.target.known or "und") != preview.likely_target:
                self.target.choose(preview.likely_target)
            if typed := self.target.lineEdit():
                typed.selectAll()
        self._consider()

    @property
    def _taken_as_glossaries(self) -> list[Path]:
        return self._glossaries if self.as_glossaries.isChecked() else []

    def _name_glossaries(self) -> None:
        taken = self._taken_as_glossaries
        names = [path.name for path in self._paths if use_of(path) is FileUse.GLOSSARY or path in taken]
        self.glossary.setItemText(0, tr("Only {names}", names=names) if names else tr("None"))

    def _offer_template(self) -> None:
        source, client = self.source.known, self.client.currentText()
        targets = self.targets.known if source else []
        self._templates = [client_template(self._background.library, client, source or "", each) for each in targets]
        self._fields.setRowVisible(self.template, self.template.offer(self._templates))
        is_banned = any(each.job.policy is Policy.NO_MACHINE for each in self._templates)
        if is_banned and not self._own_policy:
            self._own_policy = self.policy.value
            self.policy.choose(Policy.NO_MACHINE)
        elif self._templates and self._own_policy and not is_banned:
            self.policy.choose(self._own_policy)
            self._own_policy = None
        self._consider()

    @property
    def _jobs(self) -> list[Job]:
        """A job for each target language that is named so far."""
        is_taken = self.template.settings.isChecked()
        jobs = (each.job if is_taken else Job(*each.job.languages) for each in self._templates)
        return [replace(job, policy=self.policy.value, leave_out=self.leave_out.value) for job in jobs]

    def _consider(self) -> None:
        is_taken = self._templates and self.template.settings.isChecked()
        self.leave_out.suggest(self._templates[0].job.leave_out if is_taken else ())
        is_lasting = self.template.settings.isChecked() and any(each.written for each in self._templates)
        self.memory.setItemText(
            0, tr("As in the client's settings") if is_lasting else tr("A new memory for this project")
        )
        self.offer.consider_all(self._background, self._jobs if self.pretranslate.isChecked() else [])

    def _start(self) -> None:
        if self.source.tag in self.targets.tags:
            raise InputError(tr("The two languages are the same"))
        job, *more_jobs = self._jobs
        new = NewProject(
            self.name.text(),
            job,
            self._paths,
            client=self.client.currentText(),
            term_workbooks=self._taken_as_glossaries,
            glossaries=[self.glossary.value] if self.glossary.value else [],
            written_memory=self.memory.value,
            with_clients_resources=self.with_clients.isChecked(),
            more_jobs=more_jobs,
            with_clients_settings=self.template.settings.isChecked(),
        )
        notices: list[Message] = []
        running = self._background.job(self, tr("Importing"), start_project, new).then(partial(self._finish, notices))
        running.reported.connect(lambda progress: notices.extend(progress.notices))
        self._follow(running)

    def _finish(self, notices: list[Message], started: tuple[Project, Added]) -> None:
        project, added = started
        preferences.TARGET_LANGUAGE.set(self.target.tag)
        preferences.PRETRANSLATE.set(self.pretranslate.isChecked())
        keep_folder(project, self._paths[0].parent)
        allowed_models = self.offer.entries if self.pretranslate.isChecked() else None
        self.accept()
        self.started.emit(StartedProject(project.id, notices, added.failures, allowed_models))


class _ModelsOffer(ModelOffer):
    def consider_all(self, background: Background, jobs: Sequence[Job]) -> None:
        """Offer the models that any of these jobs lacks."""
        self._show([])
        background.forget_query(self, models_to_offer)
        if jobs:
            background.query(self, models_to_offer, jobs).then(self._show)


def _listed(paths: Sequence[Path]) -> str:
    names = list(map(_named, paths[:_FILES_NAMED]))
    if more := len(paths) - len(names):
        return tr("{names} and {count:# more file|# more files}", names=names, count=more)
    return ", ".join(names)


def _named(path: Path) -> str:
    if use_of(path) is FileUse.MEMORY:
        return tr("{name} (as a memory)", name=path.name)
    return tr("{name} (as a glossary)", name=path.name) if use_of(path) is FileUse.GLOSSARY else path.name
