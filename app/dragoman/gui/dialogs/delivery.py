"""Before export: what is still empty, unconfirmed or faulty. Then the files themselves."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from dragoman.gui.background.work import Background
from dragoman.gui.dialogs import files
from dragoman.gui.dialogs.base import Dialog, InputError
from dragoman.gui.dialogs.delivery_fields import browse_for_folder, chosen_folder, offer_tracking
from dragoman.gui.dialogs.tables import Cells, ReadOnlyTable
from dragoman.gui.editor.model import SegmentsModel
from dragoman.gui.editor.session import Session
from dragoman.gui.language import joined, tr, tr_name, worded
from dragoman.gui.messages import Offer, banner_of
from dragoman.gui.widgets import ValueBox, button, check_box, field, form, label, row
from dragoman.operations import delivery
from dragoman.projects.checks.checking import to_look_at
from dragoman.projects.delivery.exporting import Exported
from dragoman.projects.delivery.problems import Problems
from dragoman.projects.documents import ProjectDocument
from dragoman.projects.files import ExportKind
from dragoman.projects.project import folder_of, keep_folder
from dragoman.projects.segments import rows
from dragoman.quality.profiles import CheckLevel, profile_of
from dragoman_messages.errors import DragomanError


class DeliveryDialog(Dialog):
    segment_chosen = Signal(int)

    def __init__(self, parent: QWidget, background: Background, session: Session, segments: SegmentsModel) -> None:
        super().__init__(parent, tr("Deliver"), 900, 560)
        self._background, self._session, self._segments = background, session, segments
        documents = session.documents.values()
        self.summary = label(tr("Checking every segment…"), "strong", wrap=True)
        widths = {tr("No."): -64, tr("Problem"): 280, tr("Source"): 0, tr("Target"): 0}
        self.problems = ReadOnlyTable(tr("Segments to look at"), widths, self._jump)
        names: dict[ProjectDocument | None, str] = {each: each.name for each in documents if len(documents) > 1}
        self.document = ValueBox(tr("Documents"), {None: tr("All documents"), **names})
        self.document.currentIndexChanged.connect(lambda: self._check())
        self.folder = field(tr("Folder"), str(folder_of(session.project) or ""), tr("Choose a folder"))
        self.with_tmx = check_box(tr("A TMX of this job's confirmed segments"))
        self.unpacked = check_box(tr("The files alone, not as a return package"))
        self.replace = check_box(tr("Replace files of the same name"))
        self.tracked = check_box(tr("Track my changes"))
        options = row(self.tracked, self.with_tmx, self.replace, self.unpacked, None, spacing=20)
        fields = form(
            (tr("Save in"), row(self.folder, button(tr("Browse…"), lambda: browse_for_folder(self, self.folder)))),
            ("", options),
        )
        if len(documents) > 1:
            fields.insertRow(0, tr("Deliver"), self.document)
        note = tr("Enter or a double click goes to a segment. Only comments for the client leave with the file.")
        self.go = self.primary(tr("Deliver"), self._export)
        self.lay_out(self.summary, self.problems, label(note, "muted"), fields, buttons=[self.go])
        self.unpacked.setVisible(any(each.package for each in documents))
        offer_tracking(self.tracked, session.library, [session.project])
        self._check()

    def _check(self) -> None:
        self.go.setEnabled(False)
        document_id = self.document.value.id if self.document.value else None
        job = self._background.job(self, tr("Checking"), delivery.check_project, self._session.project, document_id)
        job.then(self._show).always(lambda: self.go.setEnabled(True)).tied_to(self)

    def _show(self, found: Problems) -> None:
        self._session.catch_up()
        counts = joined(
            _unfit(found),
            found.warned and tr("{count:,} with warnings or misspellings", count=len(found.warned)),
            found.unconfirmed and tr("{count:,} unconfirmed", count=len(found.unconfirmed)),
        )
        lines = [worded(line) for line in (*found.unwritable, counts) if line]
        levels = profile_of(self._session.library, self._session.project.id).levels
        unused = [tr_name(check) for check, level in levels.items() if level is CheckLevel.OFF]
        told = lines or [tr("Every segment is confirmed, and no check objects.")]
        profile = [tr("Checks that are off for this client: {checks}", checks=unused)] if unused else []
        self.summary.setText("\n".join([*told, *profile]))
        when_empty = tr("No segment is at fault.") if lines else tr("Nothing is left to do.")
        self.problems.fill(found.ids, self._load, when_empty)
        self.go.setText(tr("Deliver anyway") if lines else tr("Deliver"))
        self.go.setFocus()

    def _load(self, ids: Sequence[int]) -> dict[int, Cells]:
        loaded: dict[int, Cells] = {}
        for segment in rows(self._session.library, ids):
            messages = "; ".join(worded(finding.message) for finding in to_look_at(segment))
            problem = tr("Empty") if segment.target.is_blank else messages or tr("Unconfirmed")
            loaded[segment.id] = self._segments.number_of(segment.id), problem, segment.source, segment.target
        return loaded

    def _jump(self, segment_id: int) -> None:
        self.reject()
        self.segment_chosen.emit(segment_id)

    def _export(self) -> None:
        folder = chosen_folder(self, self.folder)
        kinds = [ExportKind.DOCUMENTS if self.unpacked.isChecked() else ExportKind.DELIVERY]
        if self.with_tmx.isChecked():
            kinds.append(ExportKind.TMX)
        documents = [self.document.value] if self.document.value else None
        window, replace = self.parentWidget() or self, self.replace.isChecked()
        export(
            window, self._background, self._session, kinds, folder, documents, replace, tracked=self.tracked.isChecked()
        )
        keep_folder(self._session.project, folder)


def export(
    window: QWidget,
    background: Background,
    session: Session,
    kinds: Sequence[ExportKind],
    folder: Path,
    documents: Sequence[ProjectDocument] | None = None,
    replace: bool = False,
    *,
    tracked: bool = False,
) -> None:
    """Export into a folder. The window tells the outcome, even if the project has been closed by then."""
    banner, project = banner_of(window), session.project

    def start(replace: bool) -> None:
        if isValid(session) and not session.save():
            raise InputError(tr("Nothing was exported, as your latest typing is not saved"))
        banner.clear()
        write = partial(delivery.export, replace=replace, tracked=tracked)
        background.job(window, tr("Exporting"), write, project, folder, kinds, documents).then(tell)

    def tell(exported: Exported) -> None:
        if written := [outcome.name for outcome in exported.outcomes if isinstance(outcome, Path)]:
            names = written if len(written) < 4 else tr("{count:# file|# files}", count=len(written))
            if exported.problems and (unfit := _unfit(exported.problems)):
                saved = tr("Saved {names} in {folder}. Still to do: {rest}", names=names, folder=folder, rest=unfit)
            else:
                saved = tr("Saved {names} in {folder}", names=names, folder=folder)
            show_folder = partial(QDesktopServices.openUrl, QUrl.fromLocalFile(folder))
            banner.say(saved, Offer(tr("Show the folder"), show_folder))
        again = Offer(tr("Replace it"), partial(start, True))
        for outcome in exported.outcomes:
            if isinstance(outcome, DragomanError):
                banner.say(outcome.message, again if outcome.code == "formats.output-exists" else None, failure=True)

    folder.mkdir(parents=True, exist_ok=True)
    files.note_folder(folder)
    start(replace)


def _unfit(found: Problems) -> str:
    """Count the segments that should not reach the client as they are."""
    untranslated = len(found.empty) - len(found.cleared)
    return joined(
        found.faulty and tr("{count:# segment|# segments} with errors", count=len(found.faulty)),
        found.pseudo and tr("{count:,} in pseudo-text", count=len(found.pseudo)),
        untranslated and tr("{count:,} empty, left in the source language", count=untranslated),
        found.cleared and tr("{count:,} cleared, which deletes the file's translation", count=len(found.cleared)),
    )
