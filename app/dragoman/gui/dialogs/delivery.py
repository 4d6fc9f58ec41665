"""Before export: what is still empty, unconfirmed or faulty. Then the files themselves."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from dragoman.gui.background import tasks
from dragoman.gui.dialogs import files
from dragoman.gui.dialogs.base import Dialog
from dragoman.gui.dialogs.tables import Cells, Table
from dragoman.gui.messages import Offer
from dragoman.gui.widgets import Choice, button, field, form, label, row, tick
from dragoman.gui.wording import counted, joined
from dragoman.projects.checks.failures import to_look_at
from dragoman.projects.documents import Document
from dragoman.projects.folders import folder_of, keep_folder
from dragoman.projects.segments import rows
from dragoman_messages.errors import DragomanError

if TYPE_CHECKING:
    from dragoman.gui.workbench import Workbench
    from dragoman.projects.delivery.problems import Problems


class Delivery(Dialog):
    def __init__(self, bench: "Workbench") -> None:
        super().__init__(bench, "Deliver", 900, 560)
        self._bench, documents = bench, bench.session.documents.values()
        self.summary = label("Checking every segment…", "strong", wrap=True)
        self.problems = Table("Segments to look at", {"No.": -64, "Problem": 280, "Source": 0, "Target": 0}, self._jump)
        everything: dict[Document | None, str] = {None: "All documents"}
        self.document = Choice("Documents", everything | {each: each.name for each in documents if len(documents) > 1})
        self.document.currentIndexChanged.connect(lambda: self._check())
        self.folder = field("Folder", str(folder_of(bench.session.project) or ""), "Choose a folder")
        self.with_tmx = tick("A TMX of this job's confirmed segments")
        self.unpacked = tick("The files alone, not as a return package")
        self.replace = tick("Replace files of the same name")
        self.unpacked.setVisible(False)
        options = row(self.with_tmx, self.replace, self.unpacked, None, spacing=20)
        fields = form(("Save in", row(self.folder, button("Browse…", self._browse))), ("", options))
        if len(documents) > 1:
            fields.insertRow(0, "Deliver", self.document)
        note = label(
            "Enter or a double click goes to a segment. Only comments for the client leave with the file.", "muted"
        )
        self.go = self.primary("Deliver", self._export)
        self.lay_out(self.summary, self.problems, note, fields, buttons=[self.go])
        self.unpacked.setVisible(any(each.package for each in documents))
        self._check()

    def _check(self) -> None:
        self.go.setEnabled(False)
        document = self.document.value
        task = tasks.Call(
            "dragoman.projects.delivery.problems:problems",
            project=self._bench.session.project,
            document_id=document and document.id,
        )
        self._bench.desk.jobs.ask(self, "Checking", task, self._show, always=lambda: self.go.setEnabled(True))

    def _show(self, found: "Problems") -> None:
        self._bench.session.catch_up()
        counts = joined(
            _unfit(found),
            found.warned and f"{len(found.warned):,} with warnings or misspellings",
            found.unconfirmed and f"{len(found.unconfirmed):,} unconfirmed",
        )
        lines = list(filter(None, [*found.unwritable, counts]))
        self.summary.setText("\n".join(lines) or "Every segment is confirmed, and no check objects.")
        self.problems.fill(found.ids, self._load, "No segment is at fault." if lines else "Nothing is left to do.")
        self.go.setText("Deliver anyway" if lines else "Deliver")
        self.go.setFocus()

    def _load(self, ids: Sequence[int]) -> dict[int, Cells]:
        loaded: dict[int, Cells] = {}
        for segment in rows(self._bench.session.library, ids):
            messages = "; ".join(finding.message for finding in to_look_at(segment))
            problem = "Empty" if segment.target.is_blank else messages or "Unconfirmed"
            loaded[segment.id] = (
                self._bench.grid.segments.number_of(segment.id),
                problem,
                segment.source,
                segment.target,
            )
        return loaded

    def _jump(self, segment_id: int) -> None:
        self.reject()
        self._bench.jump(segment_id)
        self._bench.panels.show_findings(focus=False)

    def _browse(self) -> None:
        if folder := files.choose_folder(self, "Save the translation in"):
            self.folder.setText(str(folder))

    def _export(self) -> None:
        if not self.folder.text().strip():
            self._browse()
        folder = Path(self.folder.text().strip()).expanduser()
        if not folder.is_absolute():
            raise DragomanError("Choose the folder to save in")
        kinds = ["documents" if self.unpacked.isChecked() else "delivery", *["tmx"] * self.with_tmx.isChecked()]
        documents = [self.document.value] if self.document.value else None
        export(self._bench, kinds, folder, documents, replace=self.replace.isChecked())
        keep_folder(self._bench.session.project, folder)


def export(
    bench: "Workbench",
    kinds: list[str],
    folder: Path,
    documents: list[Document] | None = None,
    *,
    replace: bool = False,
) -> None:
    # The outcome is told even if the project has been closed by then.
    window, options = bench.main, {"project": bench.session.project, "output": folder, "documents": documents}

    def start(replace: bool) -> None:
        if window.workbench and not window.workbench.session.save():
            raise DragomanError("Nothing was exported, as your latest typing is not saved")
        window.banner.clear()
        window.desk.jobs.start(window, "Exporting", partial(tasks.export, kinds, {**options, "replace": replace}), tell)

    def tell(outcome: "tuple[list[Path], list[str], Problems | None]") -> None:
        written, failures, found = outcome
        if written:
            names = ", ".join(path.name for path in written) if len(written) < 4 else counted(len(written), "file")
            show = Offer("Show the folder", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(folder)))
            unfit = f". Still to do: {_unfit(found)}" if found and _unfit(found) else ""
            window.banner.say(f"Saved {names} in {folder}{unfit}", show)
        for failure in failures:
            again = Offer("Replace it", partial(start, True)) if "exists already" in failure else None
            window.banner.say(failure, again, failure=True)

    folder.mkdir(parents=True, exist_ok=True)
    files.note_folder(folder)
    start(replace)


def _unfit(found: "Problems") -> str:
    return joined(
        found.faulty and f"{counted(len(found.faulty), 'segment')} with errors",
        found.pseudo and f"{len(found.pseudo):,} in pseudo-text",
        found.empty and f"{len(found.empty):,} empty, left in the source language",
    )
