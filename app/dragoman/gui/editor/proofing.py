"""Checks and spelling as the translator types."""

from typing import TYPE_CHECKING

from dragoman.gui.background.lanes import Helper
from dragoman.gui.widgets import timer

if TYPE_CHECKING:
    from dragoman.gui.workbench import Workbench


class Proofing:
    def __init__(self, bench: "Workbench") -> None:
        self._bench = bench
        self.helper = self._start()
        self._pause = timer(bench, 500, self.check)
        for signal in (bench.grid.typed, bench.session.relaid):
            signal.connect(lambda: self._pause.start())
        bench.session.changed.connect(lambda _: self._pause.isActive() or self._pause.start())
        self._pause.start()

    def restart(self) -> None:
        self.helper.close()
        self.helper = self._start()
        self._pause.start()

    def close(self) -> None:
        self._pause.stop()
        self.helper.close()

    def check(self, afresh: bool = True) -> None:
        row = self._bench.grid.current
        self.helper.ask(self._bench, "check", [row.id] if row else [], afresh, then=self._go_on)

    def _go_on(self, are_left: bool) -> None:
        self._bench.session.catch_up()
        if are_left:
            self.check(afresh=False)

    def _start(self) -> Helper:
        return Helper("dragoman.gui.background.proofreader:Proofreader", self._bench.session.project.id)
