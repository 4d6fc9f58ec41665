"""An imported COMET model as the scorer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from dragoman.quality.comparison import Side
from dragoman.quality.findings import Finding, Severity
from dragoman.text.tagged import Text
from dragoman.text.words import has_letters
from dragoman_engines.contract import Priority
from dragoman_engines.worker import LazyWorker, Worker
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, no_notice
from dragoman_models.installed import InstalledModel

_SEVERITY_CODES = {"minor": "risk.doubtful.minor", "major": "risk.doubtful.major", "critical": "risk.doubtful.critical"}


@dataclass(frozen=True, slots=True)
class CometRisk:
    value: float  # from 0 to 1
    errors: tuple[tuple[tuple[int, int], str], ...] = ()  # a span of the target, and minor, major or critical

    def findings(self, source: Text, target: Text) -> list[Finding]:
        """Return why a flagged segment is flagged, and where to look."""
        found = [Finding.of(Message("risk.high.comet"), Severity.WARNING)]
        for span, severity in self.errors:
            words = target.plain[slice(*span)]
            found.append(Finding.of(Message(_SEVERITY_CODES[severity], words=words), Severity.NOTE, span, about=words))
        return found


class Comet:
    """Scores with a COMET model, whose process starts when it is first needed. Any thread may call it."""

    def __init__(self, model: InstalledModel, notify: Notify = no_notice) -> None:
        self.model = model
        self._worker = LazyWorker(lambda: Worker("dragoman_engines.comet:CometRunner", model.folder, notify=notify))

    def start(self) -> Worker:
        return self._worker.start()

    def assess(self, pairs: Sequence[tuple[Text, Text]], priority: Priority = Priority.BATCH) -> Iterator[CometRisk]:
        """Yield the risk of each source and target, in order. Numbers and symbols are left to the rule checks."""
        sides = [
            (Side(source, "").with_tag_characters(), Side(target, "").with_tag_characters()) for source, target in pairs
        ]
        read = [(_words(source), _words(target)) for source, target in sides if has_letters(source.text.plain)]
        estimates = self.start().each("estimate", read, priority=priority) if read else iter(())
        for source, target in sides:
            if not has_letters(source.text.plain):
                yield CometRisk(0)
                continue
            _, risk, errors = next(estimates)
            spans = ((target.original_span((start, end)), severity) for start, end, severity in errors)
            yield CometRisk(risk, tuple((span, severity) for span, severity in spans if span and span[0] < span[1]))

    def close(self) -> None:
        self._worker.close()


def _words(side: Side) -> str:
    return side.text.plain.replace("\ufffc", " ")
