"""The version, and the steps of a job with their commands."""

from importlib.metadata import version

from PySide6.QtWidgets import QWidget

from dragoman.gui.actions import ACTIONS, MENUS
from dragoman.gui.dialogs.base import Dialog
from dragoman.gui.keymap import Keymap
from dragoman.gui.language import joined, tr
from dragoman.gui.widgets import form, label

_STEPS = {
    tr("Open the client's files"): "open_files",
    tr("Quote"): "analyse",
    tr("Draft"): "pretranslate",
    tr("Edit, and confirm"): "confirm",
    tr("Read the risky ones"): "next_risky",
    tr("Check"): "check_all",
    tr("Have it reviewed"): "send_for_review",
    tr("Take the changes in"): "take_review",
    tr("Deliver"): "deliver",
}


def show_about(parent: QWidget, keymap: Keymap) -> None:
    def command(name: str) -> str:
        menu = next(title for title, groups in MENUS.items() if any(ACTIONS[name] in group for group in groups))
        return joined(f"{menu.replace('&', '')} > {ACTIONS[name].title.rstrip('…')}", keymap.key(name))

    dialog = Dialog(parent, f"Dragoman {version('dragoman')}", 520)
    steps = form(*((step, label(command(name), "muted")) for step, name in _STEPS.items()))
    note = tr("Open a document together with its memory and glossary. There is no Save: what you type is kept at once.")
    dialog.lay_out(steps, label(note, wrap=True), leave=tr("Close"))
    dialog.open()
