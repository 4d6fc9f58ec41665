"""What a check says about a translation."""

from dataclasses import dataclass
from enum import StrEnum

# Warnings that may be right in the end, but that nobody should deliver unread.
_FLAGGING = frozenset({"formality", "match", "risk", "source", "steering", "variant"})


class Severity(StrEnum):
    ERROR = "error"  # almost surely wrong; it flags the segment
    WARNING = "warning"
    NOTE = "note"


@dataclass(frozen=True, slots=True)
class Finding:
    code: str  # the check's name and the kind of fault: numbers.missing. Codes are stored, so they never change
    severity: Severity
    message: str
    target_span: tuple[int, int] | None = None  # offsets into the plain text
    source_span: tuple[int, int] | None = None
    about: str = ""  # the number, tag or term concerned, which tells it from others of its code
    from_drafting: bool = False  # only the making of the draft could see it, so no later check finds it again

    @property
    def check(self) -> str:
        return self.code.partition(".")[0]

    @property
    def key(self) -> list[str]:
        """What a dismissal stores. It stays the same when the message is reworded or the words move."""
        return [self.code, self.about]

    @property
    def is_error(self) -> bool:
        return self.severity is Severity.ERROR

    @property
    def flags(self) -> bool:
        """Whether it flags its segment. This is the only rule for flags."""
        return self.is_error or (self.severity is Severity.WARNING and self.check in _FLAGGING)

    def record(self) -> dict[str, object]:
        spans = {"target_span": self.target_span, "source_span": self.source_span}
        record = {"check": self.check, "code": self.code, "severity": self.severity, "message": self.message}
        return {**record, **{name: span for name, span in spans.items() if span}}
