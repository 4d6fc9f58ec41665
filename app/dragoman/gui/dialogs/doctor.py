"""The doctor's report, and the two remedies that the window can apply: a kit, and the GPU's libraries."""

from functools import partial
from html import escape
from pathlib import Path

from PySide6.QtWidgets import QApplication, QTextBrowser, QWidget

from dragoman.gui.background import tasks
from dragoman.gui.desk import Desk
from dragoman.gui.dialogs import files
from dragoman.gui.dialogs.base import Dialog, ask
from dragoman.gui.messages import banner_of
from dragoman.gui.theme import Ink, theme
from dragoman.gui.widgets import button, row
from dragoman.installation import kit
from dragoman.installation.diagnosis import TURN_ON_GPU, Diagnosis, State
from dragoman_models.gpu_libraries import TERMS

_MARKS: dict[State, tuple[str, Ink]] = {
    State.OK: ("OK", "good"),
    State.NOTE: ("Note", "caution"),
    State.FAULT: ("Fault", "bad"),
}


class Doctor(Dialog):
    def __init__(self, parent: QWidget, desk: Desk) -> None:
        super().__init__(parent, "Check this machine", 900, 620)
        self._desk = desk
        self.report: list[Diagnosis] = []
        self.shown = QTextBrowser()
        self.shown.setPlaceholderText("Trying each runtime…")
        self.shown.setAccessibleName("Report")
        self.gpu = button("Turn on the GPU…", self._offer_gpu)
        again, copy = button("Check again", self._examine), button("Copy the report", self._copy)
        self.lay_out(self.shown, row(self.gpu, None, again, copy), leave="Close")
        self._examine()

    def _examine(self) -> None:
        self._show([])
        self._desk.jobs.ask(self, "Checking", tasks.Call("dragoman.installation.doctor:examine"), self._show)

    def _show(self, report: list[Diagnosis]) -> None:
        self.report = report
        lines = [_line(each) for state in reversed(State) for each in report if each.state is state]
        self.shown.setHtml(f'<table cellpadding="4">{"".join(lines)}</table>' if report else "")
        self.gpu.setVisible(any(TURN_ON_GPU in each.remedy for each in report))

    def _copy(self) -> None:
        QApplication.clipboard().setText("\n".join(map(str, self.report)))
        self.banner.say("Copied. It holds none of your documents' text.", brief=True)

    def _offer_gpu(self) -> None:
        task = tasks.Call("dragoman_models.gpu_libraries:install")
        install = partial(self._desk.jobs.start, self, "Downloading", task, lambda _: self._examine())
        question = f"They let all three runtimes use an NVIDIA card, and are {TERMS}."
        ask(self, "Download the GPU's libraries?", question, "Download", install)


def offer_kit(parent: QWidget, desk: Desk, path: Path | None = None) -> None:
    if path := path or files.choose_file(parent, "Install a kit", f"Kits (*{kit.SUFFIX})"):
        parts = kit.contents_of(path)

        def tell(installed: list[kit.Part]) -> None:
            banner_of(parent).say(f"The kit is sound, and {len(installed)} of its {len(parts)} parts are installed")

        task = tasks.Call("dragoman.installation.unpacking:install_kit", path=path)
        install = partial(desk.jobs.start, parent, "Installing the kit", task, tell)
        warning = "Its models will write your drafts, so install only a kit that you or someone you trust has built."
        ask(
            parent,
            f"Install {path.name}?",
            "\n".join([*(f"• {part}" for part in parts), "", warning]),
            "Install",
            install,
        )


def _line(diagnosis: Diagnosis) -> str:
    mark, ink = _MARKS[diagnosis.state]
    remedy = f'<br><span style="color: {theme.colours.muted}">{escape(diagnosis.remedy)}</span>' * bool(
        diagnosis.remedy
    )
    return (
        f'<tr><td style="color: {theme.colour(ink).name()}"><b>{mark}</b></td>'
        f"<td nowrap><b>{escape(diagnosis.subject)}</b></td><td>{escape(diagnosis.summary)}{remedy}</td></tr>"
    )
