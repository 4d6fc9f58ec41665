"""The version, and the steps of a job with their commands."""

from importlib.metadata import version
from typing import TYPE_CHECKING

from dragoman.gui.actions import ACTIONS, MENUS
from dragoman.gui.dialogs.base import Dialog
from dragoman.gui.widgets import form, label
from dragoman.gui.wording import joined

if TYPE_CHECKING:
    from dragoman.gui.window import Window

_STEPS = {
    "Open the client's files": "open_files",
    "Quote": "analyse",
    "Draft": "pretranslate",
    "Edit, and confirm": "confirm",
    "Read the risky ones": "next_risky",
    "Check": "check_all",
    "Have it reviewed": "send_for_review",
    "Take the changes in": "take_review",
    "Deliver": "deliver",
}


def show_about(window: "Window") -> None:
    def command(name: str) -> str:
        menu = next(title for title, groups in MENUS.items() if any(ACTIONS[name] in group for group in groups))
        return joined(f"{menu.lstrip('&')} > {ACTIONS[name].title.rstrip('…')}", window.desk.keymap.key(name))

    dialog = Dialog(window, f"Dragoman {version('dragoman')}", 520)
    steps = form(*((step, label(command(name), "muted")) for step, name in _STEPS.items()))
    note = "Open a document together with its memory and glossary. There is no Save: what you type is kept at once."
    dialog.lay_out(steps, label(note, wrap=True), leave="Close")
    dialog.open()
