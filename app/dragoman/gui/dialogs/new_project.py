"""From dropped files to an open project."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dragoman.glossary.store import list_glossaries
from dragoman.gui.background import tasks
from dragoman.gui.background.jobs import Job as Running
from dragoman.gui.desk import Desk
from dragoman.gui.dialogs.base import Dialog
from dragoman.gui.dialogs.choices import POLICIES, LanguageBox, client_box
from dragoman.gui.dialogs.drafting import ModelOffer
from dragoman.gui.widgets import Choice, field, form, label, row, tick
from dragoman.gui.wording import counted
from dragoman.library import preferences
from dragoman.library.names import same_name
from dragoman.memory.store import list_memories
from dragoman.pipeline.job import Job
from dragoman.projects.folders import keep_folder
from dragoman.projects.intake.glancing import Glance, Use, use_of
from dragoman.projects.project import get_project, list_projects
from dragoman.projects.resources import clients_resources
from dragoman_messages.errors import DragomanError
from dragoman_models.languages import base_language

if TYPE_CHECKING:
    from dragoman.gui.background.errands import Errand
    from dragoman.gui.window import Window


class NewProject(Dialog):
    def __init__(self, window: "Window", desk: Desk, paths: Sequence[Path]) -> None:
        super().__init__(window, "New project", 600)
        self._window, self._desk, self._paths = window, desk, [path.absolute() for path in paths]
        documents = [path for path in self._paths if use_of(path) is Use.DOCUMENT]
        if not documents:
            raise DragomanError("Drop a memory or a glossary with a document, or import it in the Library menu")
        library = desk.library
        self.name, self.client = field("Name", self._free_name(documents[0].stem)), client_box(library)
        self.source = LanguageBox("Source language")
        self.target = LanguageBox("Target language", preferences.TARGET_LANGUAGE.get())
        memories: dict[int | None, str] = {None: "A new memory for this project"}
        self.memory = Choice("Memory", memories | {each.id: each.name for each in list_memories(library)})
        glossaries: dict[int | None, str] = {None: "None"}
        self.glossary = Choice("Glossary", glossaries | {each.id: each.name for each in list_glossaries(library)})
        self.with_clients = tick("", checked=True)
        self.policy = Choice("Machine translation", POLICIES)
        self.pretranslate, self.offer = tick("Pre-translate now", preferences.PRETRANSLATE.get()), ModelOffer()
        languages = row(self.source, label("→", "muted"), self.target)
        languages.setStretch(0, 1)
        languages.setStretch(2, 1)
        self._fields = fields = form(
            ("Languages", languages),
            ("Name", self.name),
            ("Client", self.client),
            ("", self.with_clients),
            ("Confirm into", self.memory),
            ("Glossary", self.glossary),
            ("Machine translation", self.policy),
            ("", self.pretranslate),
        )
        self.begin = self.primary("Start translating", self._start, closes=False)
        self._documents, self._glossaries = documents, list[Path]()
        self.as_glossaries = tick("", checked=True)
        self.as_glossaries.hide()
        self.as_glossaries.toggled.connect(lambda: self._name_glossaries())
        self._name_glossaries()
        self._usual_target = self.target.currentText()
        listing = label(_listed(self._paths), "muted", wrap=True)
        self.lay_out(listing, self.as_glossaries, fields, self.offer, buttons=[self.begin])
        for signal in (self.source.currentTextChanged, self.target.currentTextChanged, self.policy.currentTextChanged):
            signal.connect(lambda: self._consider())
        for box in (self.source, self.target, self.client):
            box.currentTextChanged.connect(lambda: self._offer_clients())
            box.currentTextChanged.connect(lambda: self.banner.clear())
        self._offer_clients()
        self.pretranslate.toggled.connect(lambda: self._consider())
        self.target.setFocus()
        self._running = self._run(
            "Reading", tasks.Call("dragoman.projects.intake.glancing:glance_at", paths=self._paths), self._fill
        )
        self.rejected.connect(lambda: self._running.stop())

    def _run(self, title: str, task: "Callable[[Errand], Any]", then: Callable[[Any], object]) -> Running:
        self.begin.setEnabled(False)
        return self._desk.jobs.start(self, title, task, then, always=lambda: self.begin.setEnabled(True))

    def _free_name(self, wanted: str) -> str:
        taken = [project.name for project in list_projects(self._desk.library)]
        names = (wanted, *(f"{wanted} ({number})" for number in range(2, len(taken) + 3)))
        return next(name for name in names if not any(same_name(name, other) for other in taken))

    def _fill(self, glance: Glance) -> None:
        if not self.source.currentText():
            self.source.choose(glance.source_language)
        self._glossaries = list(glance.glossaries)
        if self._glossaries:
            named = self._glossaries[0].name if len(self._glossaries) == 1 else f"{len(self._glossaries)} workbooks"
            self.as_glossaries.setText(f"Take the terms of {named} as a glossary".replace("&", "&&"))
            self.as_glossaries.show()
            self._name_glossaries()
        if not self.name.isModified():
            first = next(path for path in self._documents if path not in self._glossaries)
            self.name.setText(self._free_name(glance.name or first.stem))
        if glance.target_languages:
            chosen = self.target.known
            self.target.allow_only(glance.target_languages)
            self.target.choose(chosen if chosen in glance.target_languages else glance.target_languages[0])
        elif glance.likely_target and self.target.currentText() == self._usual_target:
            # A heading that says German does not overrule the translator's usual Swiss German.
            if base_language(self.target.known or "und") != glance.likely_target:
                self.target.choose(glance.likely_target)
            if typed := self.target.lineEdit():
                typed.selectAll()
        self._consider()

    @property
    def _taken_as_glossaries(self) -> list[Path]:
        return self._glossaries if self.as_glossaries.isChecked() else []

    def _name_glossaries(self) -> None:
        names = [path.name for path in self._paths if use_of(path) is Use.GLOSSARY or path in self._taken_as_glossaries]
        self.glossary.setItemText(0, f"Only {', '.join(names)}" if names else "None")

    def _offer_clients(self) -> None:
        source, target, client = self.source.known, self.target.known, self.client.currentText()
        job = source and target and client and Job(source, target)
        memories, glossaries = clients_resources(self._desk.library, client, job) if job else ({}, [])
        counts = counted(len(memories), "memory", "memories"), counted(len(glossaries), "glossary", "glossaries")
        self.with_clients.setText(f"Also read this client's {' and '.join(counts[: 1 + bool(glossaries)])}")
        self._fields.setRowVisible(self.with_clients, bool(memories or glossaries))

    def _consider(self) -> None:
        source, target = self.source.known, self.target.known
        is_wanted = self.pretranslate.isChecked()
        job = Job(source, target, policy=self.policy.value) if source and target and is_wanted else None
        self.offer.consider(self._desk.reader, job)

    def _start(self) -> None:
        job = Job(self.source.tag, self.target.tag, policy=self.policy.value)
        if job.source_language == job.target_language:
            raise DragomanError("The two languages are the same")
        name, client = self.name.text(), self.client.currentText()
        glossaries = self._taken_as_glossaries
        chosen = self.memory.value, self.glossary.value, self.with_clients.isChecked()
        start = tasks.Start(name, client, job, self._paths, glossaries, *chosen)
        self._running = self._run("Importing", partial(tasks.start_project, start), self._open)

    def _open(self, started: tuple[int, list[str]]) -> None:
        project_id, failures = started
        preferences.TARGET_LANGUAGE.set(self.target.tag)
        preferences.PRETRANSLATE.set(self.pretranslate.isChecked())
        keep_folder(get_project(self._desk.library, project_id), self._paths[0].parent)
        notices = self.banner.lines
        self.accept()
        if bench := self._window.open_project(project_id):
            instructions = bench.session.project.instructions.splitlines()
            for line in notices:
                # Instructions have their panel.
                if not any(each.rstrip(".") in line for each in instructions if each):
                    bench.banner.say(line)
            for failure in failures:
                bench.banner.say(failure, failure=True)
            if self.pretranslate.isChecked():
                bench.project.start_drafting(self.offer.entries)


def _listed(paths: Sequence[Path]) -> str:
    names = [path.name + f" (as a {use_of(path)})" * (use_of(path) is not Use.DOCUMENT) for path in paths]
    return ", ".join(names[:6]) + f" and {counted(len(names) - 6, 'more file')}" * (len(names) > 6)
