"""What the dialogs of extracted and of inconsistent terms share."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from dragoman.gui.background.jobs import Job, Jobs
from dragoman.gui.cards import Card
from dragoman.gui.dialogs.base import Dialog
from dragoman.gui.marks import Line, Look, Mark
from dragoman.gui.messages import Offer
from dragoman.text.spans import Span
from dragoman.text.tagged import Text
from dragoman_models.catalogue import Entry, readable_size

if TYPE_CHECKING:
    from dragoman.glossary.extraction.translations import Example


class TermSearch:
    """One job at a time, which ends with its dialog and downloads nothing unasked."""

    def __init__(self, dialog: Dialog, jobs: Jobs, ended: Callable[[], object]) -> None:
        self._dialog, self._jobs, self._ended = dialog, jobs, ended
        self._job: Job | None = None
        dialog.finished.connect(lambda: self.stop())

    def start(self, task: Callable[..., Any], then: Callable[[Any], object], *, offered: bool = False) -> None:
        def take(found: object) -> None:
            if job is not self._job:
                return
            if isinstance(found, Entry):
                needs = f"Translations are found by a model of {readable_size(found.size)}, licence {found.licence}"
                download = Offer("Download", partial(self.start, task, then, offered=True))
                self._dialog.banner.say(f"{needs}. It is downloaded once, and no text of yours is sent", download)
            else:
                then(found)

        def end() -> None:
            if job is self._job:
                self._ended()

        self.stop()
        self._dialog.banner.clear()
        job = self._job = self._jobs.start(
            self._dialog, "Looking for terms", partial(task, offered=offered), take, always=end
        )

    def stop(self) -> None:
        if self._job:
            self._job.stop()
        self._job = None


def example_card(example: "Example", source_language: str, target_language: str | None, caption: str = "") -> Card:
    lines = [_line(example.segment.source, source_language, example.source_span)]
    if target_language and example.segment.target:
        lines.append(_line(example.segment.target, target_language, example.target_span))
    return Card(lines, caption)


def _line(text: str, language: str, span: Span | None) -> Line:
    return Line(Text(text), language, (Mark(*span, Look.FOUND),) if span else ())
