"""What every screen of one window shares."""

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from dragoman.gui.background.jobs import Jobs
from dragoman.gui.background.lanes import Reader
from dragoman.gui.keymap import Keymap

if TYPE_CHECKING:
    from dragoman.library.database import Library


class Desk:
    def __init__(self, window: QWidget, keymap: Keymap) -> None:
        self.keymap = keymap
        self.jobs = Jobs(window)

    @cached_property
    def library(self) -> "Library":
        """For edits and short reads, on the window's own thread."""
        from dragoman.library.database import Library

        library = Library()
        # The window must not freeze behind a long writer, such as a purge. Typing is kept, and saved again later.
        library.patience = 2
        return library

    @cached_property
    def reader(self) -> Reader:
        return Reader()

    def clear(self) -> None:
        """Stop all work and let go of the library. It opens again when it is next needed."""
        self.jobs.close()
        for name in ("reader", "library"):
            if opened := vars(self).pop(name, None):
                opened.close()
