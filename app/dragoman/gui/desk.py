"""TRANSITION: the old calls."""

from dragoman.gui.background.jobs import Jobs
from dragoman.gui.background.lanes import Reader


class Desk:
    def __init__(self, background, keymap):
        self.background, self.keymap, self.clear = background, keymap, background.close
        self.jobs, self.reader = Jobs(background), Reader(background)

    @property
    def library(self):
        return self.background.library
