"""What a check says about a translation."""

from dataclasses import dataclass
from enum import StrEnum


class Severity(StrEnum):
    ERROR = "error"  # almost surely wrong; it flags the segment
    WARNING = "warning"
    NOTE = "note"


@dataclass(frozen=True, slots=True)
class Finding:
    check: str
    severity: Severity
    message: str
    target_span: tuple[int, int] | None = None  # offsets into the plain text
    source_span: tuple[int, int] | None = None

    @property
    def is_error(self) -> bool:
        return self.severity is Severity.ERROR

    def record(self) -> dict[str, object]:
        spans = {"target_span": self.target_span, "source_span": self.source_span}
        record: dict[str, object] = {"check": self.check, "severity": self.severity, "message": self.message}
        return record | {name: span for name, span in spans.items() if span}
