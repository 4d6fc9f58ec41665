"""A project's name, brief, policy and splitting rules, and its memories and glossaries."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QTabWidget, QWidget

from dragoman.gui.background import tasks
from dragoman.gui.dialogs import files
from dragoman.gui.dialogs.base import Dialog
from dragoman.gui.dialogs.choices import FORMALITIES, POLICIES, PRESETS, client_box
from dragoman.gui.dialogs.resources import Resources
from dragoman.gui.widgets import Choice, button, column, field, form, label, page, row, text_box, tick
from dragoman.pipeline.job import Brief
from dragoman.projects.documents import Document
from dragoman.projects.files import Role, files_of
from dragoman.projects.project import save_project
from dragoman_models.catalogue import Kind
from dragoman_models.installed import installed_models

if TYPE_CHECKING:
    from dragoman.gui.workbench import Workbench


class ProjectSettings(Dialog):
    def __init__(self, bench: "Workbench", tab: str) -> None:
        project = bench.session.project
        super().__init__(bench, project.name, 800, 600)
        self._bench = bench
        self.resources = Resources(bench)
        tabs = self.tabs = QTabWidget()
        tabs.setAccessibleName("Project settings")
        pages = {"Brief": self._brief(), "Memories and glossaries": self.resources, "General": self._general()}
        for title, each in pages.items():
            tabs.addTab(each, title)
            each.setContentsMargins(0, 14, 0, 0)
        tabs.setCurrentWidget(pages[tab])
        self.lay_out(tabs, buttons=[self.primary("Save", self._save)], leave="Close")
        self._name_rules()

    def _brief(self) -> QWidget:
        job = self._bench.session.project.job
        self.formality = Choice("Address", FORMALITIES, job.brief.formality)
        self.audience = field("Audience", job.brief.audience, "Such as: home gardeners, no technical training")
        self.notes = text_box("Style", job.brief.style)
        self.notes.setPlaceholderText("Notes on style. An LLM is told them, with the audience.")
        self.policy, self.preset = (
            Choice("Machine translation", POLICIES, job.policy),
            Choice("Preset", PRESETS, job.preset),
        )
        models: dict[tuple[str, ...], str] = {(): "The best that is installed"}
        models |= {(each.id,): each.id for each in installed_models() if each.kind in (Kind.NMT, Kind.LLM)}
        self.model = Choice("Model", {job.models: ", ".join(job.models)} | models, job.models)
        self.correcting = tick("Have the LLM correct typos before a source is translated", job.correct_source)
        fields = form(
            ("Address", self.formality),
            ("Audience", self.audience),
            ("Style", self.notes),
            ("Machine translation", self.policy),
            ("Preset", self.preset),
            ("Model", self.model),
            ("Noisy source", self.correcting),
        )
        return page(column(fields))

    def _general(self) -> QWidget:
        project = self._bench.session.project
        self.name, self.client = field("Name", project.name), client_box(self._bench.session.library, project.client)
        self.instructions = text_box("Instructions", project.instructions)
        self.rules = label()
        choose, drop = (
            button("The client's rules…", self._choose_rules),
            button("Built-in", lambda: self._set_rules(None)),
        )
        fields = form(
            ("Name", self.name),
            ("Client", self.client),
            ("Instructions", self.instructions),
            ("Sentences end by", row(self.rules, None, choose, drop)),
        )
        return page(column(fields))

    def _save(self) -> None:
        project = self._bench.session.project
        brief = Brief(self.formality.value, self.audience.text().strip(), self.notes.toPlainText().strip())
        job = replace(project.job, brief=brief, policy=self.policy.value, preset=self.preset.value)
        job = replace(job, models=self.model.value, correct_source=self.correcting.isChecked())
        named = replace(project, name=self.name.text(), client=self.client.currentText())
        self._bench.session.do(save_project, replace(named, job=job, instructions=self.instructions.toPlainText()))

    def _choose_rules(self) -> None:
        if path := files.choose_file(self, "SRX rules or a list of abbreviations", "Rules (*.srx *.txt)"):
            self._set_rules(path)

    def _set_rules(self, path: Path | None) -> None:
        bench = self._bench

        def tell(begun: list[Document]) -> None:
            for document in begun:
                bench.banner.say(f"{document.name} has been worked on, and keeps its segments")

        task = tasks.Call(
            "dragoman.projects.intake.attaching:set_splitting_rules", project=bench.session.project, path=path
        )
        bench.rewrite("Splitting", task, tell)
        bench.session.relaid.connect(self._name_rules)

    def _name_rules(self) -> None:
        stored = files_of(self._bench.session.library, self._bench.session.project.id, Role.RULES)
        self.rules.setText(stored[0].name if stored else "The built-in rules")
