"""The doctor's report, and the two remedies that the window can apply: a kit, and the GPU's libraries."""

from html import escape
from pathlib import Path

from PySide6.QtWidgets import QApplication, QTextBrowser, QWidget

from dragoman.gui.background.work import Background
from dragoman.gui.dialogs import files
from dragoman.gui.dialogs.base import Dialog, ask
from dragoman.gui.language import tr, worded
from dragoman.gui.messages import banner_of
from dragoman.gui.theme import ColourName, theme
from dragoman.gui.widgets import button, row
from dragoman.installation import kit
from dragoman.installation.diagnosis import Diagnosis, Health
from dragoman.operations.installation import examine_machine, install_gpu_libraries, install_kit

_MARKS: dict[Health, tuple[str, ColourName]] = {
    Health.OK: (tr("OK"), "good"),
    Health.NOTE: (tr("Note"), "caution"),
    Health.FAULT: (tr("Fault"), "bad"),
}


class DoctorDialog(Dialog):
    def __init__(self, parent: QWidget, background: Background) -> None:
        super().__init__(parent, tr("Check this machine"), 900, 620)
        self._background = background
        self.report: list[Diagnosis] = []
        self.shown = QTextBrowser()
        self.shown.setPlaceholderText(tr("Trying each runtime…"))
        self.shown.setAccessibleName(tr("Report"))
        self.gpu = button(tr("Turn on the GPU…"), self._offer_gpu)
        again, self.copy = button(tr("Check again"), self._examine), button(tr("Copy the report"), self._copy)
        self.lay_out(self.shown, row(self.gpu, None, again, self.copy), leave=tr("Close"))
        self._examine()

    def _examine(self) -> None:
        self._show([])
        self._background.job(self, tr("Checking"), examine_machine).then(self._show).tied_to(self)

    def _show(self, report: list[Diagnosis]) -> None:
        self.report = report
        lines = [_line(each) for state in reversed(Health) for each in report if each.state is state]
        self.shown.setHtml(f'<table cellpadding="4">{"".join(lines)}</table>' if report else "")
        self.copy.setEnabled(bool(report))
        self.gpu.setVisible(any(each.offers_gpu for each in report))

    def _copy(self) -> None:
        QApplication.clipboard().setText("\n".join(each.line(worded) for each in self.report))
        self.banner.say(tr("Copied. It holds none of your documents' text."), brief=True)

    def _offer_gpu(self) -> None:
        def install() -> None:
            self._background.job(self, tr("Downloading"), install_gpu_libraries).then(lambda _: self._examine())

        question = tr("They let all three runtimes use an NVIDIA card, and are 1.7 GB, under NVIDIA's own licence.")
        ask(self, tr("Download the GPU's libraries?"), question, tr("Download"), install)


def offer_kit(parent: QWidget, background: Background, path: Path | None = None) -> None:
    """List what a kit holds, and install it if the user agrees."""
    kit_path = path or files.choose_file(parent, tr("Install a kit"), tr("Kits ({pattern})", pattern=f"*{kit.SUFFIX}"))
    if not kit_path:
        return
    parts = kit.contents_of(kit_path)

    def tell(installed: list[kit.KitPart]) -> None:
        counts = {"installed": len(installed), "total": len(parts)}
        banner_of(parent).say(tr("The kit is sound, and {installed} of its {total} parts are installed", **counts))

    def install() -> None:
        background.job(parent, tr("Installing the kit"), install_kit, kit_path).then(tell)

    warning = tr("Its models will write your drafts, so install only a kit that you or someone you trust has built.")
    question = "\n".join([*(f"• {worded(part.description)}" for part in parts), "", warning])
    ask(parent, tr("Install {name}?", name=kit_path.name), question, tr("Install"), install)


def _line(diagnosis: Diagnosis) -> str:
    """Return a diagnosis as a row of an HTML table."""
    mark, colour = _MARKS[diagnosis.state]
    subject, text = escape(worded(diagnosis.subject)), escape(worded(diagnosis.summary))
    if diagnosis.remedy:
        text += f'<br><span style="color: {theme.colours.muted}">{escape(worded(diagnosis.remedy))}</span>'
    return (
        f'<tr><td style="color: {theme.colour(colour).name()}"><b>{escape(mark)}</b></td>'
        f"<td nowrap><b>{subject}</b></td><td>{text}</td></tr>"
    )
