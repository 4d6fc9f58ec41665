"""A project's name, brief, policy and splitting rules, and its memories and glossaries."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QWidget

from dragoman.gui.background.work import Background
from dragoman.gui.dialogs import files
from dragoman.gui.dialogs.base import Dialog, tabs
from dragoman.gui.dialogs.choices import FORMALITIES, POLICIES, PRESETS, client_box
from dragoman.gui.dialogs.resources import ResourcesTab
from dragoman.gui.editor.session import Session
from dragoman.gui.language import tr
from dragoman.gui.widgets import ValueBox, button, check_box, column, field, form, label, page, row, text_box
from dragoman.operations.languages import save_for_all
from dragoman.operations.projects import set_splitting_rules
from dragoman.pipeline.job import TranslationBrief
from dragoman.projects.files import FileRole, files_of
from dragoman.projects.project import save_project
from dragoman_models.catalogue import ModelKind
from dragoman_models.installed import installed_models


class ProjectSettingsDialog(Dialog):
    def __init__(
        self, parent: QWidget, background: Background, session: Session, *, at_resources: bool = False
    ) -> None:
        super().__init__(parent, session.project.label, 800, 600)
        self._session = session
        self.resources = ResourcesTab(background, session)
        pages = {tr("Brief"): self._brief(), tr("Memories and glossaries"): self.resources}
        self.tabs = tabs(tr("Project settings"), pages | {tr("General"): self._general()})
        if at_resources:
            self.tabs.setCurrentWidget(self.resources)
        self.lay_out(self.tabs, buttons=[self.primary(tr("Save"), self._save)], leave=tr("Close"))
        session.layout_changed.connect(self._name_rules)
        self._name_rules()

    def _brief(self) -> QWidget:
        job = self._session.project.job
        self.formality = ValueBox(tr("Address"), FORMALITIES, job.brief.formality)
        self.audience = field(tr("Audience"), job.brief.audience, tr("Such as: home gardeners, no technical training"))
        self.notes = text_box(tr("Style"), job.brief.style)
        self.notes.setPlaceholderText(tr("Notes on style. An LLM is told them, with the audience."))
        self.policy = ValueBox(tr("Machine translation"), POLICIES, job.policy)
        self.preset = ValueBox(tr("Preset"), PRESETS, job.preset)
        models: dict[tuple[str, ...], str] = {(): tr("The best that is installed")}
        models |= {(each.id,): each.id for each in installed_models() if each.kind in (ModelKind.NMT, ModelKind.LLM)}
        self.model = ValueBox(tr("Model"), {job.models: ", ".join(job.models)} | models, job.models)
        self.correcting = check_box(tr("Have the LLM correct typos before a source is translated"), job.correct_source)
        drafting = self.policy, self.preset, self.model, (tr("Noisy source"), self.correcting)
        fields = form(self.formality, self.audience, self.notes, *drafting)
        self.for_all = check_box(tr("Give this brief and preset to the project's other languages too"))
        fields.addRow("", self.for_all)
        fields.setRowVisible(self.for_all, self._session.project.has_several_languages)
        return page(column(fields))

    def _general(self) -> QWidget:
        project = self._session.project
        self.name, self.client = field(tr("Name"), project.name), client_box(self._session.library, project.client)
        self.instructions = text_box(tr("Instructions"), project.instructions)
        self.rules = label()
        choose = button(tr("The client's rules…"), self._choose_rules)
        drop = button(tr("Built-in"), lambda: self._set_rules(None))
        rules = tr("Sentences end by"), row(self.rules, None, choose, drop)
        return page(column(form(self.name, self.client, self.instructions, rules)))

    def _save(self) -> None:
        project = self._session.project
        brief = TranslationBrief(self.formality.value, self.audience.text().strip(), self.notes.toPlainText().strip())
        job = replace(project.job, brief=brief, policy=self.policy.value, preset=self.preset.value)
        job = replace(job, models=self.model.value, correct_source=self.correcting.isChecked())
        named = replace(project, name=self.name.text(), client=self.client.currentText())
        save = save_for_all if self.for_all.isChecked() else save_project
        self._session.do(save, replace(named, job=job, instructions=self.instructions.toPlainText()))

    def _choose_rules(self) -> None:
        if path := files.choose_file(self, tr("SRX rules or a list of abbreviations"), tr("Rules (*.srx *.txt)")):
            self._set_rules(path)

    def _set_rules(self, path: Path | None) -> None:
        self._session.bulk_job(tr("Splitting"), set_splitting_rules, self._session.project, path, for_all=True)

    def _name_rules(self) -> None:
        stored = files_of(self._session.library, self._session.project.id, FileRole.RULES)
        self.rules.setText(stored[0].name if stored else tr("The built-in rules"))
