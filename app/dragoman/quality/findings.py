"""What a check says about a translation."""

from dataclasses import dataclass
from enum import StrEnum

from dragoman_messages.message import Message


class Severity(StrEnum):
    ERROR = "error"  # almost surely wrong; it flags the segment
    WARNING = "warning"
    NOTE = "note"


@dataclass(frozen=True, slots=True)
class Finding:
    """One thing that a check objects to in one segment."""

    code: str  # the check's name and the kind of fault: numbers.missing. Codes are stored, so they never change
    severity: Severity
    message: str  # ours are Messages; another package's check may give plain text
    target_span: tuple[int, int] | None = None  # offsets into the plain text
    source_span: tuple[int, int] | None = None
    about: str = ""  # the number, tag or term concerned, which tells it from others of its code
    from_drafting: bool = False  # only the making of the draft could see it, so no later check finds it again
    suggestion: str = ""  # the text that should replace `target_span`, where the check is sure of it

    @classmethod
    def of(
        cls,
        message: Message,
        severity: Severity,
        target_span: tuple[int, int] | None = None,
        source_span: tuple[int, int] | None = None,
        about: str = "",
        suggestion: str = "",
    ) -> "Finding":
        """Make the finding that a message stands for. Its code is the first two parts of the message's."""
        code = ".".join(message.code.split(".")[:2])
        return cls(code, severity, message, target_span, source_span, about, suggestion=suggestion)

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

    def record(self) -> dict[str, object]:
        """Return the finding as JSON shows it."""
        optional = {"target_span": self.target_span, "source_span": self.source_span, "suggestion": self.suggestion}
        record = {"check": self.check, "code": self.code, "severity": self.severity, "message": self.message}
        return {**record, **{name: value for name, value in optional.items() if value}}


def no_translation() -> Finding:
    """Return the finding of a segment that is empty."""
    return Finding.of(Message("empty.target"), Severity.ERROR)
