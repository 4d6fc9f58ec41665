"""What the File, Translate and Project menus do to the open project. A command loads its dialog when it first runs."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from dragoman.gui.background.work import Background
from dragoman.gui.dialogs import files
from dragoman.gui.dialogs.base import ask, show_text
from dragoman.gui.dialogs.delivery import DeliveryDialog, export
from dragoman.gui.dialogs.new_project import StartedProject
from dragoman.gui.dialogs.review import ReviewDialog, send_for_review, some_of
from dragoman.gui.drafting_commands import DraftingCommands
from dragoman.gui.editor.filter_bar import COMMENTED, UNCONFIRMED, FilterBar
from dragoman.gui.editor.grid import Grid
from dragoman.gui.editor.model import SampleFilter
from dragoman.gui.editor.session import Session
from dragoman.gui.keymap import ActionScope, Keymap
from dragoman.gui.language import language_name, sentence, tr, tr_name, worded
from dragoman.gui.messages import Offer, banner_of
from dragoman.gui.panels.docks import raise_panel
from dragoman.gui.panels.table import Panels
from dragoman.memory.store import get_memory
from dragoman.operations import delivery, languages, projects
from dragoman.operations.each_language import ByLanguage
from dragoman.projects.checks.checking import failures_by_check
from dragoman.projects.delivery.problems import Problems
from dragoman.projects.documents import ProjectDocument
from dragoman.projects.files import ExportKind
from dragoman.projects.intake.file_kinds import FileUse, is_workbook, use_of
from dragoman.projects.intake.outcome import NotAVersionError, Updated
from dragoman.projects.project import Project, all_languages
from dragoman.projects.resources import attach_memory, attached_memories
from dragoman.projects.review.accepting import Accepted
from dragoman.projects.review.changes import Change
from dragoman.projects.review.reviewing import Returned
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import verbatim

_SHOWN_AS_INSTRUCTIONS = ("projects.instruction", "projects.not-used")  # notices that have a panel of their own


class ProjectCommands:
    def __init__(
        self,
        parent: QWidget,
        background: Background,
        session: Session,
        grid: Grid,
        filter_bar: FilterBar,
        panels: Panels,
        keymap: Keymap,
        new_project: Callable[[Sequence[Path]], object],
    ) -> None:
        self._parent, self._background, self._session, self._new_project = parent, background, session, new_project
        self._grid, self._filter_bar, self._panels = grid, filter_bar, panels
        self._banner = banner_of(parent)
        self._undo = Offer(tr("Undo"), keymap.actions["undo"].trigger)
        self.start_drafting = DraftingCommands(parent, grid, keymap, self._tell_failures).start_drafting
        keymap.handle(
            ActionScope.PROJECT,
            add_files=lambda: self.add(files.choose_documents(parent)),
            update_document=self.update_document,
            remove_document=self.remove_document,
            add_reference=self.add_reference,
            save_references=self.save_references,
            deliver=self.deliver,
            send_for_review=self.send_for_review,
            take_review=self.take_review,
            project_settings=self.project_settings,
            project_resources=partial(self.project_settings, at_resources=True),
            analyse=self.analyse,
            check_all=self.check_all,
            show_inconsistent_terms=self.show_inconsistent_terms,
            choose_checks=self.choose_checks,
            choose_flags=self.choose_flags,
            show_scorecard=self.show_scorecard,
            show_effort=self.show_effort,
        )

    def begin(self, started: StartedProject) -> None:
        """Say what came of making the project, and pre-translate it if that was asked for."""
        for notice in started.notices:
            if notice.code not in _SHOWN_AS_INSTRUCTIONS:
                self._banner.say(notice)
        self._tell_failures(started.failures)
        if started.allowed_models is not None:
            self.start_drafting(started.allowed_models)

    def take_files(self, paths: Sequence[Path]) -> None:
        """Ask what to do with dropped files. A document may be another client's, so it never joins unasked."""
        documents = [path for path in paths if use_of(path) is FileUse.DOCUMENT]
        if not documents:
            self.add(paths)
            return
        title = tr("{count:# file|# files}", count=len(paths))
        verb, act = tr("Add to this project"), partial(self.add, paths)
        others = [Offer(tr("Start a new project"), partial(self._new_project, paths))]
        if all(map(is_workbook, documents)):
            others.append(Offer(tr("Attach as a glossary"), partial(self.add, paths, documents)))
        if len(paths) == 1:
            title = paths[0].name
            others.append(Offer(tr("Keep as a reference"), partial(self._attach_reference, paths[0])))
            for document in self._session.documents.values():
                if document.name == title:
                    verb, act = tr("Take as its new version"), partial(self._update, document, paths[0])
        question = tr("The open project is {name}.", name=self._session.project.name)
        ask(self._parent, title, question, verb, act, others)

    def add(self, paths: Sequence[Path], term_workbooks: Sequence[Path] = (), *, for_all: bool = True) -> None:
        def tell(added: projects.Added) -> None:
            if not added.failures:
                self._banner.say(tr("Added {count:# file|# files}", count=len(paths)), brief=True)
            self._tell_failures(added.failures)

        if paths:
            window, project = self._parent.window(), self._session.project
            add = partial(projects.add_files, for_all=for_all)
            self._background.job(window, tr("Importing"), add, project, paths, term_workbooks).then(tell)

    def update_document(self) -> None:
        document = self._document()
        if path := files.choose_file(self._parent, tr("The new version of {name}", name=document.name)):
            self._update(document, path)

    def remove_document(self) -> None:
        document, every = self._document(), self._languages()
        self._session.do(languages.remove_documents, every, document.name)
        undo = Offer(tr("Undo"), partial(self._session.do, languages.bring_documents_back, self._session.project))
        self._banner.say(tr("{name} is removed", name=document.name), undo if every[1:] else self._undo, brief=True)

    def add_reference(self) -> None:
        if path := files.choose_file(self._parent, tr("Add a reference file")):
            self._attach_reference(path)

    def save_references(self) -> None:
        if folder := files.choose_folder(self._parent, tr("Save the reference files in")):
            export(self._parent.window(), self._background, self._session, [ExportKind.REFERENCES], folder)

    def deliver(self) -> None:
        self.save_typing()
        dialog = DeliveryDialog(self._parent, self._background, self._session, self._grid.segments)
        dialog.segment_chosen.connect(self._grid.jump)
        dialog.segment_chosen.connect(lambda: raise_panel(self._panels.findings, focus=False))
        dialog.open()

    def send_for_review(self) -> None:
        self.save_typing()
        send_for_review(self._parent, self._background, self._session)

    def take_review(self) -> None:
        def show(returned: Returned) -> None:
            ReviewDialog(self._parent, self._background, self._session.project.job, returned, self._accept).open()

        kinds = tr("Review tables and XLIFF (*.docx *.xlf *.xliff)")
        if path := files.choose_file(self._parent, tr("The reviewed file"), kinds):
            # The grid is held, or keys that were meant for it would choose among the changes as they appear.
            job = self._session.bulk_job(tr("Reading the review"), delivery.read_review, self._session.project, path)
            job.then(show)

    def analyse(self) -> None:
        from dragoman.gui.dialogs.analysis import AnalysisDialog

        AnalysisDialog(self._parent, self._background, self._session.project).open()

    def show_scorecard(self) -> None:
        from dragoman.gui.dialogs.reports import ScorecardDialog

        dialog = ScorecardDialog(self._parent, self._background, self._session)
        dialog.segment_chosen.connect(self._grid.jump)
        dialog.segment_chosen.connect(lambda: raise_panel(self._panels.marks, focus=False))
        dialog.open()

    def show_effort(self) -> None:
        from dragoman.gui.dialogs.reports import EffortDialog

        EffortDialog(self._parent, self._background, self._session).open()

    def check_all(self) -> None:
        def show(found: Problems) -> None:
            self._tell_failures(found.unwritable)
            self._session.catch_up()
            self._background.query(self._parent, failures_by_check, self._session.project.id).then(self._tell_of_checks)

        self._session.save()
        self._background.job(self._parent, tr("Checking"), delivery.check_project, self._session.project).then(show)

    def show_inconsistent_terms(self) -> None:
        from dragoman.gui.dialogs.inconsistencies import InconsistenciesDialog

        InconsistenciesDialog(self._parent, self._background, self._session, self._grid).open()

    def choose_checks(self) -> None:
        from dragoman.gui.dialogs.check_profile import CheckProfileDialog

        CheckProfileDialog(self._parent, self._session).open()

    def choose_flags(self) -> None:
        from dragoman.gui.dialogs.flags import FlagsDialog

        dialog = FlagsDialog(self._parent, self._background, self._session)
        dialog.sample_drawn.connect(self._show_sample)
        dialog.open()

    def project_settings(self, *, at_resources: bool = False) -> None:
        from dragoman.gui.dialogs.project import ProjectSettingsDialog

        ProjectSettingsDialog(self._parent, self._background, self._session, at_resources=at_resources).open()

    def offer_memory(self, name: str) -> None:
        """Offer to attach a memory of aligned pairs. They may be another client's, so they never join unasked."""
        session = self._session
        memory = get_memory(session.library, name)
        if all(each.id != memory.id for each in attached_memories(session.library, session.project.id)):
            attach = Offer(tr("Attach it"), partial(session.do, attach_memory, session.project, memory.id))
            self._banner.say(tr("This project does not read the memory {name} yet", name=name), attach)

    def save_typing(self) -> None:
        self._session.end_typing()
        self._panels.comments.keep()

    def _document(self) -> ProjectDocument:
        return self._session.documents[self._grid.require_current().document_id]

    def _languages(self) -> list[Project]:
        return all_languages(self._session.library, self._session.project.id)

    def _attach_reference(self, path: Path) -> None:
        project = self._session.project
        attach = partial(projects.attach_reference, for_all=True)
        self._background.job(self._parent, tr("Adding the reference"), attach, project, path)

    def _update(self, document: ProjectDocument, path: Path, *, force: bool = False) -> None:
        def offer_to_insist(error: DragomanError) -> None:
            insist = Offer(tr("Take it all the same"), partial(self._update, document, path, force=True))
            self._banner.say(error.message, insist, failure=True)

        def tell(updated: ByLanguage[Updated | projects.Added]) -> None:
            show_rest = Offer(tr("Show what is left to do"), lambda: self._filter_bar.kind.choose(UNCONFIRMED))
            lines, lost = [], []
            for tag, outcome in updated.done.items():
                heading = [language_name(tag)] if len(every) > 1 else []
                lines.append(": ".join([*heading, _update_summary(outcome)]))
                if isinstance(outcome, Updated):
                    lost += [": ".join([*heading, worded(work.message)]) for work in outcome.lost]
            show_lost = partial(show_text, self._parent, tr("Work that has no place"), "\n".join(lost))
            for line in lines[:-1]:
                self._banner.say(line)
            for line in lines[-1:]:
                self._banner.say(line, Offer(tr("Show that work"), show_lost) if lost else show_rest)
            self._tell_failures(updated.failures)

        every = self._languages()
        job = self._session.bulk_job(tr("Updating"), languages.update_document, every, path, document.name, force=force)
        job.then(tell).catching(NotAVersionError, offer_to_insist)

    def _accept(self, changes: list[Change]) -> None:
        def tell(done: Accepted) -> None:
            told = tr("Accepted {count:# change|# changes}", count=done.changes)
            if commented := sum(1 for change in changes if change.comments):
                counts = {"count": done.changes, "commented": commented}
                told = tr("Accepted {count:# change|# changes}, {commented:,} of them with a comment", **counts)
            if done.differing:
                offer = Offer(tr("Change them too"), partial(self._change_repeats, done.leaders))
                differing = tr("Repeats that now differ: segment {numbers}", numbers=some_of(done.differing))
                self._banner.say(f"{sentence(told)} {differing}", offer if done.leaders else None)
            elif commented:
                self._banner.say(told, Offer(tr("Show the comments"), self._show_comments))
            else:
                self._banner.say(told, self._undo, brief=True)

        self._session.bulk_job(tr("Accepting"), delivery.accept_changes, self._session.project, changes).then(tell)

    def _change_repeats(self, leaders: Sequence[int]) -> None:
        def tell(done: Accepted) -> None:
            told = tr("Changed {count:# repeat|# repeats}", count=done.repeats_changed)
            if done.differing:
                kept = tr("Locked, reviewed or exceptions: segment {numbers}", numbers=some_of(done.differing))
                told = f"{sentence(told)} {kept}"
            self._banner.say(told, self._undo, brief=not done.differing)

        project = self._session.project
        self._session.bulk_job(tr("Changing the repeats"), delivery.change_repeats, project, leaders).then(tell)

    def _show_comments(self) -> None:
        self._filter_bar.kind.choose(COMMENTED)
        raise_panel(self._panels.comments, focus=False)

    def _show_sample(self, count: int) -> None:
        self._filter_bar.clear()
        self._filter_bar.kind.choose(SampleFilter())
        self._banner.say(tr("Read these {count:# draft|# drafts} closely, correct them, and confirm them", count=count))

    def _tell_failures(self, failures: Sequence[str]) -> None:
        unnamed = [each for each in map(verbatim, failures) if each.code == "languages.unnamed"]
        for failure in failures:
            offer = None
            if unnamed == [failure] and isValid(self._session):
                paths, language = [Path(unnamed[0].subjects[0])], self._session.project.job.target_language
                add = partial(self.add, paths, list(filter(is_workbook, paths)), for_all=False)
                offer = Offer(tr("It is {language}", language=language_name(language)), add)
            self._banner.say(failure, offer, failure=True)

    def _tell_of_checks(self, failures: dict[str, list[int]]) -> None:
        counts = {check: len(ids) for check, ids in failures.items()}
        self._filter_bar.offer_checks(counts)
        if failures:
            raise_panel(self._panels.findings, focus=False)
            segments = len(set().union(*failures.values()))
            kinds = [f"{tr_name(check)} {count:,}" for check, count in counts.items()]
            told = tr("Findings in {count:# segment|# segments}: {kinds}", count=segments, kinds=kinds)
            self._banner.say(told, Offer(tr("By kind…"), self._filter_bar.kind.showPopup))
        else:
            self._banner.say(tr("The checks found nothing to look at"), brief=True)


def _update_summary(outcome: Updated | projects.Added) -> str:
    if isinstance(outcome, projects.Added):
        return " ".join(map(sentence, outcome.failures)) or tr("The package is updated")
    if not outcome.lost:
        return worded(outcome.counts.about(outcome.document.name))
    return tr(
        "{name}: {counts}. The work on {lost:# segment|# segments} has no place in it, and Undo brings that back",
        name=outcome.document.name,
        counts=outcome.counts,
        lost=len(outcome.lost),
    )
