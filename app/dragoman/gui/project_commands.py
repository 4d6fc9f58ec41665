"""What the File, Translate and Project menus do to the open project."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from dragoman.gui.background import tasks
from dragoman.gui.dialogs import files
from dragoman.gui.dialogs.base import ask, show_text
from dragoman.gui.editor.filter_bar import UNCONFIRMED
from dragoman.gui.messages import Offer
from dragoman.gui.wording import counted
from dragoman.memory.store import get_memory
from dragoman.pipeline.job import Job
from dragoman.projects.checks.failures import failures_by_check
from dragoman.projects.documents import Document, remove_document
from dragoman.projects.intake.glancing import Use, is_workbook, use_of
from dragoman.projects.resources import attach_memory, attached_memories
from dragoman_messages.errors import DragomanError

if TYPE_CHECKING:
    from PySide6.QtWidgets import QWidget

    from dragoman.gui.workbench import Workbench
    from dragoman.projects.delivery.problems import Problems
    from dragoman_models.catalogue import Entry

_LONG_JOB = 20  # segments


class ProjectCommands:
    def __init__(self, bench: "Workbench") -> None:
        self._bench, self._session, self._jobs = bench, bench.session, bench.desk.jobs
        self._subject = "drafting", bench.session.project.id

    @property
    def is_pretranslating(self) -> bool:
        return any(job.subject == self._subject for job in self._jobs.running)

    def close_project(self) -> None:
        self._bench.main.close_project()

    def take_files(self, paths: Sequence[Path]) -> None:
        """A document that is dropped may be another client's, so it never joins the project unasked."""
        documents = [path for path in paths if use_of(path) is Use.DOCUMENT]
        if not documents:
            self.add(paths)
            return
        named = paths[0].name if len(paths) == 1 else counted(len(paths), "file")
        others = [Offer("Start a new project", partial(self._bench.main.take_files, paths))]
        if all(map(is_workbook, documents)):
            others.append(Offer("Attach as a glossary", partial(self.add, paths, documents)))
        if len(paths) == 1:
            others.append(Offer("Keep as a reference", partial(self._attach_reference, paths[0], self._bench)))
        verb, act = "Add to this project", partial(self.add, paths)
        for document in self._session.documents.values() if len(paths) == 1 else ():
            if document.name == paths[0].name:
                verb, act = "Take as its new version", partial(self._update, document, paths[0])
        ask(self._bench, named, f"The open project is {self._session.project.name}.", verb, act, others)

    def add_files(self) -> None:
        self.add(files.choose_documents(self._bench))

    def update_document(self) -> None:
        document = self._document()
        if path := files.choose_file(self._bench, f"The new version of {document.name}"):
            self._update(document, path)

    def remove_document(self) -> None:
        document = self._document()
        self._session.do(remove_document, document)
        self._bench.banner.say(f"{document.name} is removed", Offer("Undo", self._bench.editor.undo), brief=True)

    def add_reference(self) -> None:
        self.choose_reference(self._bench)

    def choose_reference(self, parent: "QWidget") -> None:
        if path := files.choose_file(parent, "Add a reference file"):
            self._attach_reference(path, parent)

    def save_references(self) -> None:
        from dragoman.gui.dialogs.delivery import export

        if folder := files.choose_folder(self._bench, "Save the reference files in"):
            export(self._bench, ["references"], folder)

    def deliver(self) -> None:
        from dragoman.gui.dialogs.delivery import Delivery

        self._session.end_typing()
        self._bench.panels.comments.keep()
        Delivery(self._bench).open()

    def send_for_review(self) -> None:
        from dragoman.gui.dialogs.review import send_for_review

        self._session.end_typing()
        self._bench.panels.comments.keep()
        send_for_review(self._bench)

    def take_review(self) -> None:
        from dragoman.gui.dialogs.review import Review

        if path := files.choose_file(
            self._bench, "The reviewed file", "Review tables and XLIFF (*.docx *.xlf *.xliff)"
        ):
            task = tasks.Call(
                "dragoman.projects.review.reviewing:read_returned", project=self._session.project, path=path
            )
            # Keys that were meant for the grid would choose among the changes as they appear.
            self._bench.rewrite("Reading the review", task, lambda found: Review(self._bench, found).open())

    def pretranslate(self) -> None:
        from dragoman.gui.dialogs.drafting import Pretranslation

        self._check_not_drafting()
        Pretranslation(self._bench).open()

    def draft_again(self) -> None:
        from dragoman.projects.drafts.preparing import missing_models

        if missing_models(self._session.project.job):
            self.pretranslate()
        else:
            self.start_drafting([], self._bench.grid.selected, redo=True)

    def start_drafting(
        self, offered: "list[Entry]", ids: Sequence[int] | None = None, *, redo: bool = False, job: Job | None = None
    ) -> None:
        def tell(outcome: "tuple[int, int, int] | list[Entry]") -> None:
            if isinstance(outcome, list):
                again = partial(self.start_drafting, [*offered, *outcome], ids, redo=redo, job=job)
                needed = " and ".join(map(str, outcome))
                self._bench.banner.say(f"Pre-translation can go on with {needed}", Offer("Download", again))
            else:
                self._tell_of_drafts(outcome)

        self._check_not_drafting()
        self._session.save()
        project = replace(self._session.project, job=job or self._session.project.job)
        current = self._bench.grid.current
        task = partial(tasks.pretranslate, project, offered, ids=ids, redo=redo, first=current and current.id)
        running = self._jobs.start(self._bench, "Pre-translation", task, tell, always=self._end_drafting)
        running.subject = self._subject
        self._bench.panels.matches.show_draft("")
        self._bench.helpers.make_room()
        self._bench.drafts.restart()

    def stop_drafting(self) -> None:
        for job in self._jobs.running:
            if job.subject == self._subject:
                job.stop()

    def analyse(self) -> None:
        from dragoman.gui.dialogs.analysis import AnalysisDialog

        AnalysisDialog(self._bench).open()

    def show_scorecard(self) -> None:
        from dragoman.gui.dialogs.reports import ScorecardDialog

        ScorecardDialog(self._bench).open()

    def show_effort(self) -> None:
        from dragoman.gui.dialogs.reports import EffortDialog

        EffortDialog(self._bench).open()

    def check_all(self) -> None:
        def show(found: "Problems") -> None:
            for cause in found.unwritable:
                self._bench.banner.say(cause, failure=True)
            self._session.catch_up()
            failures = partial(failures_by_check, project_id=self._session.project.id)
            self._bench.desk.reader.ask(self._bench, "failures", failures, self._tell_of_checks)

        self._session.save()
        task = tasks.Call("dragoman.projects.delivery.problems:problems", project=self._session.project)
        self._jobs.start(self._bench, "Checking", task, show)

    def show_inconsistent_terms(self) -> None:
        from dragoman.gui.dialogs.inconsistencies import Inconsistencies

        Inconsistencies(self._bench).open()

    def choose_flags(self) -> None:
        from dragoman.gui.dialogs.flags import Flags

        Flags(self._bench).open()

    def project_settings(self, tab: str = "Brief") -> None:
        from dragoman.gui.dialogs.project import ProjectSettings

        ProjectSettings(self._bench, tab).open()

    def project_resources(self) -> None:
        self.project_settings("Memories and glossaries")

    def offer_memory(self, name: str) -> None:
        """What was aligned may be another client's, so it never joins the project unasked."""
        session = self._session
        memory = get_memory(session.library, name)
        if all(each.id != memory.id for each in attached_memories(session.library, session.project.id)):
            attach = Offer("Attach it", partial(session.do, attach_memory, session.project, memory.id))
            self._bench.banner.say(f"This project does not read the memory {name} yet", attach)

    def _attach_reference(self, path: Path, parent: "QWidget") -> None:
        task = tasks.Call(
            "dragoman.projects.intake.attaching:attach_reference_file", project=self._session.project, path=path
        )
        self._jobs.start(parent, "Adding the reference", task)

    def _document(self) -> Document:
        return self._session.documents[self._bench.current().document_id]

    def add(self, paths: Sequence[Path], glossaries: Sequence[Path] = ()) -> None:
        def tell(failures: list[str]) -> None:
            if not failures:
                self._bench.banner.say(f"Added {counted(len(paths), 'file')}", brief=True)
            for failure in failures:
                self._bench.banner.say(failure, failure=True)

        if paths:
            task = partial(tasks.take_files, self._session.project, paths, glossaries)
            self._jobs.start(self._bench.main, "Importing", task, tell)

    def _update(self, document: Document, path: Path, *, force: bool = False) -> None:
        bench = self._bench

        def tell(outcome: tuple[str, list[str] | None]) -> None:
            summary, lost = outcome
            if lost is None:
                insist = Offer("Take it all the same", partial(self._update, document, path, force=True))
                bench.banner.say(summary, insist, failure=True)
            elif lost:
                show = Offer("Show that work", partial(show_text, bench, "Work that has no place", "\n".join(lost)))
                told = f"The work on {counted(len(lost), 'segment')} has no place in it, and Undo brings that back"
                bench.banner.say(f"{summary}. {told}", show)
            else:
                show = Offer("Show what is left to do", lambda: bench.filter_bar.kind.choose(UNCONFIRMED))
                bench.banner.say(summary, show)

        bench.rewrite("Updating", partial(tasks.update_document, self._session.project, document, path, force), tell)

    def _check_not_drafting(self) -> None:
        if self.is_pretranslating:
            raise DragomanError("A pre-translation is running already")

    def _end_drafting(self) -> None:
        self._session.catch_up()
        self._bench.drafts.offer()

    def _tell_of_checks(self, failures: dict[str, list[int]]) -> None:
        bench, counts = self._bench, {check: len(ids) for check, ids in failures.items()}
        bench.filter_bar.offer_checks(counts)
        if failures:
            bench.panels.show_findings(focus=False)
            segments = counted(len(set().union(*failures.values())), "segment")
            kinds = ", ".join(f"{check} {count:,}" for check, count in counts.items())
            bench.banner.say(f"Findings in {segments}: {kinds}", Offer("By kind…", bench.filter_bar.show_kinds))
        else:
            bench.banner.say("The checks found nothing to look at", brief=True)

    def _tell_of_drafts(self, counts: tuple[int, int, int]) -> None:
        drafted, flagged, empty = counts
        parts = [
            f"{counted(drafted, 'segment')} drafted",
            flagged and f"{flagged:,} risky",
            empty and f"{empty:,} left",
        ]
        offer = Offer("Show the risky ones", self._bench.editor.filter_risky) if flagged else None
        # The translator may have been away while a long job ran.
        self._bench.banner.say(", ".join(str(part) for part in parts if part), offer, brief=drafted < _LONG_JOB)
