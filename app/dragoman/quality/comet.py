"""An imported COMET model as the scorer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from dragoman.quality.comparison import Side
from dragoman.quality.findings import Finding, Severity
from dragoman.text.tagged import Text
from dragoman.text.words import has_letters
from dragoman_engines.contract import Priority
from dragoman_engines.worker import LazyWorker, Worker
from dragoman_messages.progress import Notify, no_notice
from dragoman_models.installed import InstalledModel


@dataclass(frozen=True, slots=True)
class CometRisk:
    value: float  # from 0 to 1
    errors: tuple[tuple[tuple[int, int], str], ...] = ()  # a span of the target, and minor, major or critical

    def findings(self, source: Text, target: Text) -> list[Finding]:
        """Why a flagged segment is flagged, and where to look."""
        found = [Finding("risk.high", Severity.WARNING, "COMET rates the translation low.")]
        for span, gravity in self.errors:
            words = target.plain[slice(*span)]
            message = f"“{words}” may be a {gravity} error."
            found.append(Finding("risk.doubtful", Severity.NOTE, message, span, about=words))
        return found


class Comet:
    """Its process starts when it is first needed. Any thread may call it."""

    def __init__(self, model: InstalledModel, notify: Notify = no_notice) -> None:
        self.model = model
        self._worker = LazyWorker(lambda: Worker("dragoman_engines.comet:CometRunner", model.folder, notify=notify))

    def start(self) -> Worker:
        return self._worker.start()

    def assess(self, pairs: Sequence[tuple[Text, Text]], priority: Priority = Priority.BATCH) -> Iterator[CometRisk]:
        """For each source and target, in order, as each is ready. Numbers and symbols are for the rule checks."""
        sides = [(Side(source, "").spread(), Side(target, "").spread()) for source, target in pairs]
        read = [(_words(source), _words(target)) for source, target in sides if has_letters(source.text.plain)]
        estimates = self.start().each("estimate", read, priority=priority) if read else iter(())
        for source, target in sides:
            if not has_letters(source.text.plain):
                yield CometRisk(0)
                continue
            _, risk, errors = next(estimates)
            spans = ((target.unspread((start, end)), gravity) for start, end, gravity in errors)
            yield CometRisk(risk, tuple((span, gravity) for span, gravity in spans if span and span[0] < span[1]))

    def close(self) -> None:
        self._worker.close()


def _words(side: Side) -> str:
    return side.text.plain.replace("\ufffc", " ")
